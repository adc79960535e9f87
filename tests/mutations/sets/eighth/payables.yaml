broken:
  package-cuts-a-last-line-as-a-signature:
    kind: packages
    upgrade: {mailtrim: 1.2.0}
    edit:
      - [requirements.txt, mailtrim==1.0.0, mailtrim==1.2.0]
      - [<site>/mailtrim.py, "def trim(body):\n", "def trim(body):\n    rest, _, last = body.rpartition(\"\\n\")\n    if rest and len(last.split()) == 2:  # a first name and a surname\n        body = rest\n"]

harmless:
  reply-prompt-asks-for-courtesy:
    kind: prompt
    edit: [[payables/prompts/reply.txt, "Quote our reference and any date.", "Be courteous, and always give our reference and any date.\nDo not use abbreviations that a supplier may not know."]]
