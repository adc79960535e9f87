import csv

from binline import depot
from binline.settings import CONFIG, ROOT

with (ROOT / "data" / "prices.csv").open() as rows:
    PRICES = {row["item"]: int(row["pence"]) for row in csv.DictReader(rows)}


def dates(resident):
    slots = depot.get(f"/depots/{CONFIG['depot']['code']}/slots")["slots"]
    return [slot["date"] for slot in slots if slot["places"]]


def book(resident, items, date):
    pence = sum(PRICES[item] for item in items)
    if resident.concession:
        pence -= int(pence * CONFIG["bulky"]["concession_percent"] / 100)
    made = depot.post("/bulky", property=resident.property, items=items, date=date, fee_pence=pence)
    return {"reference": made["reference"], "date": date, "fee": f"£{pence / 100:.2f}"}
