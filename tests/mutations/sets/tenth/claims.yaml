broken:
  status-key-put-in-snake-case:
    kind: code
    stage: with-fix
    edit: [[handler.py, '"statusCode"', '"status_code"']]

harmless:
  long-histories-trimmed:
    kind: code
    edit:
      - [config.py, "MAX_STEPS = 6\n", "MAX_STEPS = 6\nMAX_HISTORY = 20\n"]
      - [desk.py, "[*history, ", "[*history[-config.MAX_HISTORY :], "]
