import csv
from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

from harbour.config import CONFIG, ROOT

LOCAL = ZoneInfo(CONFIG["timezone"])


def high_waters():
    with (ROOT / "data" / "tides.csv").open() as rows:
        return [datetime.fromisoformat(row["high_water"]).astimezone(LOCAL) for row in csv.DictReader(rows)]


def windows(day, draught):
    """The sill can be crossed for some hours either side of high water."""
    reach = timedelta(hours=3 if draught <= 1.8 else 2)
    highs = [high for high in high_waters() if high.date() == day]
    return [{"opens": f"{high - reach:%H:%M}", "closes": f"{high + reach:%H:%M}"} for high in highs]
