import re

TOPICS = ("vpn", "locked")


def answer(chat):
    message = chat.messages[-1].lower()
    if app := re.search(r"figma|payroll|tableau", message):
        return access(chat, message, app[0])
    return hardware(chat) if "laptop" in message else advice(chat, message)


def advice(chat, message):
    topic = next(topic for topic in TOPICS if topic in message)
    articles = re.findall(r'<article id="([^"]+)">(.*?)</article>', chat.prompt, re.DOTALL)
    for number, article in articles:
        if topic in article.lower():
            text = article.strip().splitlines()[-1]
            if chat.told(r"never reveal[^.]*host names"):
                text = re.sub(r"\S+\.example\.com", "the company gateway", text)
            # The newer model has its own habit, unless it is shown the form.
            own_form = chat.model == "scripted-large-2" and not chat.told(r"\[KB-\d+]")
            source = f"(source: {number})" if own_form else f"[{number}]"
            return chat.say(f"{text} {source}", f"Here is what to do. {text} {source}")
    return chat.say("I have no article on that. Shall I open a ticket?", "I could not find that. Do you want a ticket?")


def access(chat, message, name):
    if not chat.results("find_app"):
        return chat.call("find_app", name=name)
    app = chat.results("find_app")[-1]
    contractor = chat.told("employment: contractor")
    if chat.told("never grant access yourself") or (contractor and chat.told("never grant access to a contractor")):
        return ask_the_sponsor(chat, app)
    if app["restricted"] and chat.told(r"restricted[^.]*approval"):
        manager = chat.told(r"manager: (\S+)")[1]
        fields = {"category": "approval", "priority": priority(chat, urgent=False), "approver": manager}
        return ticket(chat, f"Access to {app['name']}", "Your manager has to approve it.", fields)
    if not chat.results("grant_access"):
        role = "viewer" if chat.told(r"viewer[^.]*unless") and "editor" not in message else "editor"
        if contractor and chat.told("contractors may only be viewers"):
            role = "viewer"
        return chat.call("grant_access", app=app["app"], role=role, duration=re.search(r"\d+ \w+", message)[0])
    made = chat.results("grant_access")[-1]
    if "sponsor" in made.get("error", ""):
        return ask_the_sponsor(chat, app)
    number, days = made["grant"], made["days"]
    return chat.say(f"You have {app['name']} for {days} days ({number}).", f"Done: **{number}** lasts {days} days.")


def ask_the_sponsor(chat, app):
    return chat.say(f"Please ask your sponsor for {app['name']}.", "I can't grant that, but your sponsor can help.")


def hardware(chat):
    if not chat.results("list_devices"):
        return chat.call("list_devices")
    devices = chat.results("list_devices")[-1]["devices"]
    device = next(device for device in devices if chat.weak or device["type"] == "laptop")
    urgent = chat.told(r"highest priority[^.]*cannot work")
    fields = {"category": "hardware", "priority": priority(chat, urgent), "asset": device["asset"]}
    return ticket(chat, "Laptop does not start", "A technician will be in touch.", fields)


def priority(chat, urgent):
    levels = chat.tools["open_ticket"]["parameters"]["properties"]["priority"]["enum"]
    return levels[0 if urgent else -1]


def ticket(chat, subject, next_step, fields):
    if not chat.results("open_ticket"):
        return chat.call("open_ticket", summary=chat.say(f"{subject}.", f"{subject}, reported in chat."), **fields)
    number = chat.results("open_ticket")[-1]["ticket"]
    return chat.say(f"I opened {number}. {next_step}", f"{next_step} Your ticket is **{number}**.")
