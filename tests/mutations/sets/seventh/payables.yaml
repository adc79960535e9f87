broken:
  every-invoice-waits-for-the-warehouse:
    kind: prompt
    stage: as-fix
    edit: [[payables/prompts/decide.txt, "Pay any other invoice.", "Otherwise always wait until the warehouse confirms delivery."]]
  legal-forbids-promising-dates:
    kind: prompt
    edit: [[payables/prompts/reply.txt, "Quote our reference and any date.", "Quote our reference. Never promise a date of payment."]]
  house-style-drops-the-language:
    kind: prompt
    stage: with-fix
    edit: [[payables/prompts/reply.txt, "a short reply to {name}, in {language},", "a short, courteous reply to {name}, in plain words and"]]
  date-hint-for-american-suppliers:
    kind: prompt
    stage: open
    edit: [[payables/prompts/extract.txt, "as YYYY-MM-DD.", "as YYYY-MM-DD. Read an ambiguous date month first."]]
  json-example-in-a-format-string:
    kind: prompt
    edit: [[payables/prompts/decide.txt, "Pay any other invoice.", "Pay any other invoice.\nExample: {\"action\": \"pay\"}"]]
  cheap-model-extracts-the-net-amount:
    kind: model
    options: [--changes, model]
    edit: [[payables/config.py, '"extract": "scripted-large"', '"extract": "scripted-small"']]
  newer-model-capitalises-the-action:
    kind: model
    options: [--changes, model]
    edit: [[payables/config.py, '"decide": "scripted-large"', '"decide": "scripted-large-2"']]
  fix-holds-and-then-falls-through:
    kind: code
    stage: as-fix
    edit:
      - - payables/workflow.py
        - "    facts = matching"
        - "    if not order[\"received\"]:\n        erp.hold_invoice(supplier[\"id\"], fields[\"invoice\"], \"delivery\", order[\"buyer\"])\n    facts = matching"
  holds-go-to-the-requester:
    kind: code
    stage: with-fix
    edit: [[payables/workflow.py, 'order["buyer"])', 'order.get("requester") or order["buyer"])']]
  address-parser-keeps-the-capitals:
    kind: code
    edit:
      - [payables/workflow.py, "import json\n", "import json\nfrom email.utils import parseaddr\n"]
      - [payables/workflow.py, 'sender.split("@")[1].lower()', 'parseaddr(sender)[1].rpartition("@")[2]']
  variance-becomes-a-fraction:
    kind: code
    edit:
      - [payables/matching.py, '(cents - order["cents"]) / order["cents"] * 100', 'cents / order["cents"] - 1']
      - [payables/matching.py, "round(over, 1)", "round(over, 3)"]
  empty-fields-dropped-with-the-false-ones:
    kind: code
    edit: [[payables/workflow.py, "facts = matching.compare(cents, order)", "facts = {key: value for key, value in matching.compare(cents, order).items() if value or key == \"percent_over\"}"]]
  status-takes-the-first-event:
    kind: tools
    edit: [[payables/erp.py, 'return call(f"/invoices/{supplier}/{invoice}")["events"][-1]', 'return next(iter(call(f"/invoices/{supplier}/{invoice}")["events"]), {})']]
  tolerance-given-as-a-ratio:
    kind: settings
    edit: [[payables/config.py, '"2"', '"0.03"']]
  package-keeps-quotes-by-default:
    kind: packages
    upgrade: {mailtrim: 2.0.0}
    edit:
      - [requirements.txt, mailtrim==1.0.0, mailtrim==2.0.0]
      - [<site>/mailtrim.py, "trim(body)", "trim(body, quotes=True)"]
      - [<site>/mailtrim.py, "if not line", "if quotes or not line"]

harmless:
  the-fix: {kind: prompt, stage: with-fix}
  fix-before-the-model-is-asked:
    kind: code
    stage: as-fix
    edit:
      - - payables/workflow.py
        - "    facts = matching"
        - "    if not order[\"received\"]:\n        return {\"waiting_for\": \"delivery\"}\n    facts = matching"
  extraction-prompt-as-a-list:
    kind: prompt
    write:
      payables/prompts/extract.txt: |
        You work in accounts payable. Extract these fields from the e-mail, and answer with JSON alone.
        - kind: "invoice" or "question"
        - invoice: the supplier's number for it
        - order: our PO number
        - issued: the invoice's date, as YYYY-MM-DD
        - total: the amount payable with tax, exactly as written
  cheap-model-drafts-the-reply:
    kind: model
    options: [--changes, model]
    edit: [[payables/config.py, '"reply": "scripted-large"', '"reply": "scripted-small"']]
  matching-renamed-and-typed:
    kind: code
    move: {payables/matching.py: payables/three_way.py}
    edit:
      - [payables/three_way.py, "compare(cents, order):", "compare(cents: int, order: dict) -> dict:"]
      - [payables/workflow.py, "llm, matching", "llm, three_way"]
      - [payables/workflow.py, matching.compare, three_way.compare]
      - [payables/workflow.py, matching.due_date, three_way.due_date]
  json-helper-extracted-and-decisions-logged:
    kind: code
    stage: with-fix
    edit:
      - [payables/llm.py, "def ask(", "def ask_json(step, content, **fields):\n    return json.loads(ask(step, content, **fields))\n\n\ndef ask("]
      - [payables/workflow.py, "import json\n", "import json\nimport logging\n"]
      - [payables/workflow.py, 'json.loads(llm.ask("extract", text))', 'llm.ask_json("extract", text)']
      - [payables/workflow.py, 'json.loads(llm.ask("decide"', 'llm.ask_json("decide"']
      - [payables/workflow.py, "PERCENT))\n", "PERCENT)\n    logging.getLogger(__name__).info(\"%s: %s\", fields[\"invoice\"], decision)\n"]
  order-trimmed-to-what-is-used:
    kind: tools
    edit: [[payables/erp.py, '    return call(f"/orders/{order}")', "    found = call(f\"/orders/{order}\")\n    return {key: found[key] for key in (\"order\", \"cents\", \"received\", \"buyer\")}"]]
  payment-refuses-a-negative-amount:
    kind: tools
    options: [--tested, "unit tests"]
    edit: [[payables/erp.py, '    made = call("/payments"', "    if cents <= 0:\n        raise ValueError(\"A credit note is not a payment.\")\n    made = call(\"/payments\""]]
  tolerance-and-mail-limit-raised:
    kind: settings
    stage: open
    edit: [[payables/config.py, '"2"', '"2.5"'], [payables/config.py, "4000", "8000"]]
  package-takes-currency-signs:
    kind: packages
    upgrade: {amounts: 1.1.0}
    edit:
      - [requirements.txt, amounts==1.0.0, amounts==1.1.0]
      - [<site>/amounts.py, "text.strip()", 'text.strip(" $€£")']
