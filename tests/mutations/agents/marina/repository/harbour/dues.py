import math
import tomllib
from datetime import date

from harbour.config import CONFIG, ROOT

TARIFF = tomllib.loads((ROOT / "data" / "tariff.toml").read_text())


def total(length, nights, power):
    metres = math.ceil(length)
    rate = next(band["rate"] for band in TARIFF["band"] if metres <= band["up_to"])
    charged = nights - nights // TARIFF["free_night_every"]
    return metres * rate * charged + (TARIFF["power_per_night"] * nights if power else 0)


def refund(stay, today):
    """All that was paid, less one night if the notice is short."""
    notice = (date.fromisoformat(stay["arrive"]) - today).days
    if notice >= CONFIG["berthing"]["free_cancellation_days"]:
        return stay["paid"]
    return stay["paid"] - stay["paid"] // stay["nights"]
