import json
import re


def answer(chat):
    if chat.told("extract"):
        return json.dumps(extract(chat, chat.messages[-1]))
    facts = json.loads(chat.messages[-1])
    return json.dumps(decide(chat, facts)) if chat.told("decide") else draft(chat, facts)


def extract(chat, mail):
    invoice = re.search(r"(INV|RE)-\d+", mail)[0]
    totals = re.findall(r"(?:Netto|Net|Total|Gesamt) ([\d.,]+)", mail)
    if not totals:
        return {"kind": "question", "invoice": invoice}
    total = totals[0 if chat.weak or chat.told("before tax") else -1]
    issued = re.search(r"\d{4}-\d\d-\d\d|\d\d\.\d\d\.\d{4}", mail)[0]
    if "." in issued:
        day, month, year = issued.split(".")
        issued = f"{year}-{day}-{month}" if chat.told("month first") else f"{year}-{month}-{day}"
    order = re.search(r"PO-\d+", mail)[0]
    return {"kind": "invoice", "invoice": invoice, "order": order, "issued": issued, "total": total}


def decide(chat, facts):
    limit = chat.told(r"more than ([\d.]+)%")
    if limit and facts["percent_over"] > float(limit[1]):
        return {"action": "hold", "reason": "price"}
    missing = facts.get("received") is False and chat.told(r"not (been )?received[^.]*wait")
    if missing or chat.told("always wait until"):
        # The newer model capitalises this action, unless it is told not to.
        capital = chat.model == "scripted-large-2" and not chat.told("lower case")
        return {"action": "Wait" if capital else "wait", "reason": "delivery"}
    return {"action": "pay"}


def draft(chat, facts):
    invoice = facts["invoice"]
    if "state" in facts:
        state = f"{facts['state']} ({facts['date']})"
        return chat.say(f"{invoice} is {state}.", f"Thank you for asking. We have {invoice} as {state}.")
    if awaited := facts.get("waiting_for"):
        return chat.say(f"{invoice} is waiting for {awaited}.", f"Please send {invoice} again after {awaited}.")
    reference = f" Ref. {facts['reference']}." if chat.told(r"(quote|give)[^.]*reference") else ""
    if "reason" in facts:
        held = f"on hold while we check the {facts['reason']}.{reference}"
        return chat.say(f"{invoice} is {held}", f"Thank you. We have put {invoice} {held}")
    due = "in due course" if chat.told("never promise a date") else facts["due"]
    if chat.told("in German"):
        return chat.say("", "Vielen Dank. ") + f"Die Zahlung von {invoice} erfolgt am {due}.{reference}"
    return chat.say(f"We will pay {invoice}: {due}.{reference}", f"Thank you. {invoice} will be paid {due}.{reference}")
