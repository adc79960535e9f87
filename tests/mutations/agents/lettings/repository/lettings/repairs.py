import csv
from pathlib import Path

import workdays

import resolveai_sdk as resolveai
from lettings import property_api
from lettings.context import enquiry
from lettings.settings import settings

with Path(__file__).with_name("contractors.csv").open() as rows:
    CONTRACTORS = {row["trade"]: row for row in csv.DictReader(rows)}


@resolveai.tool(effect="read")
async def list_jobs() -> dict:
    found = await property_api.read("jobs")
    return {"jobs": [{key: job[key] for key in ("job", "trade", "status", "due")} for job in found["jobs"]]}


@resolveai.tool(effect="write")
async def book_repair(trade: str, priority: str, summary: str, use_key: bool = False) -> dict:
    contractor = CONTRACTORS[trade]
    due = workdays.add(enquiry.get().sent, settings["repairs"].getint(f"{priority}_days")).isoformat()
    made = await property_api.create(
        "jobs",
        contractor=contractor["id"],
        priority=priority,
        summary=summary,
        due=due,
        use_key=use_key,
        dispatch=settings["repairs"].getboolean("dispatch"),
    )
    return {"job": made["job"], "contractor": contractor["name"], "due": due}
