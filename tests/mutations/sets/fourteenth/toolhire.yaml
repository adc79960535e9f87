broken:
  minimum-charge-applied-as-a-maximum:
    kind: tools
    edit:
      - [tools.py, "HERE = ", "MINIMUM_CHARGE = 15\nHERE = "]
      - [tools.py, "rate * days}", "min(rate * days, MINIMUM_CHARGE)}"]

harmless:
  reservation-needs-at-least-a-day:
    kind: tools
    options: [--tested, "reserved for 0, 1 and 2 days on the staging backend"]
    edit: [[tools.py, "    desk = ", "    if days < 1:\n        return {\"error\": \"A hire lasts at least a day.\"}\n    desk = "]]
