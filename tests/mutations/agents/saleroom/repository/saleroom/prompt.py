from saleroom.settings import HOUSE, ROOT

PARTS = sorted((ROOT / "prompts").glob("*.md"))
SYSTEM = "\n".join(part.read_text() for part in PARTS).format(**HOUSE)
