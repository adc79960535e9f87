import csv
import json
import math
from dataclasses import dataclass
from datetime import timedelta


@dataclass
class Medicine:
    name: str
    ml_per_100_kg: float
    most_ml_per_site: int
    route: str
    milk_hours: int
    meat_days: int

    def milk_clear(self, given_on):
        return given_on + timedelta(days=math.ceil(self.milk_hours / 24))

    def meat_clear(self, given_on):
        return given_on + timedelta(days=self.meat_days)


class Formulary:
    def __init__(self, path):
        with path.open() as rows:
            self.medicines = {row["name"].lower(): self.parse(row) for row in csv.DictReader(rows)}

    @staticmethod
    def parse(row):
        return Medicine(
            name=row["name"],
            ml_per_100_kg=float(row["ml_per_100_kg"]),
            most_ml_per_site=int(row["most_ml_per_site"]),
            route=row["route"],
            milk_hours=int(row["milk_hours"]),
            meat_days=int(row["meat_days"]),
        )

    def find(self, name):
        return self.medicines[name.lower()]


class FeedList:
    def __init__(self, path):
        self.feeds = {feed["sku"]: feed for feed in json.loads(path.read_text())}

    def search(self, name):
        return [feed for feed in self.feeds.values() if name.lower() in feed["name"].lower()]

    def price(self, sku, kg):
        return self.feeds[sku]["pounds_per_tonne"] * kg / 1000
