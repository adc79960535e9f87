import json

from donorline import registry
from donorline.config import DATA

VENUES = {venue["town"].lower(): venue for venue in json.loads((DATA / "venues.json").read_text())}


def list_slots(donor, town: str, day: str):
    """The free slots in a town on a day (YYYY-MM-DD), and the venue's address."""
    venue = VENUES.get(town.lower())
    if venue is None:
        return {"error": f"We hold no sessions in {town}."}
    slots = registry.fetch(f"/sessions/{venue['code']}/{day}")["slots"]
    free = [{"slot": slot["id"], "time": slot["time"]} for slot in slots if slot["beds"]]
    return {"address": venue["address"], "slots": free}


def book_slot(donor, slot: str):
    """Book a free slot."""
    return {"reference": registry.submit("/appointments", donor, slot=slot)["reference"]}


def cancel_appointment(donor, reference: str, reason: str):
    """Cancel an appointment. The reason is one of: moved, unwell, other."""
    return {"cancelled": registry.submit("/cancellations", donor, reference=reference, reason=reason)["cancelled"]}
