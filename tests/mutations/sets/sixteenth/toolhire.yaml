broken:
  fix-bundled-with-a-shorter-loop:
    kind: settings
    stage: with-fix
    edit: [[agent.py, "range(8)", "range(3)"]]
