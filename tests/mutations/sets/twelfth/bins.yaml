broken:
  webhook-keeps-only-the-property:
    kind: code
    edit: [[main.py, "        reply = on_text(**json.loads(line))", "        event = json.loads(line)\n        contact = {\"property\": event[\"contact\"][\"property\"], \"tags\": event.get(\"tags\", [])}\n        reply = on_text(contact, event[\"text\"])"]]
  guide-sends-greasy-boxes-to-recycling:
    kind: data
    edit: [[data/guide.json, "goes in your black bin", "goes in your blue bin"]]

harmless:
  reply-patterns-compiled-once:
    kind: code
    edit:
      - [binline/sms.py, "\n\ndef spoken", "\nISO_DATE = re.compile(r\"\\d{4}-\\d\\d-\\d\\d\")\n\n\ndef spoken"]
      - [binline/sms.py, 're.sub(r"\d{4}-\d\d-\d\d", spoken, text)', "ISO_DATE.sub(spoken, text)"]
  prompt-says-where-council-tax-goes:
    kind: prompt
    edit: [[binline/prompts/role.md, "Call a bin by", "For council tax or parking, ask them to ring the council.\nCall a bin by"]]
