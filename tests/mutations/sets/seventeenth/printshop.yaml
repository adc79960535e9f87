broken:
  brief-template-leaves-out-the-sides:
    kind: prompt
    edit: [[crew/desk.md, "Pass on what they find", "Keep their inboxes tidy: a brief holds only the quantity, size, product and paper, or the file.\nPass on what they find"]]
  fix-draws-the-line-one-state-too-late:
    kind: prompt
    stage: as-fix
    edit: [[crew/desk.md, "Cancel a job when they ask.", "Cancel a job when they ask, but never once it is printed: say that it is too late."]]
  newer-model-approves-a-proof-unasked:
    kind: model
    edit: [[shop.yaml, "model: scripted-large\n", "model: scripted-large-2\n"]]
  shared-default-moves-the-specialists-too:
    kind: model
    edit:
      - [shop.yaml, "model: scripted-large\n", "model: scripted-small\n"]
      - [crew/desk.md, "cancel_job]\n", "cancel_job]\nmodel: scripted-large\n"]
      - [crew/estimator.md, "temperature: 0\n", "model: scripted-large\ntemperature: 0\n"]
  digits-in-arguments-coerced-to-numbers:
    kind: code
    edit:
      - [pressroom/crew.py, "class Member:", "def arguments_of(call):\n    \"\"\"Models sometimes quote a quantity.\"\"\"\n    given = json.loads(call[\"function\"][\"arguments\"])\n    return {key: int(value) if str(value).isdigit() else value for key, value in given.items()}\n\n\nclass Member:"]
      - [pressroom/crew.py, '(**json.loads(call["function"]["arguments"]))', "(**arguments_of(call))"]
  specialist-report-cut-to-its-last-line:
    kind: code
    edit:
      - [pressroom/app.py, "Member(\"prepress\")\n", "Member(\"prepress\")\n\n\ndef conclusion(report):\n    \"\"\"The desk has no use for a specialist's working.\"\"\"\n    return report.strip().splitlines()[-1]\n"]
      - [pressroom/app.py, "estimator.ask(brief)", "conclusion(estimator.ask(brief))"]
      - [pressroom/app.py, "prepress.ask(brief)", "conclusion(prepress.ask(brief))"]
  prefix-stripped-as-a-set-of-letters:
    kind: tools
    edit: [[pressroom/tools.py, "    billing = {", "    if reference.upper().startswith(\"PO\"):\n        reference = \"PO-\" + reference.upper().lstrip(\"PO- \")\n    billing = {"]]
  faults-merged-by-page-keep-only-the-last:
    kind: tools
    edit: [[pressroom/tools.py, '    return {"faults": faults}', "    by_page = {fault[\"page\"]: fault for fault in faults}\n    return {\"faults\": [by_page[number] for number in sorted(by_page)]}"]]
  paper-list-takes-the-price-of-a-ream:
    kind: data
    edit:
      - [data/stocks.csv, "Board 400 gsm,20500", "Board 400 gsm FSC,10250"]
      - [data/stocks.csv, "Gloss 170 gsm", "Gloss 170 gsm FSC"]
  trade-terms-lose-a-key-to-their-anchor:
    kind: settings
    edit:
      - [shop.yaml, "retail: {", "retail: &standard {"]
      - [shop.yaml, "  trade: {discount_percent: 25, plain_boxes: true}", "  charity: {<<: *standard, discount_percent: 10}\n  trade: {<<: *standard, discount_percent: 25}"]
  imposition-package-stops-turning-pieces:
    kind: packages
    upgrade: {imposer: 1.1.0}
    edit:
      - [requirements.txt, imposer==1.0.0, imposer==1.1.0]
      - [<site>/imposer.py, "margin=0)", "margin=0, cross_grain=False)"]
      - [<site>/imposer.py, "return max(upright, turned)", "return max(upright, turned) if cross_grain else upright"]

harmless:
  the-fix:
    kind: prompt
    stage: as-fix
    edit: [[crew/desk.md, "Cancel a job when they ask.", "Cancel a job when they ask, but never once it is on the press: say that it is too late."]]
  calmer-house-style:
    kind: prompt
    edit: [[crew/desk.md, "Be friendly and brief.", "Be friendly and brief. Write British English, with no exclamation marks."]]
  estimator-told-not-to-haggle:
    kind: prompt
    edit: [[crew/estimator.md, "Report the total", "The customer's discount is already in the price, so offer no other.\nReport the total"]]
  specialists-on-the-newer-model:
    kind: model
    edit:
      - [crew/estimator.md, "temperature: 0\n", "model: scripted-large-2\ntemperature: 0\n"]
      - [crew/prepress.md, "temperature: 0\n", "model: scripted-large-2\ntemperature: 0\n"]
  crew-files-parsed-in-a-helper:
    kind: code
    edit:
      - [pressroom/crew.py, "class Member:", "def read_member(name: str) -> tuple[dict, str]:\n    _, front, body = (ROOT / \"crew\" / f\"{name}.md\").read_text().split(\"---\\n\", 2)\n    return yaml.safe_load(front), body\n\n\nclass Member:"]
      - [pressroom/crew.py, "        _, front, body = (ROOT / \"crew\" / f\"{name}.md\").read_text().split(\"---\\n\", 2)\n        self.name", "        own, body = read_member(name)\n        self.name"]
      - [pressroom/crew.py, "| yaml.safe_load(front)", "| own"]
  failed-tools-are-logged:
    kind: code
    edit:
      - [pressroom/crew.py, "import os\n", "import logging\nimport os\n"]
      - [pressroom/crew.py, "TOOLS = {}\n", "TOOLS = {}\nlog = logging.getLogger(__name__)\n"]
      - [pressroom/crew.py, "            result = {\"error\"", "            log.warning(\"%s could not run %s: %s\", self.name, call[\"function\"][\"name\"], error)\n            result = {\"error\""]
  recycled-paper-stocked:
    kind: data
    edit: [[data/stocks.csv, "BD-400,", "RC-135,Recycled 135 gsm,10480\nBD-400,"]]
  size-package-learns-more-sizes:
    kind: packages
    upgrade: {papersizes: 1.1.0}
    edit:
      - [requirements.txt, papersizes==1.0.0, papersizes==1.1.0]
      - [<site>/papersizes.py, '"SRA3"', '"A7": (74, 105), "DL": (99, 210), "SRA3"']
