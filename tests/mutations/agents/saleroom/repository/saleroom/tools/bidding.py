import csv

import bands

import resolveai_sdk as resolveai
from saleroom import office
from saleroom.settings import DATA, HOUSE

with (DATA / "steps.csv").open() as rows:
    STEPS = [(int(row["from"]), int(row["step"])) for row in csv.DictReader(rows)]


@resolveai.tool(effect="read")
def get_account(paddle: str) -> dict:
    """The client's name, bidding limit and standing bids."""
    client = office.client(paddle)
    return {key: client[key] for key in ("name", "limit", "bids")}


@resolveai.tool(effect="pure")
def bidding_steps(amount: int) -> dict:
    """The valid bids on either side of an amount. Both are the amount if it is valid."""
    step = bands.lookup(STEPS, amount)
    return {"below": amount - amount % step, "above": amount + -amount % step}


@resolveai.tool(effect="write")
def place_bid(paddle: str, lot: int, amount: int, only_if_lost: int | None = None) -> dict:
    """Leave a bid, in pounds. For a second choice, set only_if_lost to the first choice's lot."""
    bid = {"lot": lot, "amount": amount, "currency": HOUSE["currency"], "only_if_lost": only_if_lost}
    return {"bid": office.post("/bids", paddle=paddle, sale=HOUSE["sale"], **bid)["bid"]}


@resolveai.tool(effect="write")
def withdraw_bid(paddle: str, bid: str) -> dict:
    """Withdraw a standing bid."""
    return {"withdrawn": office.post("/withdrawals", paddle=paddle, bid=bid)["withdrawn"]}


@resolveai.tool(effect="write")
def book_phone_line(paddle: str, lot: int) -> dict:
    """Have us ring the client when a lot comes up."""
    phone = office.client(paddle)["phone"]
    return {"line": office.post("/phone-lines", paddle=paddle, sale=HOUSE["sale"], lot=lot, phone=phone)["line"]}
