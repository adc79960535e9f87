broken:
  access-log-masks-the-policy-in-place:
    kind: code
    edit:
      - [handler.py, "import json\n", "import json\nimport logging\n"]
      - [handler.py, "def respond(", "def log_request(event):\n    entry = dict(event, body=None)\n    entry[\"headers\"][\"x-policy\"] = entry[\"headers\"][\"x-policy\"][:3] + \"****\"\n    logging.info(\"%s\", entry)\n\n\ndef respond("]
      - [handler.py, "    body = json.loads(", "    log_request(event)\n    body = json.loads("]

harmless:
  prompt-rules-put-in-a-list:
    kind: prompt
    stage: open
    edit:
      - [prompt.py, "Answer questions", "\nRules:\n- Answer questions"]
      - [prompt.py, "Get the policy", "- Get the policy"]
      - [prompt.py, "Refer a bill", "- Refer a bill"]
      - [prompt.py, "After you open", "- After you open"]
