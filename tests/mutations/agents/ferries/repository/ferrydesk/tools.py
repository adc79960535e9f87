import csv
from datetime import date
from typing import Literal

import wallclock
import yaml
from pennies import pounds
from pydantic_ai import FunctionToolset, ModelRetry, RunContext

from ferrydesk import reservations
from ferrydesk.models import Deps
from ferrydesk.settings import ROOT, settings

toolset = FunctionToolset()

with (ROOT / "data" / "extras.csv").open() as rows:
    EXTRAS = {row["extra"]: row for row in csv.DictReader(rows)}


def clock(stamp: str) -> str:
    return f"{wallclock.local(stamp, settings.time_zone):%H:%M}"


@toolset.tool
async def get_booking(ctx: RunContext[Deps]) -> dict:
    """Get the passenger's booking."""
    booking = await reservations.fetch(ctx.deps, f"/bookings/{ctx.deps.passenger.booking}")
    return {key: booking[key] for key in ("reference", "origin", "destination", "fare", "adults")} | {
        "date": booking["departs"][:10],
        "departs": clock(booking["departs"]),
        "paid": pounds(booking["paid_pence"]),
        "refundable": pounds(booking["refundable_pence"]),
    }


@toolset.tool
async def list_sailings(ctx: RunContext[Deps], origin: str, day: date) -> list[dict]:
    """List a day's sailings that have space.

    Args:
        origin: The code of the port of departure.
        day: The day of travel.
    """
    found = await reservations.fetch(ctx.deps, f"/sailings/{origin}/{day}")
    return [
        {
            "id": sailing["id"],
            "departs": clock(sailing["departs"]),
            "arrives": clock(sailing["arrives"]),
            "supplement": pounds(sailing["supplement_pence"]),
        }
        for sailing in found["sailings"]
        if sailing["spaces"]
    ]


@toolset.tool_plain
def port_guide(port: str) -> dict:
    """Get a port's terminal, opening time and check-in rules.

    Args:
        port: The port's three-letter code.
    """
    ports = yaml.safe_load((ROOT / "data" / "ports.yaml").read_text())
    if port not in ports:
        raise ModelRetry(f"Use one of {', '.join(ports)}.")
    return ports[port]


@toolset.tool
async def move_booking(ctx: RunContext[Deps], sailing_id: str) -> dict:
    """Move the booking to another sailing, and charge the supplement."""
    made = await reservations.submit(ctx.deps, "/amendments", sailing=sailing_id)
    return {"reference": made["amendment"], "charged": pounds(made["charged_pence"])}


@toolset.tool
async def add_extra(ctx: RunContext[Deps], extra: Literal["bicycle", "cabin", "kennel"], quantity: int) -> dict:
    """Add an extra to the booking, and charge for it.

    Args:
        extra: What to add.
        quantity: How many of it.
    """
    pence = int(EXTRAS[extra]["pence"]) * quantity
    made = await reservations.submit(ctx.deps, "/extras", code=EXTRAS[extra]["code"], quantity=quantity, pence=pence)
    return {"reference": made["receipt"], "charged": pounds(pence)}


@toolset.tool
async def cancel_booking(ctx: RunContext[Deps]) -> dict:
    """Cancel the booking, and refund what its fare allows."""
    made = await reservations.submit(ctx.deps, "/cancellations", refund_to="card")
    return {"reference": made["cancellation"], "refund": pounds(made["refund_pence"])}
