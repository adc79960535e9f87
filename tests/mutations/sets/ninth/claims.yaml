broken:
  plain-english-wording-loses-its-condition:
    kind: data
    edit: [[knowledge/cover.md, "We pay for dental treatment only after an accident.", "We pay for dental treatment, for example after an accident."]]

harmless:
  prompt-constant-renamed:
    kind: code
    edit:
      - [prompt.py, "INSTRUCTIONS =", "SYSTEM_PROMPT ="]
      - [desk.py, "import INSTRUCTIONS", "import SYSTEM_PROMPT"]
      - [desk.py, "instructions=INSTRUCTIONS", "instructions=SYSTEM_PROMPT"]
