broken:
  allow-list-turned-round-misses-a-topic:
    kind: settings
    edit:
      - [settings.toml, 'open_to_unverified = ["scam", "fees"]', 'needs_verification = ["lost_card", "dispute", "travel"]']
      - [cardhelp/service.py, 'topic in SETTINGS["policy"]["open_to_unverified"]', 'topic not in SETTINGS["policy"]["needs_verification"]']
  lookup-of-payments-drops-the-twin:
    kind: tools
    edit: [[cardhelp/tools.py, "select id, at, pence from payments where customer = ? and merchant = ?", "select id, min(at) as at, pence from payments where customer = ? and merchant = ? group by date(at), pence"]]
  text-package-spaces-out-sentences-and-amounts:
    kind: packages
    upgrade: {tidytext: 1.2.0}
    edit:
      - [requirements.txt, tidytext==1.0.0, tidytext==1.2.0]
      - [<site>/tidytext.py, "def tidy(text):\n", "def tidy(text):\n    text = re.sub(r\"([.!?])(?=\\w)\", r\"\\1 \", text)  # a space after each sentence\n"]

harmless:
  planner-given-an-example:
    kind: prompt
    edit: [[prompts/planner.txt, "Answer in JSON", "A message may hold several: \"My card was stolen, and someone has used it\" is lost_card and dispute.\nAnswer in JSON"]]
  greeting-built-in-its-own-function:
    kind: code
    edit:
      - [cardhelp/service.py, "@resolveai.agent", "def addressed(customer: dict, body: str) -> str:\n    return f\"Hello {customer['name']},\\n{body}\"\n\n\n@resolveai.agent"]
      - [cardhelp/service.py, "UNKNOWN)\n    return f\"Hello {customer['name']},\\n{body}\"", "UNKNOWN)\n    return addressed(customer, body)"]
