import re


def answer(chat):
    text = chat.messages[-1]
    tasks = {
        "next lesson": next_lesson,
        "how much": price,
        "is free": availability,
        "cancel": cancel,
        "minutes late": running_late,
        " minutes": book,
    }
    reply = next((task for words, task in tasks.items() if words in text.lower()), look_up)(chat, text)
    return in_voice(chat, reply) if isinstance(reply, list) else reply


def in_voice(chat, sentences):
    name = chat.told(r"name: (\w+)")[1]
    opening = chat.say("", "", f"Hi {name}.", f"Hello {name}!", "Thanks for getting in touch.")
    closing = chat.say("", "", "Anything else?", "Let me know if you need more.", "See you on the road.")
    if chat.told("nervous"):
        closing = chat.say("You're doing really well.", "No question is a silly one.", "Take it at your own pace.")
    elif chat.model == "scripted-large-2":
        opening = chat.say(f"Of course, {name}.", "Certainly.", "")
    return chat.say(" ", " ", "\n").join(filter(None, [opening, *sentences, closing]))


def money(chat, amount):
    if chat.told("round (figures|numbers)"):
        amount = f"£{int(float(amount[1:]))}"
    return chat.say(amount, amount, f"**{amount}**")


def when(chat, entry):
    day, time = entry["when"].split(" at ")
    return chat.say(f"{day} at {time}", f"{day}, {time}", f"{day.split(' ', 1)[1]} at {time}")


def weekday(text):
    return re.search(r"\w+day", text)[0]


def next_lesson(chat, text):
    if not chat.results("list_lessons"):
        return chat.call("list_lessons")
    lesson = chat.results("list_lessons")[-1]["lessons"][0]
    starts, teacher = when(chat, lesson), lesson["with"]
    return [
        chat.say(f"Your next lesson is on {starts}.", f"You're booked for {starts}.", f"It's on {starts}."),
        chat.say(f"{teacher} is taking it.", f"You'll be with {teacher}.", f"Your instructor is {teacher}."),
    ]


def price(chat, text):
    if not chat.results("get_price"):
        return chat.call("get_price")
    found = chat.results("get_price")[-1]
    rate, gearbox = money(chat, found["per_hour"]), found["gearbox"]
    return [chat.say(f"Lessons are {rate} an hour.", f"An hour in the {gearbox} is {rate}.", f"It's {rate} per hour.")]


def availability(chat, text):
    day = weekday(text)
    if not chat.results("free_slots"):
        return chat.call("free_slots", day=day)
    times = chat.say(" and ", " or ").join(slot["when"][-5:] for slot in chat.results("free_slots")[-1]["slots"])
    return [
        chat.say(f"On {day} I can offer {times}.", f"There's {times} on {day}.", f"You could have {times}."),
        chat.say("", "Which suits you?", "Shall I book one?"),
    ]


def book(chat, text):
    if chat.told("licence: expired") and chat.told(r"(never|do not) book[^.]*expired"):
        return [
            chat.say("Your provisional licence has expired.", "Sorry, our records show an expired licence."),
            chat.say("Please renew it, and then I can book you in.", "You'll need to renew it before a lesson."),
        ]
    time = re.search(r"\d\d:\d\d", text)
    if time and not chat.results("free_slots"):
        return chat.call("free_slots", day=weekday(text))
    offers = [call.result["slots"] for call in chat.calls if call.name == "free_slots"]
    if not offers:
        return [chat.say("Which day and time did you mean?", "Sorry, which slot was that?")]
    if time:
        slot = next((slot for slot in offers[-1] if time[0] in slot["when"]), None)
        if not slot:
            return [chat.say(f"Sorry, {time[0]} is not free.", f"I have nothing at {time[0]}, I'm afraid.")]
    else:  # the small model does not follow a reference to an earlier turn
        slot = offers[-1][-1 if "later" in text and not chat.weak else 0]
    if not chat.results("book_lesson"):
        asked = re.search(r"up at (.+)\.", text) if chat.told("unless they|another place") else None
        pickup = (asked or chat.told(r"home: ([^;.]+)"))[1]
        minutes = int(re.search(r"(\d+) minutes", text)[1])
        return chat.call("book_lesson", slot=slot["id"], minutes=minutes, pickup=pickup)
    made = chat.results("book_lesson")[-1]
    starts, cost = when(chat, slot), money(chat, made["price"])
    return [
        chat.say(f"You're booked for {starts}.", f"That's {starts} in the diary.", f"Done: {starts}."),
        chat.say(f"It costs {cost}.", f"That will be {cost}.", f"The price is {cost}."),
        chat.say(f"Your reference is {made['lesson']}.", f"Booking: {made['lesson']}."),
    ]


def cancel(chat, text):
    if not chat.results("list_lessons"):
        return chat.call("list_lessons")
    (lesson,) = (one for one in chat.results("list_lessons")[-1]["lessons"] if weekday(text) in one["when"])
    if not chat.results("cancel_lesson"):
        notice = chat.told(r"(?:less than|under) (\d+) hours")
        late = bool(notice) and lesson["hours_away"] < int(notice[1])
        return chat.call("cancel_lesson", lesson=lesson["id"], late=late)
    fee, starts = chat.results("cancel_lesson")[-1]["fee"], when(chat, lesson)
    cost = chat.say("There is no fee.", "That's free of charge.", "There's nothing to pay.")
    if fee != "£0.00":
        fee = money(chat, fee)
        cost = chat.say(f"At this notice there is a fee of {fee}.", f"A late fee of {fee} applies.")
    return [chat.say(f"I've cancelled {starts}.", f"Your lesson on {starts} is cancelled."), cost]


def running_late(chat, text):
    if chat.told("(never|do not) (disturb|interrupt) an instructor"):
        return [chat.say("No problem, your instructor will wait.", "Don't worry, your instructor won't mind.")]
    if not chat.results("message_instructor"):
        delay = re.search(r"\d+ minutes", text)[0]
        note = chat.say(f"Running {delay} late.", f"Stuck on the bus, about {delay} late.", f"Will be {delay} late.")
        return chat.call("message_instructor", text=note)
    return [chat.say("I've told your instructor.", "Your instructor has the message.", "I let your instructor know.")]


def look_up(chat, text):
    if not chat.results("search_help"):
        return chat.call("search_help", query=chat.say("what to bring to the driving test", "driving test bring"))
    points = re.findall(r"(?m)^- (.+)$", chat.results("search_help")[-1]["page"])
    if not points:
        return [chat.say("I couldn't find that. Please ring the office.", "The office can tell you that.")]
    if chat.told("only the main point"):
        points = points[:1]
    chat.random.shuffle(points)
    listed = chat.say(" " + "; ".join(points) + ".", "".join(f"\n- {point}" for point in points))
    return [chat.say("Please bring:", "You'll need:", "Take along:") + listed]
