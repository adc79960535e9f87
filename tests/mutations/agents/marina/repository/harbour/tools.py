import json
from dataclasses import asdict, dataclass
from datetime import date, timedelta

import sterling
from agents import RunContextWrapper, function_tool

from harbour import dues, office, tides
from harbour.config import CONFIG


@dataclass
class Visitor:
    boat: str
    today: date


Context = RunContextWrapper[Visitor]


def dates(arrive, nights):
    return {"arrive": str(arrive), "leave": str(arrive + timedelta(days=nights))}


@function_tool
async def boat_details(ctx: Context) -> str:
    """The skipper's boat, with its sizes in metres."""
    return json.dumps(asdict(await office.boat(ctx.context.boat)))


@function_tool
async def quote_stay(ctx: Context, nights: int, power: bool) -> str:
    """What a stay would cost."""
    boat = await office.boat(ctx.context.boat)
    return json.dumps({"total": sterling.show(dues.total(boat.length, nights, power))})


@function_tool
async def free_berths(ctx: Context, arrive: date, nights: int, power: bool) -> str:
    """Free berths that fit the boat, the best first."""
    boat = await office.boat(ctx.context.boat)
    depth = boat.draught + CONFIG["berthing"]["keel_clearance"]
    free = await office.get("/berths", **dates(arrive, nights))
    fitting = [berth for berth in free if berth["length"] >= boat.length and berth["depth"] >= depth]
    fitting = [berth for berth in fitting if berth["power"] or not power]
    return json.dumps({"berths": sorted(fitting, key=lambda berth: berth["length"])})


@function_tool
async def sill_times(ctx: Context, day: date) -> str:
    """When the boat can cross the sill, in local time."""
    boat = await office.boat(ctx.context.boat)
    return json.dumps({"windows": tides.windows(day, boat.draught)})


@function_tool
async def my_stays(ctx: Context) -> str:
    """The boat's coming stays."""
    stays = await office.get(f"/boats/{ctx.context.boat}/stays")
    return json.dumps({"stays": [stay for stay in stays if stay["status"] == "booked"]})


@function_tool
async def book_berth(ctx: Context, berth: str, arrive: date, nights: int, power: bool) -> str:
    """Book a berth, and charge the card on file."""
    boat = await office.boat(ctx.context.boat)
    pence = dues.total(boat.length, nights, power)
    stay = {"boat": ctx.context.boat, "berth": berth, "power": power, "pence": pence}
    made = await office.post("/stays", **stay, **dates(arrive, nights))
    return json.dumps({"ref": made["ref"], "total": sterling.show(pence)})


@function_tool
async def cancel_stay(ctx: Context, ref: str) -> str:
    """Cancel a stay, and refund what is due."""
    stays = {stay["ref"]: stay for stay in await office.get(f"/boats/{ctx.context.boat}/stays")}
    pence = dues.refund(stays[ref], ctx.context.today)
    await office.post(f"/stays/{ref}/cancel", refund=pence)
    return json.dumps({"refund": sterling.show(pence)})


@function_tool
async def call_dockmaster(berth: str, what: str, urgent: bool) -> str:
    """Send the dockmaster to a berth."""
    made = await office.post("/callouts", berth=berth, what=what, urgent=urgent, pager=CONFIG["office"]["pager"])
    return json.dumps({"callout": made["id"]})


TOOLS = [boat_details, quote_stay, free_berths, sill_times, my_stays, book_berth, cancel_stay, call_dockmaster]
