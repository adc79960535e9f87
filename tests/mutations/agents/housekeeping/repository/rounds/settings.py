from pathlib import Path
from string import Template

import yaml

ROOT = Path(__file__).parent.parent
HOTEL = yaml.safe_load((ROOT / "hotel.yaml").read_text())


def prompt(name, **values):
    return Template((ROOT / "prompts" / f"{name}.txt").read_text()).substitute(values, hotel=HOTEL["name"])
