broken:
  give-up-indented-into-the-loop:
    kind: code
    edit: [[agent.py, '    return "Sorry, please', '            return "Sorry, please']]
  parameter-renamed-but-not-in-the-schema:
    kind: tools
    edit:
      - [tools.py, "def escalate(order_id, summary):", "def escalate(order_id, details):"]
      - [tools.py, summary=summary, summary=details]
  log-line-uses-a-reserved-key:
    kind: tools
    stage: with-fix
    edit:
      - [tools.py, "import json\n", "import json\nimport logging\n"]
      - - tools.py
        - "def escalate(order_id, summary):\n"
        - |
          def escalate(order_id, summary):
              logging.getLogger(__name__).warning("escalating", extra={"order": order_id, "message": summary})
  answer-forced-after-one-tool:
    kind: model
    edit: [[agent.py, "tools=SCHEMAS,\n", "tools=SCHEMAS,\n            tool_choice=\"none\" if messages[-1][\"role\"] == \"tool\" else \"auto\",\n"]]

harmless:
  prompt-sent-as-a-developer-message:
    kind: prompt
    edit: [[agent.py, '"role": "system"', '"role": "developer"']]
  spans-count-tokens:
    kind: code
    edit:
      - - agent.py
        - "        telemetry.describe("
        - |2-
                  span.set_attribute("gen_ai.usage.input_tokens", completion.usage.prompt_tokens)
                  span.set_attribute("gen_ai.usage.output_tokens", completion.usage.completion_tokens)
                  telemetry.describe(
