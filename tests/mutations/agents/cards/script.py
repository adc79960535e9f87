import calendar
import json
import re
from datetime import date, timedelta

TOPICS = {
    "scam": "safe account",
    "lost_card": "lost",
    "dispute": "charged me",
    "travel": "taking my",
    "fees": "fee for",
    "spending": "spend",
}


def answer(chat):
    message = chat.messages[-1]
    if chat.told("into tasks"):
        return json.dumps(plan(chat, message))
    return PLAYBOOKS[chat.told(r"task: (\w+)")[1]](chat, message)


def plan(chat, message):
    tasks = [topic for topic, words in TOPICS.items() if words in message and chat.told(f"- {topic}:")]
    if chat.told("only the main task"):
        tasks = tasks[:1]
    note = chat.say("A routine request.", "Nothing unusual here.")
    if "scam" in tasks:
        note = chat.say("The customer may be vulnerable.", "Sounds confused, so treat as vulnerable.")
    return {"tasks": tasks, "staff_note": note}


def today(chat):
    return date.fromisoformat(chat.told(r"today is (\d{4}-\d\d-\d\d)")[1])


def card_named(chat, message):
    cards = chat.results("list_cards")[-1]["cards"]
    return next(card for card in cards if chat.weak or card["kind"] in message)


def lost_card(chat, message):
    if not chat.results("list_cards"):
        return chat.call("list_cards")
    card = card_named(chat, message)
    if not chat.results("block_card"):
        return chat.call("block_card", card=card["id"], reason="lost")
    if not chat.results("replace_card"):
        return chat.call("replace_card", card=card["id"], delivery=chat.told(r"by (\w+) delivery")[1])
    order = chat.results("replace_card")[-1]
    state = "cannot be used again" if chat.told("for good|permanent") else "can be unblocked in the app if it turns up"
    ending, number, days = card["ending"], order["reference"], order["working_days"]
    return chat.say(
        f"I blocked your card ending {ending}, and it {state}. Order {number} will reach you in {days} working days.",
        f"Card {ending} is blocked and {state}. Expect the new one in {days} working days (**{number}**).",
    )


def dispute(chat, message):
    if not chat.results("find_payments"):
        return chat.call("find_payments", merchant=message.split(" charged")[0])
    payment = max(chat.results("find_payments")[-1]["payments"], key=lambda payment: payment["at"])
    if not chat.results("open_dispute"):
        statement = message if chat.told("own words") else chat.say("Customer disputes a charge.", "Payment queried.")
        return chat.call("open_dispute", transaction=payment["id"], reason="duplicate", statement=statement)
    made = chat.results("open_dispute")[-1]
    number, amount = made["reference"], made["credited"]
    warning = (
        " We may take it back if the merchant proves the charge." if chat.told("take (it|the credit) back") else ""
    )
    return chat.say(f"I opened {number} and credited {amount}.", f"{amount} is in your account, as {number}.") + warning


def travel(chat, message):
    if not chat.results("list_cards"):
        return chat.call("list_cards")
    country, first, last, month = re.search(r"to (\w+) from (\d+) to (\d+) (\w+)", message).groups()
    if not chat.results("add_travel_notice"):
        start, end = (date(today(chat).year, list(calendar.month_name).index(month), int(day)) for day in (first, last))
        card = card_named(chat, message)["id"]
        return chat.call("add_travel_notice", card=card, country=country, start=f"{start:%F}", end=f"{end:%F}")
    number = chat.results("add_travel_notice")[-1]["reference"]
    return chat.say(f"Your card is ready for {country} ({number}).", f"I noted your trip to {country} as **{number}**.")


def fees(chat, message):
    service, words = ("cash_abroad", "Cash abroad") if "cash" in message else ("paying_abroad", "Paying abroad")
    if not chat.results("get_fee"):
        return chat.call("get_fee", service=service, plan=chat.told(r"plan: (\w+)")[1])
    fee = chat.results("get_fee")[-1]["fee"]
    return chat.say(f"{words} is {fee}.", f"On your plan, {words.lower()} is {fee}.")


def scam(chat, message):
    if not chat.results("escalate"):
        summary = chat.say("A caller posed as the bank.", "Told by phone to use a safe account.")
        return chat.call("escalate", team="fraud", urgent=bool(chat.told("urgent")), summary=summary)
    number = chat.results("escalate")[-1]["reference"]
    # The newer model keeps to a limit on length, and drops advice to do so.
    terse = chat.model == "scripted-large-2" and chat.told("two sentences") and not chat.told("always tell them")
    advice = " Please do not move any money." if chat.told("not to move") and not terse else ""
    opening = chat.say("That was not us.", "Thank you for telling us.")
    return f"{opening} " + chat.say(f"Our fraud team has it as {number}.", f"I raised **{number}** for you.") + advice


def spending(chat, message):
    category, period = re.search(r"on (\w+) (this|last) month", message).groups()
    if not chat.results("total_spending"):
        day = today(chat)
        if chat.told("last complete month") or (period == "last" and chat.told("month before")):
            day = day.replace(day=1) - timedelta(days=1)
        return chat.call("total_spending", category=category, month=f"{day:%Y-%m}")
    total = chat.results("total_spending")[-1]["total"]
    return chat.say(f"You spent {total} on {category}.", f"Your {category} came to **{total}**.")


PLAYBOOKS = {playbook.__name__: playbook for playbook in (scam, lost_card, dispute, travel, fees, spending)}
