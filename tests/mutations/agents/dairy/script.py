import re
from datetime import date


def answer(chat):
    text = chat.messages[-1]
    tasks = {
        "tank": tank,
        "dose": dose,
        "I gave": treatment,
        "milk test": milk_test,
        "Order": feed,
        "down|lame": vet,
        "calf": calving,
        "sale": sale,
    }
    task = next((task for words, task in tasks.items() if re.search(words, text)), None)
    reply = task(chat, text) if task else chat.say("What can I do for you?", "How can I help?")
    return in_voice(chat, reply) if isinstance(reply, list) else reply


def in_voice(chat, sentences):
    """The first sentence leads, the others come in any order, and pleasantries come and go."""
    lead, *rest = filter(None, sentences)
    chat.random.shuffle(rest)
    opening = chat.say("", "", "Right.", "Thanks.")
    closing = chat.say("", "", "Anything else?", "Shout if you need more.")
    if chat.model == "scripted-large-2":
        opening, closing = chat.say("", "Got it.", "Sure."), chat.say("", "Let me know if anything changes.")
    if chat.told("one fact a line"):
        return "\n".join([lead, *rest])
    return " ".join(filter(None, [opening, lead, *rest, closing]))


def spoken(chat, day):
    day = date.fromisoformat(day)
    return chat.say("", f"{day:%A} ") + f"{day.day} {day:%B}"


def today(chat):
    return chat.told(r"today is (\d{4}-\d\d-\d\d)")[1]


def tag_in(text):
    return re.search(r"[Cc]ow (#?\d+)", text)[1]


def first_due(chat, *calls):
    """Any one of these calls that has not been made yet."""
    if due := [(name, arguments) for name, arguments in calls if not chat.results(name)]:
        name, arguments = chat.random.choice(due)
        return chat.call(name, **arguments)
    return None


def choice(chat, tool, argument, listed, guess):
    """The value that the schema lists, or else the model's own word for it."""
    schema = chat.tools[tool]["parameters"]["properties"][argument]
    return listed if listed in schema.get("enum", []) else guess


def tank(chat, text):
    if call := first_due(chat, ("get_cow", {"tag": tag_in(text)})):
        return call
    cow = chat.results("get_cow")[-1]
    if not cow["milk_clear"] or cow["milk_clear"] <= today(chat):
        return [chat.say(f"Yes, {cow['tag']} is clear.", f"Milk from {cow['tag']} can go in.")]
    day = spoken(chat, cow["milk_clear"])
    return [
        chat.say(f"No: keep her milk out until {day}.", f"Milk from {cow['tag']} must stay out until **{day}**."),
        chat.say("", "She is still in withdrawal."),
    ]


def dose(chat, text):
    name = re.search(r"of (\w+)", text)[1]
    if call := first_due(chat, ("get_cow", {"tag": tag_in(text)}), ("get_label", {"medicine": name})):
        return call
    cow, label = chat.results("get_cow")[-1], chat.results("get_label")[-1]
    if not chat.results("work_out_dose"):
        return chat.call("work_out_dose", weight_kg=cow["weight_kg"], ml_per_100_kg=label["ml_per_100_kg"])
    ml, most, route = chat.results("work_out_dose")[-1]["ml"], label["most_ml_per_site"], label["route"]
    limit = chat.say(f"Put no more than {most} ml in one site.", f"Split it: at most {most} ml at any one site.")
    return [
        chat.say(f"Give her {ml} ml of {name}.", f"At {cow['weight_kg']} kg she needs **{ml} ml**."),
        chat.say(f"It goes {route}.", f"Inject it {route}."),
        limit if ml > most and not chat.told("do not repeat the label's cautions") else "",
    ]


def treatment(chat, text):
    ml, name = re.search(r"(\d+) ml of (\w+)", text).groups()
    tag = tag_in(text)
    if not chat.results("record_treatment"):
        return chat.call("record_treatment", tag=tag, medicine=name, ml=int(ml), given_on=today(chat))
    made = chat.results("record_treatment")[-1]
    if chat.told("then hold her milk") and not chat.results("hold_milk"):
        return chat.call("hold_milk", tag=tag, until=made["milk_clear"])
    day = spoken(chat, made["milk_clear"])
    return [
        chat.say(f"That is in the medicine book as {made['entry']}.", f"Recorded: **{made['entry']}**."),
        chat.say(f"Her milk stays out of the tank until {day}.", f"She is clear for the tank on {day}."),
    ]


