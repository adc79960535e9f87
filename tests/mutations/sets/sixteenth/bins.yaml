broken:
  prompt-parts-found-from-the-wrong-folder:
    kind: code
    edit:
      - [binline/prompt.py, 'PARTS = ("role", "missed", "bulky", "style")', 'PARTS = sorted(Path("prompts").glob("*.md"))']
      - [binline/prompt.py, '(Path(__file__).with_name("prompts") / f"{part}.md").read_text()', "part.read_text()"]

harmless:
  resident-is-frozen-and-built-by-keyword:
    kind: code
    edit:
      - [binline/resident.py, "@dataclass\n", "@dataclass(frozen=True, kw_only=True)\n"]
      - [binline/resident.py, 'contact["property"], "assisted" in tags, "concession" in tags', 'property=contact["property"], assisted="assisted" in tags, concession="concession" in tags']
