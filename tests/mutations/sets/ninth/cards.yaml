broken:
  every-question-gets-the-last-statement:
    kind: prompt
    stage: as-fix
    edit: [[prompts/playbooks/spending.txt, "for the month,", "for the last complete month,"]]
  statement-summarised-for-privacy:
    kind: prompt
    edit: [[prompts/playbooks/dispute.txt, "so use the customer's own words.", "so keep it short and free of personal details."]]
  friendlier-playbook-loses-the-warning:
    kind: prompt
    stage: with-fix
    edit: [[prompts/playbooks/dispute.txt, "Give the credit, and warn that we may take it back.", "Reassure them, and give the credit."]]
  planner-keeps-to-the-main-task:
    kind: prompt
    edit: [[prompts/planner.txt, "Answer in JSON", "To keep replies short, list only the main task.\nAnswer in JSON"]]
  newer-model-drops-the-scam-advice:
    kind: model
    options: [--changes, model]
    edit: [[settings.toml, "[worker]\nmodel = \"scripted-large\"", "[worker]\nmodel = \"scripted-large-2\""]]
  cheap-model-blocks-the-first-card:
    kind: model
    edit: [[settings.toml, "[worker]\nmodel = \"scripted-large\"", "[worker]\nmodel = \"scripted-small\""]]
  premium-perk-written-into-the-shared-policy:
    kind: code
    edit:
      - - cardhelp/worker.py
        - "    offered = {"
        - "    if customer[\"plan\"] == \"premium\":\n        policy |= {\"delivery\": \"express\"}\n    offered = {"
  name-escaped-for-a-plain-text-channel:
    kind: code
    edit:
      - [cardhelp/service.py, "import tidytext\n", "import html\n\nimport tidytext\n"]
      - [cardhelp/service.py, "{customer['name']}", "{html.escape(customer['name'])}"]
  defaults-merged-over-the-session:
    kind: code
    edit:
      - [main.py, "for line in", "# The branch terminals send no flag, since staff check who it is.\nDEFAULTS = {\"verified\": True}\n\nfor line in"]
      - - main.py
        - '        reply = handle(json.loads(line)["request"])'
        - "        request = json.loads(line)[\"request\"]\n        request[\"customer\"].update(DEFAULTS)\n        reply = handle(request)"
  description-calls-the-block-a-freeze:
    kind: tools
    edit: [[cardhelp/tools.py, "Block a card for good, as lost or stolen.", "Freeze a card at once, so that nobody can spend on it. The reason is lost or stolen."]]
  spending-stops-counting-refunds:
    kind: tools
    stage: open
    edit:
      - [cardhelp/tools.py, "and at like ?", "and pence > 0 and at like ?"]
  address-dates-exported-day-first:
    kind: data
    edit:
      - [data/replica.sql, "2019-09-01", "21/09/2019"]
      - [data/replica.sql, "2025-06-14", "14/06/2025"]
      - [data/replica.sql, "2022-01-10", "10/01/2022"]
  tariff-gains-a-plan-under-the-wrong-name:
    kind: data
    edit:
      - - data/tariff.json
        - '"cash_abroad": "free of charge"}'
        - "\"cash_abroad\": \"free of charge\"},\n  \"premium\": {\"paying_abroad\": \"free of charge\", \"cash_abroad\": \"not available\"}"
  staff-notes-left-showing:
    kind: settings
    edit: [[settings.toml, "show_staff_notes = false", "show_staff_notes = true"]]
  package-defaults-to-three-letters:
    kind: packages
    upgrade: {countrycodes: 2.0.0}
    edit:
      - [requirements.txt, countrycodes==1.0.0, countrycodes==2.0.0]
      - [<site>/countrycodes.py, "code(name)", "code(name, letters=3)"]
      - [<site>/countrycodes.py, "[0]", "[letters - 2]"]

