import tomllib
from pathlib import Path

ROOT = Path(__file__).parent.parent
SETTINGS = tomllib.loads((ROOT / "settings.toml").read_text())
INSTRUCTIONS = (ROOT / "vegbox" / "instructions.md").read_text().format(**SETTINGS)
