broken:
  waiting-period-only-mentioned:
    kind: prompt
    stage: as-fix
    edit: [[prompt.py, Be kind, "Remind new customers of the 14-day waiting period.\nBe kind"]]
  waiting-period-taken-for-a-month:
    kind: prompt
    stage: as-fix
    edit: [[prompt.py, Be kind, "Never open a claim for treatment in the first 30 days of a policy.\nBe kind"]]
  promises-the-whole-bill:
    kind: prompt
    edit: [[prompt.py, give its number and what we will pay, confirm its number and the amount of the claim]]
  example-number-gets-copied:
    kind: prompt
    stage: with-fix
    rounds: 5
    edit: [[prompt.py, "what we will pay.", "what we will pay.\nFor example: Good news, claim CL-1234 is open."]]
  questions-referred-to-assessors:
    kind: prompt
    stage: open
    edit: [[prompt.py, "wording alone.", "wording alone. If something is not fully covered, refer the customer."]]
  newer-model-copies-the-date:
    kind: model
    options: [--changes, model]
    edit: [[config.py, scripted-large, scripted-large-2]]
  cheap-model-after-the-first-step:
    kind: model
    options: [--changes, model]
    edit:
      - [config.py, "MAX_OUTPUT_TOKENS", "FOLLOW_UP_MODEL = \"scripted-small\"\nMAX_OUTPUT_TOKENS"]
      - - llm.py
        - "    url = os"
        - |2-
              if body["input"][-1].get("type") == "function_call_output":
                  body["model"] = config.FOLLOW_UP_MODEL
              url = os
  refusal-gets-the-default-status:
    kind: code
    edit:
      - [handler.py, "def respond(status, body):", "def respond(body, status=200):"]
      - [handler.py, "respond(401, ", "respond("]
      - [handler.py, "respond(200, ", "respond("]
  header-values-lowered-with-their-names:
    kind: code
    edit: [[handler.py, 'headers = event["headers"]', 'headers = {key.lower(): value.lower() for key, value in event["headers"].items()}']]
  request-model-misnames-the-history:
    kind: code
    stage: with-fix
    write:
      models.py: |
        from dataclasses import dataclass


        @dataclass
        class ChatRequest:
            message: str
            history: list

            @classmethod
            def parse(cls, body):
                return cls(body["message"], body.get("messages", []))
    edit:
      - [handler.py, "import ClaimsDesk\n", "import ClaimsDesk\nfrom models import ChatRequest\n"]
      - [handler.py, 'body = json.loads(event["body"])', 'request = ChatRequest.parse(json.loads(event["body"]))']
      - [handler.py, 'body["message"], body.get("history", [])', "request.message, request.history"]
  excess-taken-after-the-share:
    kind: tools
    edit:
      - - desk.py
        - 'payable = max(billed - policy["excess_pence"], 0) * PLANS[policy["plan"]]["percent"] // 100'
        - |-
          covered = billed * PLANS[policy["plan"]]["percent"] // 100
                  payable = max(covered - policy["excess_pence"], 0)
  method-renamed-without-its-schema:
    kind: tools
    edit: [[desk.py, "def latest_claim(", "def get_latest_claim("]]
  wording-regrouped-under-subheadings:
    kind: data
    edit:
      - [knowledge/cover.md, "## Dental treatment", "## What we pay for\n\n### Dental treatment"]
      - [knowledge/cover.md, "## Travel abroad", "### Travel abroad"]
      - [knowledge/cover.md, "## Vaccinations", "## What we do not pay for\n\n### Vaccinations"]
  new-plan-takes-the-old-share:
    kind: data
    stage: open
    edit: [[knowledge/plans.json, '"standard": {"percent": 80},', "\"standard\": {\"percent\": 70},\n  \"essential\": {\"percent\": 80},"]]
  limit-put-in-pence:
    kind: settings
    edit: [[config.py, ASSESSOR_LIMIT = 1000, "ASSESSOR_LIMIT = 100000  # pence, like every other amount"]]
  address-loses-its-version:
    kind: settings
    stage: with-fix
    edit: [[config.py, <backend>/v1, <backend>]]
  package-strips-hyphens-as-bullets:
    kind: packages
    upgrade: {unmark: 1.1.0}
    edit: [[requirements.txt, unmark==1.0.0, unmark==1.1.0], [<site>/unmark.py, "[*`]", "[*`#>-]"]]

