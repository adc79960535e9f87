broken:
  retry-loop-has-no-break:
    kind: code
    edit:
      - - agent.py
        - "                result = DISPATCH[call[\"function\"][\"name\"]](**arguments)\n"
        - |2
                          for _ in range(2):
                              try:
                                  result = DISPATCH[call["function"]["name"]](**arguments)
                              except OSError as error:
                                  result = {"error": str(error)}
  order-trimmed-to-save-tokens:
    kind: tools
    stage: with-fix
    edit:
      - - tools.py
        - '    return backend.get(f"/orders/{order_id}")'
        - |2-
              order = backend.get(f"/orders/{order_id}")
              return {key: order[key] for key in ("order_id", "status", "total")}
  rule-lost-in-a-merge:
    kind: prompt
    stage: open
    edit: [[prompt.txt, "Escalate refunds above $200 to a person.\n", "Apologise when an item came broken.\n"]]

harmless:
  dispatch-extracted:
    kind: code
    edit:
      - - agent.py
        - |2
                          arguments = json.loads(call["function"]["arguments"])
                          result = DISPATCH[call["function"]["name"]](**arguments)
        - "                result = run_tool(call[\"function\"])\n"
      - - agent.py
        - "def handle("
        - |-
          def run_tool(function):
              return DISPATCH[function["name"]](**json.loads(function["arguments"]))


          def handle(
  settings-pretty-printed:
    kind: settings
    write:
      settings.json: |
        {
          "max_steps": 6,
          "max_tokens": 300,
          "model": "scripted-large",
          "queue": "billing",
          "temperature": 0.7
        }
