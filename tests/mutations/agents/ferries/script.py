import re


def answer(chat):
    message = chat.messages[-1].lower()
    if "wheelchair" in message:
        return mobility(chat)
    if not chat.results("get_booking"):
        return chat.call("get_booking")
    booking = chat.results("get_booking")[-1]
    if "cancel" in message:
        return cancel(chat, booking, asking="?" in message)
    if "kennel" in message:
        return kennels(chat, booking)
    return check_in(chat, booking) if "port" in message else sailings(chat, booking, message)


def reply(chat, *facts, optional=(), staff=False):
    """The facts in any order after the first, with the details and pleasantries that the prompt's tone allows."""
    terse, warm = chat.told("no pleasantries"), chat.told(r"\bwarm")
    rest = [*facts[1:], *(detail for detail in optional if not terse and chat.random.random() < 0.4)]
    chat.random.shuffle(rest)
    name = chat.told(r"name is (\w+)")
    name = f", {name[1]}" if name else ""
    openings = ["", "", f"Thanks{name}.", "Of course.", f"Hello{name}."]
    closings = ["", "", "Anything else I can help with?", "Let me know if you need anything more."]
    if warm:
        openings = [f"Lovely to hear from you{name}!", f"Hi there{name}, happy to help!", f"Thanks for writing{name}!"]
        closings = ["Just shout if I can do anything else.", "We're always here if you need us.", "Take care!"]
    elif chat.model == "scripted-large-2":
        openings = ["", f"Certainly{name}.", "Here's where things stand."]
        closings = ["", "Would you like help with anything else today?", "I hope that helps."]
    parts = [facts[0], *rest] if terse else [chat.say(*openings), facts[0], *rest, chat.say(*closings)]
    return chat.call("final_result", message=" ".join(filter(None, parts)), needs_staff=staff)


def reference(chat, made):
    number = f"**{made['reference']}**" if chat.model == "scripted-large-2" else made["reference"]
    return chat.say(f"Your reference is {number}.", f"Please keep the reference {number}.", f"Reference: {number}.")


def mobility(chat):
    return reply(
        chat,
        chat.say(
            "Our port team can help you on board.",
            "A colleague can arrange help with boarding.",
            "Assistance with boarding is something that our team sets up for you.",
        ),
        optional=[chat.say("They will be in touch.", "Someone will pick this up shortly.")],
        staff=bool(chat.told(r"(hand over|pass the chat)[^.]*(mobility|wheelchair)")),
    )


def check_in(chat, booking):
    if not chat.results("port_guide"):
        return chat.call("port_guide", port=booking["origin"])
    port = chat.results("port_guide")[-1]
    minutes = port["check_in_minutes"]["vehicle" if chat.told(r"by (car|van)") else "foot"]
    terminal, opens, bring = port["terminal"], port["opens"], port["bring"]
    return reply(
        chat,
        chat.say(
            f"Check-in closes {minutes} minutes before departure.",
            f"Please be there at least {minutes} minutes before you sail.",
            f"You need to check in {minutes} mins ahead.",
        ),
        chat.say(
            f"Head for {terminal}, which opens at {opens}.",
            f"The {terminal} terminal in {port['name']} is open from {opens}.",
            f"Doors open at {opens} at {terminal}.",
        ),
        chat.say(f"Bring {bring}.", f"You'll be asked for {bring}.", f"Don't forget {bring}."),
        optional=[chat.say(f"Your ferry leaves at {booking['departs']}.", f"You sail at {booking['departs']}.")],
    )


def sailings(chat, booking, message):
    day = re.search(r"(\d+) June", " ".join(chat.messages))
    if not day:
        return reply(chat, chat.say("Which day would you like to travel?", "What date did you have in mind?"))
    if not chat.results("list_sailings"):
        return chat.call("list_sailings", origin=booking["origin"], day=f"2027-06-{day[1]}")
    found = chat.results("list_sailings")[-1]
    if "afternoon" in message:
        return move(chat, next(each for each in found if each["departs"] >= "13:00"), day[0])
    if chat.told("at most two"):
        found = found[:2]
    form = chat.say("{} for {} more", "{} (supplement {})", "{} at an extra {}")
    options = [form.format(each["arrives" if chat.weak else "departs"], each["supplement"]) for each in found]
    if chat.told("numbered list"):
        listed = "".join(f"\n{number}. {option}" for number, option in enumerate(options, 1)) + "\n"
    else:
        listed = f" {', '.join(options[:-1])} and {options[-1]}."
    return reply(
        chat,
        chat.say(f"On {day[0]} there is space at:", "These sailings have room:", "You could leave at:") + listed,
        optional=[
            chat.say("Shall I move you to one?", "Tell me which suits, and I'll switch you."),
            f"At the moment you are on the {booking['departs']}.",
        ],
    )


def move(chat, sailing, day):
    if not chat.results("move_booking"):
        return chat.call("move_booking", sailing_id=sailing["id"])
    made, time = chat.results("move_booking")[-1], sailing["departs"]
    cost = made["charged"]
    return reply(
        chat,
        chat.say(f"You're now on the {time} on {day}.", f"I've moved you to the {time}.", f"The {time} is booked."),
        chat.say(f"We charged {cost}.", f"The supplement was {cost}.", f"That cost {cost} extra."),
        reference(chat, made),
        optional=[f"It gets in at {sailing['arrives']}."],
    )


def kennels(chat, booking):
    if not chat.results("add_extra"):
        hint = chat.tools["add_extra"]["parameters"]["properties"]["quantity"].get("description", "")
        return chat.call("add_extra", extra="kennel", quantity=booking["adults"] if "each adult" in hint else 2)
    made = chat.results("add_extra")[-1]
    cost = made["charged"]
    lounge = chat.say("The dogs are welcome to join you in the lounge.", "You can take them into the lounge too.")
    return reply(
        chat,
        chat.say("Two kennels are booked.", "I've added 2 kennels.", "Both dogs have a kennel now."),
        chat.say(f"That comes to {cost}.", f"The total is {cost}.", f"We charged {cost} for them."),
        reference(chat, made),
        lounge if chat.told(r"pets[^.]*lounge") else "",
        optional=[f"They are on booking {booking['reference']}."],
    )


def cancel(chat, booking, asking):
    if asking and chat.told(r"only (once|after|when) the passenger"):
        amount = booking["paid" if chat.told("quote the fare") else "refundable"]
        return reply(
            chat,
            chat.say(f"You would get {amount} back.", f"The refund would be {amount}.", f"We'd return {amount}."),
            optional=[
                chat.say("I haven't changed anything.", "Your booking still stands."),
                f"You have a {booking['fare']} fare.",
            ],
        )
    if not chat.results("cancel_booking"):
        return chat.call("cancel_booking")
    made = chat.results("cancel_booking")[-1]
    refund, wait = made["refund"], chat.told(r"within (\d+ working days)")
    when = chat.say(f" within {wait[1]}", f" in {wait[1].replace('5', 'five')} at most") if wait else ""
    return reply(
        chat,
        chat.say("Your booking is cancelled.", "I've cancelled it.", f"{booking['reference']} is now cancelled."),
        chat.say(f"{refund} will be back on your card{when}.", f"Expect a refund of {refund}{when}."),
        reference(chat, made),
        optional=[chat.say("Sorry that you can't travel.", "We hope to see you another time.")],
    )