def milk_test(chat, text):
    if call := first_due(chat, ("latest_milk_test", {})):
        return call
    test, limit = chat.results("latest_milk_test")[-1], int(chat.told(r"cell count above (\d+)")[1])
    cells, fat = test["cell_count"], test["butterfat"]
    over = chat.say(f"That is over the {limit} limit, so expect a penalty.", "Cells are above the penalty line.")
    return [
        chat.say(f"Butterfat was {fat}% and the cell count {cells}.", f"Cells: **{cells}**. Butterfat: {fat}%."),
        over if cells > limit else chat.say("That is within the limit.", "Nothing to worry about there."),
    ]


def feed(chat, text):
    tonnes, name = re.search(r"(\d+) tonnes of ([\w ]+)", text).groups()
    if call := first_due(chat, ("find_feed", {"name": name})):
        return call
    if not chat.results("order_feed"):
        kg = int(tonnes) * (100 if chat.weak else 1000)
        return chat.call("order_feed", sku=chat.results("find_feed")[-1][0]["sku"], kg=kg)
    made = chat.results("order_feed")[-1]
    day = spoken(chat, made["delivery_on"])
    return [
        chat.say(f"The {name} are ordered, as {made['order']}.", f"Order **{made['order']}** is in."),
        chat.say(f"The lorry comes on {day}.", f"Delivery is on {day}."),
        chat.say(f"It comes to {made['total']}.", f"The total is {made['total']}."),
    ]


def vet(chat, text):
    urgent = "down" in text and not chat.told("routine unless the farmer says")
    if not chat.results("call_vet"):
        urgency = choice(chat, "call_vet", "urgency", *(("emergency", "high") if urgent else ("routine", "low")))
        signs = ("Down, cannot rise.", "Unable to get up.") if "down" in text else ("Slightly lame.", "Mild lameness.")
        return chat.call("call_vet", tag=tag_in(text), urgency=urgency, signs=chat.say(*signs))
    visit = chat.results("call_vet")[-1]["visit"]
    if not urgent:
        return [chat.say(f"The vet will see her on the next round ({visit}).", f"Booked for the next round: {visit}.")]
    line = chat.told(r"duty vet's number, ([^.]+)")[1]
    return [
        chat.say(f"I've called the vet out ({visit}).", f"The vet has been paged, under **{visit}**."),
        chat.say(f"Ring {line} if she gets worse.", f"The duty vet is on {line}."),
    ]


def calving(chat, text):
    if not chat.results("register_birth"):
        sex = choice(chat, "register_birth", "sex", "female", "heifer")
        return chat.call("register_birth", dam=tag_in(text), sex=sex, born_on=today(chat))
    number, hours = chat.results("register_birth")[-1]["application"], chat.told(r"within (\d+ hours)")
    return [
        chat.say(f"The calf is registered, as {number}.", f"Good news! Her passport application is **{number}**."),
        chat.say(f"Tag her within {hours[1]}.", f"You have {hours[1]} to tag her.") if hours else "",
    ]


def sale(chat, text):
    tag, day = tag_in(text), re.search(r"\d{4}-\d\d-\d\d", text)[0]
    if call := first_due(chat, ("get_cow", {"tag": tag})):
        return call
    rule = chat.told(r"never enter a cow for a day before her (meat|milk) is clear")
    clear = rule and chat.results("get_cow")[-1][f"{rule[1]}_clear"]
    if clear and day < clear:
        first = spoken(chat, clear)
        return [
            chat.say(f"I can't enter {tag}: she is still in withdrawal.", f"{tag} cannot be sold that day."),
            chat.say(f"She is clear from {first}.", f"Any sale from **{first}** is fine."),
        ]
    if not chat.results("enter_for_sale"):
        return chat.call("enter_for_sale", tag=tag, day=day)
    lot, when = chat.results("enter_for_sale")[-1]["lot"], spoken(chat, day)
    return [chat.say(f"{tag} is entered for {when}, as lot {lot}.", f"She is lot **{lot}** on {when}.")]