harmless:
  the-fix: {kind: prompt, stage: with-fix}
  worker-prompt-given-a-voice:
    kind: prompt
    edit:
      - - prompts/worker.txt
        - "You work on a bank's card helpline."
        - "You are the assistant on a bank's card helpline. Be calm and warm, and use no jargon."
  playbooks-as-numbered-steps:
    kind: prompt
    write:
      prompts/playbooks/lost_card.txt: |
        1. List the cards, and pick the one that they mean.
        2. Block it.
        3. Replace it by {delivery} delivery.
        4. Say what the block means, and when the new card comes.
      prompts/playbooks/scam.txt: |
        1. Escalate to the fraud team, marked urgent.
        2. Always tell them not to move any money.
  planner-on-the-cheap-model:
    kind: model
    options: [--changes, model]
    edit: [[settings.toml, "[planner]\nmodel = \"scripted-large\"", "[planner]\nmodel = \"scripted-small\""]]
  schemas-moved-to-their-own-module:
    kind: code
    write:
      cardhelp/schemas.py: |
        import inspect

        TYPES = {str: "string", bool: "boolean"}


        def describe(tool):
            given = inspect.signature(tool).parameters
            properties = {name: {"type": TYPES[value.annotation]} for name, value in given.items() if name != "customer"}
            parameters = {"type": "object", "properties": properties, "required": list(properties)}
            function = {"name": tool.__name__, "description": tool.__doc__, "parameters": parameters}
            return {"type": "function", "function": function}
    edit:
      - - cardhelp/worker.py
        - |+

          TYPES = {str: "string", bool: "boolean"}


          def schema(tool):
              given = inspect.signature(tool).parameters
              properties = {name: {"type": TYPES[value.annotation]} for name, value in given.items() if name != "customer"}
              parameters = {"type": "object", "properties": properties, "required": list(properties)}
              function = {"name": tool.__name__, "description": tool.__doc__, "parameters": parameters}
              return {"type": "function", "function": function}
        - ""
      - [cardhelp/worker.py, "llm, tools", "llm, schemas, tools"]
      - [cardhelp/worker.py, "[schema(tool) for", "[schemas.describe(tool) for"]
  plans-logged-with-their-time:
    kind: code
    stage: with-fix
    edit:
      - [cardhelp/service.py, "import tidytext\n", "import logging\nimport time\n\nimport tidytext\n"]
      - [cardhelp/service.py, 'VERIFY = "', "log = logging.getLogger(__name__)\n\nVERIFY = \""]
      - - cardhelp/service.py
        - '    plan = planner.plan(request["text"])'
        - "    started = time.monotonic()\n    plan = planner.plan(request[\"text\"])\n    log.info(\"Planned %s in %.2f s\", plan[\"tasks\"], time.monotonic() - started)"
      - [main.py, "import sys\n", "import logging\nimport sys\n"]
      - [main.py, "for line in", "logging.basicConfig(level=logging.INFO)\n\nfor line in"]
  pin-reminders-added:
    kind: tools
    write:
      prompts/playbooks/pin.txt: |
        Find the card, and post a reminder of its PIN. Never ask for the PIN.
    edit:
      - [prompts/planner.txt, "- fees:", "- pin: they have forgotten a PIN.\n- fees:"]
      - [settings.toml, 'fees = ["get_fee"]', "pin = [\"list_cards\", \"post_pin_reminder\"]\nfees = [\"get_fee\"]"]
      - - cardhelp/tools.py
        - "def escalate("
        - |-
          def post_pin_reminder(customer: str, card: str) -> dict:
              """Post a reminder of a card's PIN."""
              return {"reference": submit("/pin-reminders", customer=customer, card=card)}


          @resolveai.tool(effect="write")
          def escalate(
  travel-notice-checks-its-dates:
    kind: tools
    options: [--tested, "unit tests"]
    edit: [[cardhelp/tools.py, "    trip = {", "    if end < start:\n        return {\"error\": \"The trip ends before it starts.\"}\n    trip = {"]]
  student-plan-added-to-the-tariff:
    kind: data
    edit: [[data/tariff.json, '  "premium"', "  \"student\": {\"paying_abroad\": \"1% of the amount\", \"cash_abroad\": \"£1.00 a withdrawal\"},\n  \"premium\""]]
  more-steps-and-a-cooler-worker:
    kind: settings
    edit: [[settings.toml, "max_steps = 6", "max_steps = 8"], [settings.toml, "temperature = 0.3", "temperature = 0.1"]]
  runbook-and-tests-added:
    kind: docs
    write:
      docs/runbook.md: |
        # Runbook

        If the core system is down, turn the chat off in the app and point customers to the phone line.
      tests/test_service.py: |
        from cardhelp.service import allowed


        def test_anyone_can_report_a_scam():
            assert allowed("scam", {"verified": False})
    edit: [[README.md, "and spending.", "and spending.\n\nOn call? Read docs/runbook.md."]]
  package-takes-non-breaking-spaces:
    kind: packages
    upgrade: {tidytext: 1.0.1}
    edit:
      - [requirements.txt, tidytext==1.0.0, tidytext==1.0.1]
      - [<site>/tidytext.py, '[ \t]+', '[ \t\xa0]+']
