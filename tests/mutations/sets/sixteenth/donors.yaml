broken:
  renamed-setting-leaves-its-placeholder-in-the-prompt:
    kind: settings
    edit:
      - [donorline.ini, "nurse_line =", "clinical_line ="]
      - [donorline/conversation.py, ".substitute(", ".safe_substitute("]

harmless:
  prompt-says-where-complaints-go:
    kind: prompt
    stage: open
    edit: [[donorline/system.md, "## Contact details\n", "## Complaints\nApologise, and point to the feedback form in the app.\n\n## Contact details\n"]]
