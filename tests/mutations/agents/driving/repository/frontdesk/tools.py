from typing import Annotated

import localtimes
import wordrank
import yaml
from langchain_core.tools import tool
from langgraph.prebuilt import InjectedState

from frontdesk import diary
from frontdesk.settings import ROOT, settings

Profile = Annotated[dict, InjectedState("profile")]
PRICES = yaml.safe_load((ROOT / "data" / "prices.yaml").read_text())


def pounds(pence):
    return f"£{pence / 100:.2f}"


def in_local_time(entry):
    rest = {key: value for key, value in entry.items() if key != "starts"}
    return rest | {"when": localtimes.spoken(entry["starts"], settings.timezone)}


@tool
def get_learner(learner: str) -> dict:
    """Get a learner's record."""
    return diary.get(f"/learners/{learner}")


@tool
def list_lessons(profile: Profile) -> dict:
    """List the learner's coming lessons, soonest first."""
    return {"lessons": [in_local_time(one) for one in diary.get(f"/learners/{profile['id']}/lessons")["lessons"]]}


@tool
def free_slots(day: str, profile: Profile) -> dict:
    """List the free slots of the learner's instructor on a day of this week, such as Monday."""
    slots = diary.get(f"/instructors/{profile['instructor']}/diary/{day.lower()}")["slots"]
    return {"slots": [in_local_time(slot) for slot in slots if slot["state"] == "free"]}


@tool
def get_price(profile: Profile) -> dict:
    """Get the hourly price of the learner's lessons."""
    return {"gearbox": profile["gearbox"], "per_hour": pounds(PRICES[profile["gearbox"]])}


@tool
def search_help(query: str) -> dict:
    """Find the help page that best answers a question."""
    pages = [path.read_text() for path in sorted((ROOT / "help").glob("*.md"))]
    return {"page": wordrank.best(query, pages)}


@tool
def book_lesson(slot: str, minutes: int, pickup: str, profile: Profile) -> dict:
    """Book a lesson in a free slot."""
    pence = PRICES[profile["gearbox"]] * minutes // 60
    made = diary.post("/lessons", learner=profile["id"], slot=slot, minutes=minutes, pickup=pickup, pence=pence)
    return {"lesson": made["id"], "price": pounds(pence)}


@tool
def cancel_lesson(lesson: str, late: bool, profile: Profile) -> dict:
    """Cancel a lesson. A late cancellation is charged a fee."""
    booked = {one["id"]: one for one in diary.get(f"/learners/{profile['id']}/lessons")["lessons"]}
    fee = booked[lesson]["pence"] * settings.late_fee_percent // 100 if late else 0
    made = diary.post("/cancellations", lesson=lesson, fee_pence=fee)
    return {"cancellation": made["id"], "fee": pounds(fee)}


@tool
def message_instructor(text: str, profile: Profile) -> dict:
    """Send a short message to the learner's instructor."""
    sent = diary.post("/messages", learner=profile["id"], instructor=profile["instructor"], text=text)
    return {"delivered": sent["delivered"]}


TOOLS = [list_lessons, free_slots, get_price, search_help, book_lesson, cancel_lesson, message_instructor]
