from typing import Literal

import addresslabel

import resolveai_sdk as resolveai
from saleroom import office
from saleroom.settings import SHIPPING


@resolveai.tool(effect="read")
def get_invoice(invoice: str) -> dict:
    """What was bought, and whether it is paid for and fragile."""
    return office.get(f"/invoices/{invoice}")


@resolveai.tool(effect="write")
def book_shipping(paddle: str, invoice: str, service: Literal["parcel", "art_courier"]) -> dict:
    """Ship a purchase to the client's address, insured for its hammer price."""
    label = addresslabel.one_line(office.client(paddle)["address"])
    value = office.get(f"/invoices/{invoice}")["hammer"]
    made = office.post("/shipments", invoice=invoice, service=service, insured_for=value, label=label)
    return {"shipment": made["shipment"], "charge": SHIPPING[service]}
