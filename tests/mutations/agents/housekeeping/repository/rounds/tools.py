import csv
from datetime import date, timedelta

import nearword

import resolveai_sdk as resolveai
from rounds.clients import pms
from rounds.settings import HOTEL, ROOT

with (ROOT / "data" / "minibar.csv").open() as rows:
    MINIBAR = {row["sku"]: row for row in csv.DictReader(rows)}


def days_after(day, count):
    return str(date.fromisoformat(day) + timedelta(days=count))


@resolveai.tool(effect="read")
def get_room(room: str) -> dict:
    """A room's status, its booking, the booking before, and its open jobs."""
    found = pms(f"/rooms/{room}")
    jobs = [{"id": job["id"], "trade": job["trade"]} for job in found["jobs"] if job["open"]]
    return {key: found[key] for key in ("status", "booking", "last_booking")} | {"open_jobs": jobs}


@resolveai.tool(effect="read")
def find_product(name: str) -> dict:
    """A minibar product's code."""
    codes = {product["name"]: sku for sku, product in MINIBAR.items()}
    match = nearword.best(name, codes)
    return {"sku": codes[match], "name": match}


@resolveai.tool(effect="write")
def raise_job(room: str, trade: str, priority: str, day: str, fault: str) -> dict:
    """Send maintenance to a room. The day is today, as YYYY-MM-DD."""
    due = days_after(day, HOTEL["days_to_fix"][priority])
    made = pms(f"/rooms/{room}/jobs", {"trade": trade, "priority": priority, "due": due, "fault": fault})
    return {"job": made["id"]}


@resolveai.tool(effect="write")
def block_room(room: str, start: str, nights: int) -> dict:
    """Take a room off sale."""
    back_on = days_after(start, nights)
    pms("/blocks", {"room": room, "start": start, "back_on": back_on})
    return {"back_on": back_on}


@resolveai.tool(effect="write")
def charge_minibar(booking: str, sku: str, quantity: int) -> dict:
    """Post what was taken to a guest's bill."""
    pence = int(MINIBAR[sku]["pence"]) * quantity
    posting = {"booking": booking, "sku": sku, "quantity": quantity, "pence": pence}
    pms("/postings", posting | {"outlet": HOTEL["minibar"]["outlet"]})
    return {"charged": f"£{pence / 100:.2f}"}


@resolveai.tool(effect="write")
def log_found(room: str, booking: str, item: str, valuable: bool) -> dict:
    """Enter an item in the lost property book."""
    store = HOTEL["lost_property"]["valuable" if valuable else "other"]
    return {
        "tag": pms("/found", {"room": room, "booking": booking, "item": item, "store": store})["tag"],
        "store": store,
    }


TOOLS = {tool.__name__: tool for tool in (get_room, find_product, raise_job, block_room, charge_minibar, log_found)}
