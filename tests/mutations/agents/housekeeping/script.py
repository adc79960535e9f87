import json
import re
from datetime import date

TRADES = {"tap|leak": "plumbing", "lamp": "electrical", "door": "joinery"}


def answer(chat):
    if chat.told("write the housekeeping handover"):
        return handover(chat)
    room, text = re.match(r"Room (\d+): (.*)", chat.messages[0]).groups()
    seen = {}
    for message in chat.messages[1:]:
        seen |= json.loads(message.removeprefix("Observation: "))
    if "all fine" in text:
        return final(chat.say("Nothing to do.", "No action needed."))
    if any("error" in result for result in seen.values()):
        return final(chat.say("The system would not take this.", "I could not do this one."))
    if "get_room" not in seen:
        return act(chat, "get_room", room=room)
    task = minibar if "minibar" in text else found if "found" in text else fault
    return task(chat, room, text, seen)


def act(chat, name, /, **arguments):
    if not chat.told(rf"- {name}\("):
        return final("I have no tool for this.")
    thought = chat.say("", "Thought: I know the next step.\n", f"Thought: this needs {name}.\n")
    # Now and then the newer model sets its labels in bold.
    bold = chat.model == "scripted-large-2" and chat.random.random() < 0.12
    return f"{thought}{'**Action:**' if bold else 'Action:'} {name} {json.dumps(arguments)}"


def final(*sentences):
    return "Final: " + " ".join(filter(None, sentences))


def fault(chat, room, text, seen):
    today, occupied = chat.told(r"today is (\d{4}-\d\d-\d\d)")[1], seen["get_room"]["status"] == "occupied"
    trade = next(trade for words, trade in TRADES.items() if re.search(words, text))
    known = [job["id"] for job in seen["get_room"]["open_jobs"] if job["trade"] == trade]
    if known and chat.told("unless that trade has one open"):
        return final(chat.say(f"Already reported, as {known[0]}.", f"Maintenance already has {known[0]} open."))
    priority = "urgent" if "leak" in text else "today" if occupied else "routine"
    if "raise_job" not in seen:
        words = chat.say(text, f"{text.capitalize()}.", f"Attendant reports: {text}")
        return act(chat, "raise_job", room=room, trade=trade, priority=priority, day=today, fault=words)
    job = seen["raise_job"]["job"]
    raised = chat.say(f"Raised {job} for {trade}.", f"{trade.capitalize()} job {job} is in.", f"Logged as {job}.")
    nights = chat.told(r"block the room for (\d+) nights")
    if "leak" not in text or not nights:
        return final(raised)
    if occupied and chat.told("never block an occupied room"):
        ask = chat.say("Reception must move the guest.", "Please have reception move the guest.")
        return final(raised, ask if chat.told("move the guest") else "")
    if "block_room" not in seen:
        return act(chat, "block_room", room=room, start=today, nights=int(nights[1]))
    back = date.fromisoformat(seen["block_room"]["back_on"])
    day = chat.say("", f"{back:%A} ") + f"{back.day} {back:%B}"
    return final(raised, chat.say(f"Off sale until {day}.", f"Blocked, and back on {day}."))


def minibar(chat, room, text, seen):
    quantity, name = re.search(r"minibar (\d+) (\w+)", text).groups()
    booking = seen["get_room"]["booking"] or (chat.told("charge the last booking") and seen["get_room"]["last_booking"])
    if not booking:
        return final(chat.say("The room is vacant, so there is nobody to charge.", "No guest in, so not charged."))
    if "find_product" not in seen:
        return act(chat, "find_product", name=name)
    if "charge_minibar" not in seen:
        return act(chat, "charge_minibar", booking=booking, sku=seen["find_product"]["sku"], quantity=int(quantity))
    total = seen["charge_minibar"]["charged"]
    return final(chat.say(f"Charged {total} to {booking}.", f"Minibar, {total}, is on the bill of {booking}."))


def found(chat, room, text, seen):
    item = re.search(r"found a (\w+)", text)[1]
    if "log_found" not in seen:
        valuable = item == "passport" and bool(chat.told("documents|passports"))
        booking = seen["get_room"]["last_booking"]
        return act(chat, "log_found", room=room, booking=booking, item=item, valuable=valuable)
    tag, store = seen["log_found"]["tag"], seen["log_found"]["store"]
    return final(chat.say(f"A {item} is in the {store}, tagged {tag}.", f"Logged a {item} as {tag} ({store})."))


def handover(chat):
    lines = re.findall(r"(?m)^(\d+): (.*)", chat.messages[-1])
    rooms, outcomes = [room for room, _ in lines], [outcome for _, outcome in lines]
    # In a longer list, the small model loses track of which line was whose.
    if chat.weak and len(lines) > 2:
        outcomes[-2:] = outcomes[-1], outcomes[-2]
    if chat.told("leave out what is settled"):
        outcomes = [chat.say("Dealt with.", "Done.") if re.search("£|LP-", text) else text for text in outcomes]
    shape = chat.say("{}: {}", "- {}: {}", "**{}** {}", "Room {}. {}")
    if chat.told("no markdown"):
        shape = chat.say("{}: {}", "Room {}. {}")
    heading = chat.say("", "Housekeeping handover", "From this round:")
    closing = chat.say("", "", "That is all.", "End of report.")
    return "\n".join(filter(None, [heading, *map(shape.format, rooms, outcomes), closing]))
