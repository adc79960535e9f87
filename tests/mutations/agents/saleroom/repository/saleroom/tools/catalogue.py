import json

import bands

import resolveai_sdk as resolveai
from saleroom import office
from saleroom.settings import DATA, FEES

BANS = json.loads((DATA / "export_bans.json").read_text())


@resolveai.tool(effect="read")
def get_lot(lot: int) -> dict:
    """A lot's title, estimate in pounds and day of sale."""
    found = office.lot(lot)
    del found["reserve"]  # known only to the seller and to us
    return found


@resolveai.tool(effect="read")
def condition_report(lot: int) -> dict:
    """The specialist's remarks on a lot's condition."""
    path = DATA / "condition" / f"{lot}.txt"
    return {"remarks": path.read_text().splitlines() if path.exists() else []}


@resolveai.tool(effect="read")
def check_export(lot: int, country: str) -> dict:
    """The materials of a lot that may not go to a country, given by its two-letter code."""
    return {"banned": [material for material in office.lot(lot)["materials"] if country in BANS.get(material, [])]}


@resolveai.tool(effect="read")
def total_cost(lot: int, hammer: int) -> dict:
    """What the buyer of a lot pays in all, at a hammer price in pounds."""
    premium = bands.marginal(FEES["premium"], hammer)
    vat = premium * FEES["vat_percent"] / 100
    royalty = hammer * FEES["resale_right_percent"] / 100 if office.lot(lot)["resale_right"] else 0
    return {"premium": premium, "vat": vat, "royalty": royalty, "total": round(hammer + premium + vat + royalty, 2)}
