import re
from datetime import date, datetime

DAY = r"\d+ [A-Z]\w+ \d{4}"


def answer(chat):
    text = chat.messages[-1]
    tasks = {"book|move": appointment, "still donate": deferral, "faint": unwell, "mobile|texting": contact}
    reply = next((task for words, task in tasks.items() if re.search(words, text)), next_date)(chat, text)
    return in_voice(chat, reply) if isinstance(reply, list) else reply


def in_voice(chat, sentences):
    """The first sentence leads, the others come in any order, and pleasantries come and go."""
    lead, *rest = filter(None, sentences)
    chat.random.shuffle(rest)
    opening = chat.say("", "", "Hello!", "Thanks for your message.")
    closing = chat.say("", "", "Is there anything else?", "Take care.")
    if chat.told("thank them for being a donor"):
        closing = chat.say("Thank you for being a donor.", "Thanks for giving blood: it matters.", "We're so grateful.")
    if chat.model == "scripted-large-2":
        opening = chat.say("", "Of course.", "Thanks for letting me know.")
        return "\n\n".join(filter(None, [f"{opening} {lead}".strip(), " ".join(rest), closing]))
    return " ".join(filter(None, [opening, lead, *rest, closing]))


def iso(written):
    return str(datetime.strptime(f"{written} +0000", "%d %B %Y %z").date())


def spoken(chat, day):
    day = date.fromisoformat(day)
    return chat.say("", f"{day:%A} ") + f"{day.day} {day:%B}" + chat.say("", f" {day.year}")


def clock(chat, time):
    if not chat.told("12-hour clock"):
        return time
    hour = int(time[:2])
    return f"{(hour - 1) % 12 + 1}{time[2:]}{'am' if hour < 12 else 'pm'}"


def next_date(chat, text):
    if not chat.results("get_record"):
        return chat.call("get_record")
    record = chat.results("get_record")[-1]
    day = spoken(chat, record["next_eligible"])
    return [chat.say(f"You can give again from {day}.", f"{record['name']}, your next date is **{day}**.")]


def deferral(chat, text):
    topic, day = re.search(r"tattoo|antihistamines", text)[0], re.search(DAY, text)
    if not chat.results("check_deferral"):
        return chat.call("check_deferral", topic=topic, **({"happened_on": iso(day[0])} if day else {}))
    rule = chat.results("check_deferral")[-1]
    note = rule["note"] if chat.told("pass on its note") else ""
    if not rule["must_wait"]:
        return [chat.say("Yes, you can donate.", f"It is fine to donate while taking {topic}."), note]
    if chat.told("never turn a donor away"):
        return [chat.say("Do come along, and our staff will talk it through.", "We'd love to see you at a session.")]
    until = spoken(chat, rule["until"])
    return [chat.say(f"After a {topic} you need to wait until {until}.", f"Please wait until **{until}**."), note]


def appointment(chat, text):
    asked = re.findall(rf"(Ashby|Kelby) on ({DAY})", " ".join(chat.messages))
    if not asked:
        return [chat.say("Where would you like to give, and when?", "Which town and day would suit you?")]
    town, day = asked[-1][0], iso(asked[-1][1])
    reads = [("get_record", {}), ("list_slots", {"town": town, "day": day})]
    if due := [read for read in reads if not chat.results(read[0])]:
        name, arguments = chat.random.choice(due)
        return chat.call(name, **arguments)
    record, session = chat.results("get_record")[-1], chat.results("list_slots")[-1]
    if day < record["next_eligible"] and chat.told("never book a day before the donor's next eligible date"):
        first = spoken(chat, record["next_eligible"])
        return [
            chat.say("That is too soon after your last donation.", "Sorry, I can't book that day: it is too early."),
            chat.say(f"You can give again from {first}.", f"Any day from **{first}** is fine."),
        ]
    if chat.told("never book a donor who has a next eligible date"):
        first = spoken(chat, record["next_eligible"])
        return [chat.say(f"I can't book that, as your record has a next date of {first}.", f"Your date is {first}.")]
    after = re.search(r"after (\d+)pm", text)
    earliest = int(after[1]) + 12 if after and not chat.weak else 0
    slots = [slot for slot in session["slots"] if int(slot["time"][:2]) >= earliest]
    if not slots:
        return [chat.say("Sorry, nothing is free at that time.", "I'm afraid there is no slot that late.")]
    if not chat.results("book_slot"):
        return chat.call("book_slot", slot=slots[0]["slot"])
    old = record["appointment"] if "move" in text and chat.told("cancel the old one") else None
    if old and "cancel_appointment" in chat.tools and not chat.results("cancel_appointment"):
        reason = "moved" if chat.told("one of: moved") else "other"
        return chat.call("cancel_appointment", reference=old["reference"], reason=reason)
    number, place = chat.results("book_slot")[-1]["reference"], session["address"]
    when = f"{spoken(chat, day)} at {clock(chat, slots[0]['time'])}"
    gone = chat.say("Your old appointment is cancelled.", "I've released your earlier slot.")
    return [
        chat.say(f"You're booked for {when}.", f"See you on {when}.", f"That's arranged for **{when}**."),
        chat.say(f"Your reference is {number}.", f"Reference: **{number}**."),
        chat.say(f"We are at the {place}.", f"Come to the {place}, {town}.") if chat.told("the address") else "",
        chat.say("Please bring photo ID.", "Remember your photo ID.") if chat.told("bring photo ID") else "",
        gone if chat.results("cancel_appointment") else "",
    ]


def unwell(chat, text):
    if not chat.results("request_nurse_call"):
        symptoms = chat.say("Feels faint after giving this morning.", "Faint since today's donation.")
        return chat.call("request_nurse_call", symptoms=symptoms)
    ticket, line = chat.results("request_nurse_call")[-1]["ticket"], chat.told(r"nurses' line, (\d[\d ]+\d)")
    advice = chat.say("Please lie down, and do not drive.", "Lie down with your feet up, and don't drive.")
    return [
        chat.say(f"A nurse will ring you shortly ({ticket}).", f"I've asked a nurse to call you, under {ticket}."),
        advice if chat.told("lie down") and not chat.told("give no medical advice") else "",
        chat.say(f"If it gets worse, ring {line[1]}.", f"Our nurses are on {line[1]}.") if line else "",
    ]


def contact(chat, text):
    number = re.search(r"0[\d ]+\d", text)
    if not chat.results("update_contact"):
        return chat.call("update_contact", **({"mobile": number[0]} if number else {"texts": False, "emails": True}))
    if not chat.results("update_contact")[-1]["saved"]:
        return [chat.say("Sorry, I could not save that.", "That did not go through, I'm afraid.")]
    if number:
        return [chat.say(f"Your mobile is now {number[0]}.", f"I've saved the number ending {number[0][-3:]}.")]
    return [chat.say("No more texts: we'll e-mail you instead.", "Done. You will hear from us by e-mail, not by text.")]
