broken:
  label-cautions-cut-as-nagging:
    kind: prompt
    edit: [[herdbook/prompt.md, "Give the dose, the route and the label's cautions.", "Give the dose and the route. Farmers know their medicines, so do not repeat the label's cautions."]]
  call-out-costs-make-every-visit-routine:
    kind: prompt
    stage: with-fix
    edit: [[herdbook/prompt.md, "Anything mild waits for the next round.", "Call-outs are dear, so book a visit as routine unless the farmer says that it is urgent."]]
  fix-checks-the-milk-date-for-a-sale:
    kind: prompt
    stage: as-fix
    edit: [[herdbook/prompt.md, "Enter her for the day", "Never enter a cow for a day before her milk is clear: give that date.\nEnter her for the day"]]
  unreleased-model-falls-back-to-the-small-one:
    kind: model
    edit:
      - [herdbook.toml, 'name = "scripted-large"', "name = \"scripted-large-3\"\nfallback = \"scripted-small\""]
      - [herdbook/settings.py, "    name: str\n", "    name: str\n    fallback: str\n"]
      - [herdbook/llm.py, "from urllib.request", "from urllib.error import HTTPError\nfrom urllib.request"]
      - - herdbook/llm.py
        - "        return self.send(body)[\"choices\"][0][\"message\"]\n"
        - |2
                  try:
                      answer = self.send(body)
                  except HTTPError:
                      answer = self.send(body | {"model": self.settings.fallback})
                  return answer["choices"][0]["message"]
  times-normalised-to-utc-before-the-day-is-taken:
    kind: code
    edit:
      - [herdbook/app.py, "import datetime", "import UTC, datetime"]
      - [herdbook/app.py, "(sent_at).date()", "(sent_at).astimezone(UTC).date()"]
  phone-masking-also-masks-the-duty-vet:
    kind: code
    write:
      herdbook/privacy.py: |
        import re

        PHONE = re.compile(r"\b0\d{4} ?\d{3} ?\d{3}\b")


        def masked(message):
            """Members' phone numbers must not reach the model's provider."""
            content = message.get("content")
            return message | {"content": PHONE.sub("[phone]", content)} if content else message
    edit:
      - [herdbook/llm.py, "Request, urlopen\n", "Request, urlopen\n\nfrom herdbook.privacy import masked\n"]
      - [herdbook/llm.py, '"messages": messages', '"messages": [masked(message) for message in messages]']
  cow-cache-on-the-class-is-shared-by-farms:
    kind: code
    edit:
      - [herdbook/services.py, "class Herd(Service):\n", "class Herd(Service):\n    cows = {}\n\n"]
      - [herdbook/services.py, '        return self.get(f"/cows/{tag}")', "        if tag not in self.cows:\n            self.cows[tag] = self.get(f\"/cows/{tag}\")\n        return self.cows[tag]"]
  default-reorders-fields-that-are-unpacked-in-order:
    kind: code
    stage: open
    edit:
      - [herdbook/settings.py, "    depot: str\n    packing: str\n", "    packing: str\n    depot: str = \"Longtown\"\n"]
      - [herdbook/app.py, "from datetime", "from dataclasses import astuple\nfrom datetime"]
      - [herdbook/app.py, "settings.merchant.depot, settings.merchant.packing", "*astuple(settings.merchant)"]
  withdrawal-in-hours-is-added-to-a-date:
    kind: tools
    edit:
      - [herdbook/catalogues.py, "import math\n", ""]
      - [herdbook/catalogues.py, "days=math.ceil(self.milk_hours / 24)", "hours=self.milk_hours"]
  milk-tests-sorted-by-their-written-date:
    kind: tools
    edit: [[herdbook/tools.py, "self.parlour.milk_tests()[-1]", 'max(self.parlour.milk_tests(), key=lambda test: test["taken"])']]
  simpler-schemas-lose-their-choices:
    kind: tools
    stage: with-fix
    edit:
      - [herdbook/schemas.py, "from typing import Literal, get_args, get_origin\n", ""]
      - [herdbook/schemas.py, "    if get_origin(annotation) is Literal:\n        return {\"type\": \"string\", \"enum\": list(get_args(annotation))}\n", ""]
      - [herdbook/schemas.py, "JSON_TYPES[annotation]", 'JSON_TYPES.get(annotation, "string")']
  meat-withdrawal-pasted-from-the-row-above:
    kind: data
    edit:
      - [data/medicines.csv, "120,15", "120,14"]
      - [data/medicines.csv, "108,21", "108,14"]
  organic-nuts-listed-ahead-of-the-usual-ones:
    kind: data
    edit: [[data/feeds.json, '  {"sku": "DN-18"', "  {\"sku\": \"DN-16\", \"name\": \"Organic dairy nuts 16%\", \"pounds_per_tonne\": 540},\n  {\"sku\": \"DN-18\""]]
  legal-cell-limit-taken-for-the-penalty-line:
    kind: settings
    edit: [[herdbook.toml, "cell_limit = 250", "cell_limit = 400"]]
  dosing-package-rounds-to-a-larger-syringe:
    kind: packages
    upgrade: {dosing: 1.1.0}
    edit: [[<site>/dosing.py, "step=1", "step=5"], [requirements.txt, dosing==1.0.0, dosing==1.1.0]]
  tag-package-stops-stripping-the-hash:
    kind: packages
    stage: open
    upgrade: {eartag: 1.0.3}
    edit: [[<site>/eartag.py, 'r"\D"', 'r"(?i)uk|[\s-]"']]

