import csv
from datetime import date

import daymath

from donorline import registry
from donorline.config import DATA, config

with (DATA / "deferrals.csv").open() as rows:
    DEFERRALS = list(csv.DictReader(rows))


def get_record(donor):
    """The donor's name, next eligible date and coming appointment."""
    record = registry.fetch(f"/donors/{donor}")
    weeks = config["weeks_between_donations"].getint(record["sex"])
    eligible = daymath.add(date.fromisoformat(record["last_donation"]), weeks, "weeks")
    return {"name": record["first_name"], "next_eligible": str(eligible), "appointment": record["appointment"]}


def check_deferral(donor, topic: str, happened_on: str | None = None):
    """Whether a medicine or a procedure means a wait. Give the date as YYYY-MM-DD, if there is one."""
    rule = next((rule for rule in DEFERRALS if rule["topic"] in topic.lower()), None)
    if rule is None:
        return {"error": "That is not in the guidelines."}
    result = {"must_wait": int(rule["wait"]) > 0, "note": rule["note"]}
    if result["must_wait"] and happened_on:
        result["until"] = str(daymath.add(date.fromisoformat(happened_on), int(rule["wait"]), rule["unit"]))
    return result
