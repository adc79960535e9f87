import tomllib
from pathlib import Path

ROOT = Path(__file__).parent.parent
DATA = ROOT / "data"

_settings = tomllib.loads((ROOT / "saleroom.toml").read_text())
HOUSE, CHAT, FEES, SHIPPING = (_settings[name] for name in ("house", "chat", "fees", "shipping"))
