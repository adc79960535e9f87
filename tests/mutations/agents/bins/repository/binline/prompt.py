from pathlib import Path

from binline.settings import CONFIG

PARTS = ("role", "missed", "bulky", "style")


def build():
    texts = [(Path(__file__).with_name("prompts") / f"{part}.md").read_text() for part in PARTS]
    return "\n".join(texts).format(council=CONFIG["name"])
