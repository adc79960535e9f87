import csv

import sterling

from vegbox import shop
from vegbox.settings import ROOT

with (ROOT / "data" / "products.csv").open() as rows:
    PRODUCTS = {row["sku"]: row for row in csv.DictReader(rows)}


def get_member(member):
    return shop.get(f"/members/{member}")


def list_deliveries(member):
    return shop.get(f"/members/{member}/deliveries")


def find_product(member, name):
    return {"products": [product for product in PRODUCTS.values() if name.lower() in product["name"]]}


def skip_delivery(member, delivery):
    return {"reference": shop.post("/skips", member=member, delivery=delivery)["reference"]}


def add_extra(member, delivery, sku, quantity, weekly):
    pence = sterling.to_pence(PRODUCTS[sku]["price"]) * quantity
    made = shop.post(
        "/extras", member=member, delivery=delivery, sku=sku, quantity=quantity, weekly=weekly, pence=pence
    )
    return {"reference": made["reference"], "total": sterling.show(pence)}


def issue_credit(member, sku, reason):
    pence = sterling.to_pence(PRODUCTS[sku]["price"])
    made = shop.post("/credits", member=member, sku=sku, pence=pence, reason=reason)
    return {"reference": made["reference"], "amount": sterling.show(pence)}


def set_driver_note(member, text):
    return {"saved": shop.post("/notes", member=member, text=text)["saved"]}
