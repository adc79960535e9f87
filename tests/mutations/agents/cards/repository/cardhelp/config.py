import tomllib
from pathlib import Path

ROOT = Path(__file__).parent.parent
SETTINGS = tomllib.loads((ROOT / "settings.toml").read_text())


def prompt(name):
    return (ROOT / "prompts" / f"{name}.txt").read_text()
