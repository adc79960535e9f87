import json

import countrycodes

import resolveai_sdk as resolveai
from cardhelp import replica, web
from cardhelp.config import ROOT, SETTINGS


def pounds(pence):
    return f"£{pence / 100:,.2f}"


def submit(path, **fields):
    return web.post(SETTINGS["core_url"] + path, fields)["reference"]


@resolveai.tool(effect="read")
def list_cards(customer: str) -> dict:
    """List the customer's cards."""
    query = "select id, kind, ending from cards where customer = ? and state = 'active'"
    return {"cards": replica.rows(query, customer)}


@resolveai.tool(effect="read")
def find_payments(customer: str, merchant: str) -> dict:
    """Find the customer's payments to a merchant."""
    query = "select id, at, pence from payments where customer = ? and merchant = ?"
    return {"payments": replica.rows(query, customer, merchant)}


@resolveai.tool(effect="read")
def total_spending(customer: str, category: str, month: str) -> dict:
    """Add up one month's payments in a category."""
    query = "select pence from payments where customer = ? and category = ? and at like ?"
    found = replica.rows(query, customer, category, f"{month}%")
    return {"total": pounds(sum(row["pence"] for row in found))}


@resolveai.tool(effect="read")
def get_fee(plan: str, service: str) -> dict:
    """Get the fee for paying_abroad or cash_abroad."""
    return {"fee": json.loads((ROOT / "data" / "tariff.json").read_text())[plan][service]}


@resolveai.tool(effect="write")
def block_card(customer: str, card: str, reason: str) -> dict:
    """Block a card for good, as lost or stolen."""
    return {"reference": submit("/blocks", customer=customer, card=card, reason=reason)}


@resolveai.tool(effect="write")
def replace_card(customer: str, card: str, delivery: str) -> dict:
    """Post a new card to the customer's home."""
    home = replica.rows("select id from addresses where customer = ? order by since desc", customer)[0]
    reference = submit("/replacements", customer=customer, card=card, address=home["id"], delivery=delivery)
    return {"reference": reference, "working_days": SETTINGS["delivery_days"][delivery]}


@resolveai.tool(effect="write")
def open_dispute(customer: str, transaction: str, reason: str, statement: str) -> dict:
    """Dispute a payment, and credit it meanwhile."""
    pence = replica.rows("select pence from payments where id = ? and customer = ?", transaction, customer)[0]["pence"]
    claim = {"transaction": transaction, "reason": reason, "statement": statement, "pence": pence}
    return {"reference": submit("/disputes", customer=customer, **claim), "credited": pounds(pence)}


@resolveai.tool(effect="write")
def add_travel_notice(customer: str, card: str, country: str, start: str, end: str) -> dict:
    """Let a card work in a country, given by name, between two dates as YYYY-MM-DD."""
    trip = {"country": countrycodes.code(country), "start": start, "end": end}
    return {"reference": submit("/travel-notices", customer=customer, card=card, **trip)}


@resolveai.tool(effect="write")
def escalate(customer: str, team: str, urgent: bool, summary: str) -> dict:
    """Pass the customer to a team."""
    return {"reference": submit("/escalations", customer=customer, team=team, urgent=urgent, summary=summary)}
