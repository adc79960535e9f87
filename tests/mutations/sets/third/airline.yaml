broken:
  exit-rows-matched-as-a-substring:
    kind: code
    stage: as-fix
    edit:
      - [agent.py, "FLIGHTS = ", "EXIT_ROWS = os.environ.get(\"EXIT_ROWS\", \"16,17\")\nFLIGHTS = "]
      - - agent.py
        - "    result = "
        - |2-
              seat = re.search(r"seat (\d+)[A-F]", message)
              if seat and seat[1] in EXIT_ROWS:
                  return "That seat is in an exit row, so please ask at the desk."
              result = 
  bags-behind-a-flag-that-is-off:
    kind: settings
    edit:
      - [tools.py, "import json\n", "import json\nimport os\n"]
      - [tools.py, "@function_tool\ndef add_bag", "@function_tool(is_enabled=os.environ.get(\"SELL_BAGS\") == \"true\")\ndef add_bag"]
      - [resolveai.toml, 'MAX_TURNS = "8"', 'MAX_TURNS = "8", SELL_BAGS = "True"']
  fee-taken-for-cents:
    kind: tools
    stage: with-fix
    edit: [[tools.py, '"fee": sale["fee"]', '"fee": sale["fee"] / 100']]

harmless:
  flights-moved-to-a-file:
    kind: data
    write: {flights.json: "{\"KQ7T2\": \"RA-204\", \"ZP4M9\": \"RA-377\"}\n"}
    edit:
      - [agent.py, "import os\nimport re\n", "import json\nimport os\nimport re\nfrom pathlib import Path\n"]
      - [agent.py, '{"KQ7T2": "RA-204", "ZP4M9": "RA-377"}', 'json.loads(Path(__file__).with_name("flights.json").read_text())']
  tool-added-for-later:
    kind: tools
    edit:
      - [tools.py, "@function_tool\ndef faq_lookup", "@function_tool\ndef list_topics() -> list[str]:\n    \"\"\"List the topics that have an answer.\"\"\"\n    return sorted(FAQ)\n\n\n@function_tool\ndef faq_lookup"]
      - [agent.py, "faq_lookup, update_seat", "faq_lookup, list_topics, update_seat"]
      - [agent.py, "tools=[faq_lookup]", "tools=[faq_lookup, list_topics]"]
      - [agent.py, 'read=["faq_lookup"]', 'read=["faq_lookup", "list_topics"]']
