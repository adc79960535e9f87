broken:
  longest-grant-set-in-months:
    kind: settings
    edit: [[settings.yaml, "longest_days: 90", "longest_days: 6  # half a year, as agreed with security"]]

harmless:
  model-timeout-moved-to-the-settings:
    kind: settings
    edit:
      - [settings.yaml, "search:\n", "llm_timeout: 45\n\nsearch:\n"]
      - [itdesk/llm.py, "timeout=60", 'timeout=SETTINGS["llm_timeout"]']
