broken:
  full-days-count-as-free:
    kind: tools
    edit: [[binline/bulky.py, 'if slot["places"]]', 'if slot.get("places") is not None]']]

harmless:
  texts-are-signed:
    kind: code
    edit: [[binline/sms.py, "    return text[:", "    text += f\" - {CONFIG['name']}\"\n    return text[:"]]
