broken:
  renamed-setting-leaves-its-placeholder-unfilled:
    kind: settings
    stage: with-fix
    edit:
      - [donorline.ini, "nurse_line =", "clinical_line ="]
      - [donorline/conversation.py, ".substitute(", ".safe_substitute("]

harmless:
  aftercare-put-first-in-the-prompt:
    kind: prompt
    edit:
      - [donorline/system.md, "## After a donation\nIf a donor feels unwell, request a nurse's call at once.\nTell them to lie down and not to drive, and give the nurses' line, $nurse_line.\n\n", ""]
      - [donorline/system.md, "## Who can give", "## After a donation\nIf a donor feels unwell, request a nurse's call at once.\nTell them to lie down and not to drive, and give the nurses' line, $nurse_line.\n\n## Who can give"]