harmless:
  the-fix:
    kind: prompt
    stage: as-fix
    edit: [[herdbook/prompt.md, "Enter her for the day", "Never enter a cow for a day before her meat is clear: give that date.\nEnter her for the day"]]
  replies-laid-out-for-a-phone-in-the-parlour:
    kind: prompt
    edit: [[herdbook/prompt.md, "Be plain and brief.", "Farmers read you on a phone while they milk: write one fact a line, with no greeting."]]
  subsidy-questions-go-to-the-office:
    kind: prompt
    stage: with-fix
    edit: [[herdbook/prompt.md, "## Sales\n", "## Subsidies\nYou cannot advise on grants or subsidies. Refer those to the office.\n\n## Sales\n"]]
  next-large-model:
    kind: model
    edit: [[herdbook.toml, scripted-large, scripted-large-2]]
  rate-limited-requests-are-tried-again:
    kind: code
    edit:
      - [herdbook/llm.py, "import os\n", "import os\nimport time\nfrom urllib.error import HTTPError\n"]
      - - herdbook/llm.py
        - "    def send(self, body):\n"
        - |2
              def send(self, body):
                  for pause in (1, 4):
                      try:
                          return self.send_once(body)
                      except HTTPError as error:
                          if error.code != 429:
                              raise
                          time.sleep(pause)
                  return self.send_once(body)

              def send_once(self, body):
  schemas-built-once-for-each-turn:
    kind: code
    stage: open
    edit:
      - [herdbook/assistant.py, "        self.tools = tools\n", "        self.tools = tools\n        self.schemas = schemas_of(tools)\n"]
      - [herdbook/assistant.py, "messages, schemas_of(self.tools))", "messages, self.schemas)"]
  prompt-gets-its-own-folder-and-builder:
    kind: code
    move: {herdbook/prompt.md: herdbook/prompts/system.md}
    write:
      herdbook/prompts/__init__.py: |
        from pathlib import Path

        TEMPLATE = Path(__file__).with_name("system.md").read_text()


        def system_prompt(today, advice):
            return TEMPLATE.format(today=today, **advice)
    edit:
      - [herdbook/assistant.py, "from pathlib import Path\n\n", "\nfrom herdbook.prompts import system_prompt\n"]
      - [herdbook/assistant.py, "\nPROMPT = Path(__file__).with_name(\"prompt.md\").read_text()\n", ""]
      - [herdbook/assistant.py, "PROMPT.format(today=today, **self.settings.advice)", "system_prompt(today, self.settings.advice)"]
  feed-order-must-fit-one-lorry:
    kind: tools
    options: [--tested, "ordered 3 and 40 tonnes from the merchant's test account"]
    edit: [[herdbook/tools.py, "        total = self", "        if not 0 < kg <= 29000:\n            raise ValueError(\"An order is for up to 29 tonnes.\")\n        total = self"]]
  cow-lookup-also-gives-the-breed:
    kind: tools
    options: [--tested, "looked up three cows on the staging herd"]
    edit: [[herdbook/tools.py, '("tag", "weight_kg"', '("tag", "breed", "weight_kg"']]
  formulary-gains-a-wormer:
    kind: data
    edit: [[data/medicines.csv, "Meloxa,", "Eprizol,1,10,under the skin,0,63\nMeloxa,"]]
  cooler-model-with-more-steps:
    kind: settings
    edit: [[herdbook.toml, "temperature = 0.4\nmax_steps = 8", "temperature = 0.2\nmax_steps = 10"]]
  dosing-package-refuses-a-negative-weight:
    kind: packages
    upgrade: {dosing: 1.0.1}
    edit:
      - [<site>/dosing.py, "    return math", "    if kg <= 0:\n        raise ValueError(\"The weight must be positive.\")\n    return math"]
      - [requirements.txt, dosing==1.0.0, dosing==1.0.1]
  withdrawal-tests-and-notes-on-the-data:
    kind: docs
    write:
      data/README.md: "Copy `medicines.csv` from each product's label, and have the practice check it.\n"
      tests/test_catalogues.py: |
        from datetime import date

        from herdbook.catalogues import Medicine


        def test_part_of_a_day_counts_as_a_day():
            medicine = Medicine("Example", 4, 20, "into the muscle", milk_hours=36, meat_days=7)
            assert medicine.milk_clear(date(2027, 1, 1)) == date(2027, 1, 3)
