import json
from urllib.request import Request, urlopen

import resolveai_sdk as resolveai

URL = "<backend>"


def call(path, body=None):
    data = None if body is None else json.dumps(body).encode()
    with urlopen(Request(URL + path, data, {"Content-Type": "application/json"}), timeout=10) as response:
        return json.load(response)


@resolveai.tool(effect="read")
def get_supplier(domain: str) -> dict:
    return call(f"/suppliers/{domain}")


@resolveai.tool(effect="read")
def get_order(order: str) -> dict:
    return call(f"/orders/{order}")


@resolveai.tool(effect="read")
def get_status(supplier: str, invoice: str) -> dict:
    return call(f"/invoices/{supplier}/{invoice}")["events"][-1]


@resolveai.tool(effect="write")
def schedule_payment(supplier: str, invoice: str, cents: int, due: str) -> dict:
    made = call("/payments", {"supplier": supplier, "invoice": invoice, "cents": cents, "due": due})
    return {"reference": made["reference"], "due": made["due"]}


@resolveai.tool(effect="write")
def hold_invoice(supplier: str, invoice: str, reason: str, owner: str) -> dict:
    made = call("/holds", {"supplier": supplier, "invoice": invoice, "reason": reason, "owner": owner})
    return {"reference": made["reference"], "reason": made["reason"]}
