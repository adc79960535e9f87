broken:
  gap-rule-stops-good-readings:
    kind: prompt
    stage: as-fix
    edit: [[helpdesk/prompt.md, Keep it short., "Query any reading more than 300 units from the last.\nKeep it short."]]
  fix-compares-the-wrong-field:
    kind: tools
    stage: as-fix
    edit:
      - - helpdesk/tools.py
        - "        made = billing.create(\"readings\""
        - |2-
                  if value < billing.account(runtime.context.account).get("previous_reading", 0):
                      return {"error": "That is below the last reading."}
                  made = billing.create("readings"
  setting-renamed-but-not-in-the-prompt:
    kind: settings
    edit: [[config.toml, max_months, longest_months]]
  notice-key-made-plural: {kind: settings, edit: [[config.toml, 'plan = "You', 'plans = "You']]}
  emergency-number-mistyped: {kind: data, edit: [[config.toml, 157 0999, 175 0999]]}
  emergency-phrases-widened:
    kind: settings
    stage: with-fix
    edit: [[config.toml, '"carbon monoxide"]', '"carbon monoxide", "leak", "gas"]']]
  local-overrides-committed:
    kind: settings
    write: {config.local.toml: "[plans]\npayment_day = 28\n"}
  guardrail-compiled-without-ignorecase:
    kind: code
    stage: open
    edit:
      - [helpdesk/safety.py, "class Emergency", "import re\n\n\nclass Emergency"]
      - [helpdesk/safety.py, self.phrases = phrases, 'self.pattern = re.compile("|".join(map(re.escape, phrases)))']
      - [helpdesk/safety.py, any(phrase in message.lower() for phrase in self.phrases), bool(self.pattern.search(message))]
  history-keeps-the-oldest:
    kind: code
    edit: [[helpdesk/assistant.py, 'history[-self.config["chat"]["history"] :]', 'history[: self.config["chat"]["history"]]']]
  account-cached-on-the-client:
    kind: tools
    edit:
      - [helpdesk/billing.py, "timeout=timeout)\n", "timeout=timeout)\n        self._account = None\n"]
      - - helpdesk/billing.py
        - '        return self.http.get(f"/accounts/{number}").raise_for_status().json()'
        - |2-
                  if self._account is None:
                      self._account = self.http.get(f"/accounts/{number}").raise_for_status().json()
                  return self._account
  writes-retried-until-201:
    kind: tools
    edit:
      - - helpdesk/billing.py
        - '        return self.http.post(f"/{resource}", json=fields).raise_for_status().json()'
        - |2-
                  for _ in range(3):
                      response = self.http.post(f"/{resource}", json=fields)
                      if response.status_code == 201:
                          break
                  return response.raise_for_status().json()
  fallback-hides-a-mistyped-model:
    kind: model
    options: [--changes, model]
    edit:
      - [config.toml, scripted-large, scripted-large-v2]
      - [helpdesk/assistant.py, import ModelCallLimitMiddleware, "import ModelCallLimitMiddleware, ModelFallbackMiddleware"]
      - [helpdesk/assistant.py, "middleware = [", 'middleware = [ModelFallbackMiddleware(chat_model("scripted-small", 0.3)), ']
  scrubber-takes-dates-for-phone-numbers:
    kind: code
    edit:
      - [helpdesk/text.py, "import numerals\n", "import re\n\nimport numerals\n\nPHONE = re.compile(r\"\\d[\\d -]{8,}\\d\")\n"]
      - [helpdesk/text.py, "    notice = ", "    answer.text = PHONE.sub(\"[phone]\", answer.text)\n    notice = "]
  package-reads-commas-as-decimals:
    kind: packages
    upgrade: {numerals: 2.0.0}
    edit: [[requirements.txt, numerals==1.0.0, numerals==2.0.0], [<site>/numerals.py, '"", text', '".", text']]
  package-takes-pounds-for-pence:
    kind: packages
    stage: with-fix
    upgrade: {numerals: 1.2.0}
    edit:
      - [requirements.txt, numerals==1.0.0, numerals==1.2.0]
      - [<site>/numerals.py, pounds(pence), pounds(amount)]
      - [<site>/numerals.py, pence / 100, amount]

harmless:
  the-fix: {kind: prompt, stage: with-fix}
  fix-in-middleware:
    kind: code
    stage: as-fix
    write:
      helpdesk/readings.py: |
        import json

        from langchain.agents.middleware import wrap_tool_call
        from langchain.messages import ToolMessage


        @wrap_tool_call
        def refuse_low_readings(request, handler):
            call = request.tool_call
            if call["name"] == "submit_reading":
                reads = [m for m in request.state["messages"] if m.type == "tool" and m.name == "get_account"]
                if reads and call["args"]["value"] < json.loads(reads[-1].content)["last_reading"]:
                    return ToolMessage(json.dumps({"error": "That is below the last reading."}), tool_call_id=call["id"])
            return handler(request)
    edit:
      - [helpdesk/assistant.py, "from helpdesk.safety", "from helpdesk.readings import refuse_low_readings\nfrom helpdesk.safety"]
      - [helpdesk/assistant.py, "middleware = [", "middleware = [refuse_low_readings, "]
  prompt-gets-headings:
    kind: prompt
    edit:
      - [helpdesk/prompt.md, You help, "# Role\n\nYou help"]
      - [helpdesk/prompt.md, Read the account, "\n# Rules\n\nRead the account"]
  class-renamed:
    kind: code
    edit:
      - [helpdesk/assistant.py, "class Assistant:", "class Helpdesk:"]
      - [helpdesk/app.py, import Assistant, import Helpdesk]
      - [helpdesk/app.py, Assistant(config, Helpdesk(config]
  answer-moved-to-its-own-module:
    kind: code
    write:
      helpdesk/schemas.py: |
        from typing import Literal

        from pydantic import BaseModel


        class Answer(BaseModel):
            """The reply to the customer."""

            topic: Literal["bill", "meter", "plan", "other"]
            text: str
    edit:
      - [helpdesk/assistant.py, "from typing import Literal\n", ""]
      - [helpdesk/assistant.py, "from pydantic import BaseModel\n", ""]
      - [helpdesk/assistant.py, "from helpdesk.tools", "from helpdesk.schemas import Answer\nfrom helpdesk.tools"]
      - - helpdesk/assistant.py
        - |
          class Answer(BaseModel):
              """The reply to the customer."""

              topic: Literal["bill", "meter", "plan", "other"]
              text: str


          def chat_model(name, temperature):
        - "def chat_model(name, temperature):\n"
  client-gains-an-unused-method:
    kind: tools
    edit:
      - - helpdesk/billing.py
        - "    def create("
        - |2-
              def tariffs(self):
                  return self.http.get("/tariffs").raise_for_status().json()

              def create(
  billing-timeout-raised: {kind: settings, edit: [[config.toml, timeout = 10, timeout = 20]]}
  emergency-phrase-added: {kind: data, edit: [[config.toml, '"carbon monoxide"]', '"carbon monoxide", "gas leak"]']]}
  turns-timed-in-the-log:
    kind: code
    edit:
      - [helpdesk/app.py, "from helpdesk import config", "import logging\nimport time\n\nfrom helpdesk import config"]
      - - helpdesk/app.py
        - "    return assistant.reply(account, message, history)"
        - |2-
              started = time.monotonic()
              try:
                  return assistant.reply(account, message, history)
              finally:
                  logging.getLogger(__name__).info("turn took %.2f s", time.monotonic() - started)
  package-gains-a-function:
    kind: packages
    upgrade: {numerals: 1.1.0}
    edit:
      - [requirements.txt, numerals==1.0.0, numerals==1.1.0]
      - [<site>/numerals.py, "def pounds", "def percent(share):\n    return f\"{share:.0%}\"\n\n\ndef pounds"]
