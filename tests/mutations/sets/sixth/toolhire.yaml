broken:
  sold-out-tools-hidden-from-the-lookup:
    kind: tools
    stage: as-fix
    edit: [[tools.py, "branch = 'north'", "branch = 'north' and units > 0"]]
  repeat-guard-outlives-the-turn:
    kind: code
    edit:
      - [agent.py, "TYPES = ", "CALLED = set()  # stops a model that keeps calling the same tool\nTYPES = "]
      - - agent.py
        - "            result = tools"
        - |2-
                      key = (call["function"]["name"], call["function"]["arguments"])
                      if key in CALLED:
                          return "Sorry, please try again later."
                      CALLED.add(key)
                      result = tools

harmless:
  schemas-list-required-arguments:
    kind: tools
    edit:
      - - agent.py
        - '    parameters = {"type": "object", "properties": properties}'
        - |2-
              required = [key for key, value in inspect.signature(tool).parameters.items() if value.default is value.empty]
              parameters = {"type": "object", "properties": properties, "required": required}
