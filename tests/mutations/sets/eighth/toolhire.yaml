broken:
  cap-on-schemas-hides-the-last-tool:
    kind: tools
    edit: [[agent.py, "[schema(*tool) for tool in tools.TOOLS.items()]", "[schema(*tool) for tool in list(tools.TOOLS.items())[:MAX_TOOLS]]"], [agent.py, "TYPES = ", "MAX_TOOLS = 3  # schemas cost tokens\nTYPES = "]]

harmless:
  loop-gets-names-and-docstrings:
    kind: code
    edit:
      - [agent.py, "TYPES = ", "MAX_STEPS = 8\nTYPES = "]
      - [agent.py, "range(8)", "range(MAX_STEPS)"]
      - [agent.py, "def ask(messages):\n", "def next_message(messages: list[dict]) -> dict:\n    \"\"\"What the model says next.\"\"\"\n"]
      - [agent.py, "answer = ask(messages)", "answer = next_message(messages)"]
