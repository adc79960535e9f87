import resolveai_sdk as resolveai
from pressroom import mis, pricing
from pressroom.crew import offered
from pressroom.settings import SHOP


@offered
@resolveai.tool(effect="read")
def find_stock(name: str) -> list:
    """Search the papers that we keep."""
    return [
        {"code": code, "name": stock["name"]}
        for code, stock in pricing.STOCKS.items()
        if name.lower() in stock["name"].lower()
    ]


@offered
@resolveai.tool(effect="read")
def price_job(product: str, size: str, quantity: int, stock: str, sides: int) -> dict:
    """What a job costs this customer. The product is flyers, booklets, cards or posters, and the stock is a code."""
    cost = pricing.cost(product, size, quantity, stock, sides, mis.terms())
    return {"total": pricing.pounds(cost["total"]), "vat": pricing.pounds(cost["vat"])}


@offered
@resolveai.tool(effect="read")
def preflight(file: str) -> dict:
    """What would spoil an uploaded file in print."""
    needs, faults = SHOP["artwork"], []
    for number, page in enumerate(mis.get(f"/files/{file}")["pages"], 1):
        if page["dpi"] < needs["min_dpi"]:
            faults.append({"page": number, "fault": f"images at only {page['dpi']} dpi"})
        if page["bleed_mm"] < needs["bleed_mm"]:
            faults.append({"page": number, "fault": "too little bleed"})
    return {"faults": faults}


@offered
@resolveai.tool(effect="read")
def get_job(job: str) -> dict:
    """A job's state, the day that it is due, and its proofs."""
    return mis.get(f"/accounts/{mis.account.get()}/jobs/{job}")


@offered
@resolveai.tool(effect="write")
def place_order(file: str, product: str, size: str, quantity: int, stock: str, sides: int, reference: str) -> dict:
    """Book a job in. The reference is the customer's own order number."""
    terms = mis.terms()
    cost = pricing.cost(product, size, quantity, stock, sides, terms)
    ticket = {"file": file, "size": size, "quantity": quantity, "stock": stock, "sides": sides}
    billing = {"pence": cost["total"], "reference": reference}
    made = mis.post("/jobs", sheets=cost["sheets"], plain_boxes=terms["plain_boxes"], **ticket, **billing)
    return {"job": made["job"], "due": made["due"], "total": pricing.pounds(cost["total"])}


@offered
@resolveai.tool(effect="write")
def approve_proof(job: str, proof: str) -> dict:
    """Sign a proof off, which releases the job to the press."""
    return {"approved": mis.post("/approvals", job=job, proof=proof)["approved"]}


@offered
@resolveai.tool(effect="write")
def cancel_job(job: str) -> dict:
    """Cancel a job, and credit it in full."""
    return {"credit_note": mis.post("/cancellations", job=job)["credit_note"]}
