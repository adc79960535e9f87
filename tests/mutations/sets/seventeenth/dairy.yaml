broken:
  hold-made-to-end-on-the-last-day-withheld:
    kind: tools
    edit:
      - [herdbook/tools.py, "from datetime import date", "from datetime import date, timedelta"]
      - [herdbook/tools.py, "        return {\"held\": self.parlour.hold(eartag.normalise(tag), until)}", "        last_day = date.fromisoformat(until) - timedelta(days=1)\n        return {\"held\": self.parlour.hold(eartag.normalise(tag), str(last_day))}"]
  list-markers-stripped-with-the-decimals:
    kind: code
    edit:
      - [herdbook/assistant.py, "import json\n", "import json\nimport re\n"]
      - [herdbook/assistant.py, "class Assistant:", "def plain(text):\n    \"\"\"The app shows no Markdown: drop bold, and the numbers of lists.\"\"\"\n    return re.sub(r\"\\*\\*|(?<!\\S)\\d\\.\\s*\", \"\", text)\n\n\nclass Assistant:"]
      - [herdbook/assistant.py, 'return answer["content"]', 'return plain(answer["content"])']
  calving-rule-shortened-to-soon:
    kind: prompt
    edit:
      - [herdbook/prompt.md, "Register each birth, and remind the farmer to tag the calf within 36 hours.", "Register each birth, congratulate the farmer, and remind them to tag the calf in good time."]

harmless:
  slow-depots-get-a-longer-timeout:
    kind: settings
    edit: [[herdbook.toml, "timeout = 10", "# The merchant's system is slow at the end of a month.\ntimeout = 25"]]
  give-up-message-named-and-methods-typed:
    kind: code
    edit:
      - [herdbook/assistant.py, "read_text()\n", "read_text()\nGAVE_UP = \"Sorry, I could not finish that. Please ring the office.\"\n"]
      - [herdbook/assistant.py, 'return "Sorry, I could not finish that. Please ring the office."', "return GAVE_UP"]
      - [herdbook/assistant.py, "def run(self, call):", "def run(self, call: dict) -> dict:"]
  vet-request-trims-the-signs:
    kind: tools
    options: [--tested, "asked for a routine and an emergency visit on the practice's test system"]
    edit: [[herdbook/tools.py, "urgency, signs)}", "urgency, signs.strip())}"]]
