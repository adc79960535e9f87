from pathlib import Path
from string import Template

from donorline.config import config

SYSTEM = Template(Path(__file__).with_name("system.md").read_text()).substitute(config["service"])


def opening(history, message):
    return [{"role": "system", "content": SYSTEM}, *history, {"role": "user", "content": message}]