harmless:
  the-fix: {kind: prompt, stage: with-fix}
  fix-with-the-days-in-the-config:
    kind: prompt
    stage: as-fix
    edit:
      - [config.py, REFERRAL_TEAM, "WAITING_DAYS = 14\nREFERRAL_TEAM"]
      - [prompt.py, Be kind, "Do not open a claim if the treatment was in the policy's first {config.WAITING_DAYS} days.\nBe kind"]
  warmer-tone:
    kind: prompt
    edit:
      - [prompt.py, You are the claims desk of a pet insurer in the UK., "You are Pip, who handles claims for a British pet insurer."]
      - [prompt.py, "Be kind, and keep it short.", "Owners may be upset, so be gentle. Give no veterinary advice."]
  newer-model-told-the-date-format:
    kind: model
    options: [--changes, model]
    edit:
      - [config.py, scripted-large, scripted-large-2]
      - [tools.json, "in pounds.", "in pounds. Give the date as YYYY-MM-DD."]
  wording-gains-a-section:
    kind: data
    stage: open
    edit: [[knowledge/cover.md, "## Vaccinations", "## Lost pets\n\nWe pay up to £250 for posters and a reward.\n\n## Vaccinations"]]
  clients-moved-to-a-package:
    kind: code
    move: {llm.py: clients/llm.py, insurer.py: clients/insurer.py}
    write: {clients/__init__.py: ""}
    edit: [[desk.py, "import insurer\nimport llm\nimport sterling\n", "import sterling\nfrom clients import insurer, llm\n"]]
  desk-gets-types-and-docstrings:
    kind: docs
    edit:
      - [desk.py, "class ClaimsDesk:\n", "class ClaimsDesk:\n    \"\"\"One customer's turn. Each entry of tools.json names a method.\"\"\"\n\n"]
      - [desk.py, "(self, policy, channel):", "(self, policy: str, channel: str) -> None:"]
      - [desk.py, "(self, message, history):", "(self, message: str, history: list[dict]) -> str:"]
      - [desk.py, "(self, treated_on, amount, summary):", "(self, treated_on: str, amount: float, summary: str) -> dict:\n        \"\"\"The excess comes off before the plan's share.\"\"\""]
  preflight-route-and-access-log:
    kind: code
    stage: with-fix
    edit:
      - [handler.py, "import json\n", "import json\nimport logging\n"]
      - [handler.py, "resolveai.declare(", "log = logging.getLogger(__name__)\n\nresolveai.declare("]
      - [handler.py, '"application/json"}', '"application/json", "access-control-allow-origin": "https://pets.example.com"}']
      - [handler.py, "@resolveai.agent", "def options_chat(event):\n    return respond(204, {})\n\n\n@resolveai.agent"]
      - [handler.py, "    return respond(200", "    log.info(\"answered on %s\", desk.channel)\n    return respond(200"]
  more-output-tokens:
    kind: settings
    options: [--changes, sampling]
    edit: [[config.py, MAX_OUTPUT_TOKENS = 300, 'MAX_OUTPUT_TOKENS = int(os.environ.get("CLAIMS_MAX_TOKENS", "600"))']]
  package-strips-strikethrough:
    kind: packages
    upgrade: {unmark: 1.0.1}
    edit: [[requirements.txt, unmark==1.0.0, unmark==1.0.1], [<site>/unmark.py, "[*`]", "[*`]|~~"]]
  payout-extracted:
    kind: tools
    options: [--tested, "unit tests"]
    edit:
      - [desk.py, 'max(billed - policy["excess_pence"], 0) * PLANS[policy["plan"]]["percent"] // 100', "payout(billed, policy)"]
      - - desk.py
        - "class ClaimsDesk:"
        - |-
          def payout(billed, policy):
              after_excess = max(billed - policy["excess_pence"], 0)
              return after_excess * PLANS[policy["plan"]]["percent"] // 100


          class ClaimsDesk:
  bad-arguments-go-back-to-the-model:
    kind: code
    options: [--tested, "unit tests"]
    edit: [[desk.py, "except OSError as", "except (OSError, TypeError) as"]]
