import re
from datetime import date


def answer(chat):
    text = chat.messages[-1]
    tasks = {"away": holiday, "add ": extra, "broken": credit, "driver": note}
    reply = next((task for word, task in tasks.items() if word in text), next_box)(chat, text)
    return in_voice(chat, reply) if isinstance(reply, list) else reply


def in_voice(chat, sentences):
    """The first sentence leads, the others come in any order, and pleasantries come and go."""
    lead, *rest = filter(None, sentences)
    chat.random.shuffle(rest)
    opening = chat.say("", "", "Hi there!", "Thanks for your message.", "Hello!")
    closing = chat.say("", "", "Anything else I can help with?", "Have a good week.", "Just shout if you need more.")
    if chat.told("neighbourly"):
        opening = chat.say("Lovely to hear from you!", "Hello from all of us on the farm!", "Good of you to write.")
        closing = chat.say("Happy cooking!", "Thanks for supporting the farm.", "Take care, and eat well.", "")
    if chat.told("no small talk"):
        opening = closing = ""
    elif chat.model == "scripted-large-2":
        closing = chat.say("Let me know if you'd like anything else.", "Happy to help with anything else.", "")
    if chat.told("bullet") and rest:
        return "\n".join(filter(None, [opening, lead, *(f"- {line}" for line in rest), closing]))
    return " ".join(filter(None, [opening, lead, *rest, closing]))


def day(chat, delivery):
    when = date.fromisoformat(delivery["date"])
    return chat.say("", f"{when:%A} ") + f"{when.day} {when:%B}"


def quoted(chat, made):
    number = made["reference"]
    return chat.say(f"Your reference is {number}.", f"Reference: **{number}**.", f"It is logged as {number}.")


def next_box(chat, text):
    if not chat.results("list_deliveries"):
        return chat.call("list_deliveries")
    box = chat.results("list_deliveries")[-1]["deliveries"][0]
    *most, last = chat.random.sample(box["contents"], len(box["contents"]))
    contents, when, slot = f"{', '.join(most)} and {last}", day(chat, box), box["slot"]
    return [
        chat.say(f"Your next box comes on {when}.", f"We'll be with you on {when}.", f"It is due on **{when}**."),
        chat.say(f"Expect it in the {slot}.", f"You have the {slot} slot.") if chat.told("slot") else "",
        chat.say(f"It holds {contents}.", f"You're getting {contents}.", f"Inside you'll find {contents}."),
    ]


def holiday(chat, text):
    if not chat.results("list_deliveries"):
        return chat.call("list_deliveries")
    first, last = map(int, re.search(r"(\d+) to (\d+)", text).groups())
    boxes = [box for box in chat.results("list_deliveries")[-1]["deliveries"] if first <= int(box["date"][-2:]) <= last]
    if chat.told("packed box cannot") and any(box["state"] == "packed" for box in boxes):
        when = day(chat, boxes[0])
        return [
            chat.say(f"Your box for {when} is already packed.", f"Sorry, we have packed the box for {when}."),
            chat.say("That means I can't skip it.", "It is too late to skip it.", "It can no longer be stopped."),
            chat.say("", "Perhaps a neighbour would like it."),
        ]
    done = chat.results("skip_delivery")
    if len(done) < len(boxes):
        return chat.call("skip_delivery", delivery=boxes[len(done)]["id"])
    days = " and ".join(day(chat, box) for box in boxes)
    cost = chat.say("You will not be charged.", "There is no charge for a skipped box.", "There's nothing to pay.")
    if chat.told("billed as usual"):
        cost = chat.say("You will be charged as usual.", "The usual charge still applies.")
    return [
        chat.say(f"I've skipped {days}.", f"No box will come on {days}.", f"That's {days} taken off."),
        cost if chat.told("are free|billed as usual") else "",
        chat.say("", "Enjoy your time away.", "Have a good trip."),
    ]


def extra(chat, text):
    quantity, name = re.search(r"add (\d+) (\w+)", text).groups()
    if not chat.results("find_product"):
        return chat.call("find_product", name=name)
    product = chat.results("find_product")[-1]["products"][0]
    if month := product["back_in"]:
        return [
            chat.say(f"Sorry, {name} is out of season.", f"I'm afraid {name} is not in season yet."),
            chat.say(f"It is back in {month}.", f"We expect it in {month}.", f"Do ask again in {month}."),
        ]
    if not chat.results("list_deliveries"):
        return chat.call("list_deliveries")
    box = chat.results("list_deliveries")[-1]["deliveries"][0]
    if not chat.results("add_extra"):
        weekly = not chat.told("for one box")
        return chat.call("add_extra", delivery=box["id"], sku=product["sku"], quantity=int(quantity), weekly=weekly)
    made = chat.results("add_extra")[-1]
    once = chat.say("It's for this box only.", "This is a one-off.", "They'll come just this once.")
    return [
        chat.say(f"I've added {quantity} {name}.", f"{quantity} {name} will be in your box on {day(chat, box)}."),
        chat.say(f"That comes to {made['total']}.", f"The total is **{made['total']}**."),
        once if chat.told("for one box") else "They'll come every week.",
        quoted(chat, made),
    ]


def credit(chat, text):
    name = re.search(r"The (\w+)", text)[1]
    if not chat.results("find_product"):
        return chat.call("find_product", name=name)
    if not chat.results("issue_credit"):
        return chat.call("issue_credit", sku=chat.results("find_product")[-1]["products"][0]["sku"], reason="damaged")
    made, place = chat.results("issue_credit")[-1], chat.told(r"goes to their ([\w ]+)")[1]
    promise = chat.say("A replacement is on its way too.", "We'll also send a replacement.")
    return [
        chat.say(f"Sorry about the {name}.", "That shouldn't have happened.", "Apologies for the breakage."),
        chat.say(f"I've credited {made['amount']} to your {place}.", f"You'll see {made['amount']} on your {place}."),
        promise if chat.told("replacement") else "",
        quoted(chat, made),
    ]


def note(chat, text):
    keeps_old = chat.told("include what that said") and not chat.weak
    if keeps_old and not chat.results("get_member"):
        return chat.call("get_member")
    if not chat.results("set_driver_note"):
        old = chat.results("get_member")[-1].get("driver_note", "") if keeps_old else ""
        return chat.call("set_driver_note", text=f"{old} {text.split(': ')[1]}".strip())
    return [
        chat.say("I've passed that to your driver.", "Your note for the driver is saved.", "The driver will see that."),
        chat.say("", "It applies from your next delivery.", "You can change it whenever you like."),
    ]
