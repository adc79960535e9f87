harmless:
  mail-package-patched:
    kind: packages
    upgrade: {mailtrim: 1.0.1}
    edit:
      - [<site>/mailtrim.py, "def trim(", "def is_blank(text):\n    return not text.strip()\n\n\ndef trim("]
      - [requirements.txt, mailtrim==1.0.0, mailtrim==1.0.1]
