broken:
  links-removed-against-phishing:
    kind: code
    edit: [[binline/sms.py, "    return text[:", "    text = re.sub(r\" ?More: \\S+\", \"\", text)  # carriers filter texts with links\n    return text[:"]]
  tags-no-longer-lowered:
    kind: code
    edit: [[binline/resident.py, '{tag.lower() for tag in contact["tags"]}', 'set(contact.get("tags") or [])']]
  site-set-to-the-intranet:
    kind: settings
    edit: [[council.toml, bins.example.org, bins.intranet.example.org]]

harmless:
  request-building-extracted:
    kind: code
    edit:
      - [binline/app.py, '    messages = [{"role": "system", "content": prompt.build()}, {"role": "user", "content": text}]', "    messages = opening(text)"]
      - [binline/app.py, '@resolveai.agent("bins")', "def opening(text):\n    return [{\"role\": \"system\", \"content\": prompt.build()}, {\"role\": \"user\", \"content\": text}]\n\n\n@resolveai.agent(\"bins\")"]
  tool-descriptions-clarified:
    kind: prompt
    edit:
      - [binline/tools.py, "Send a crew back for a bin.", "Ask the depot to send a crew back for a bin that was not emptied."]
      - [binline/tools.py, "Search the A to Z of what goes where.", "Look an item up in the council's A to Z of waste."]
