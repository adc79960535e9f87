broken:
  step-limit-ends-the-turn-after-the-write:
    kind: settings
    edit: [[council.toml, "max_steps = 6", "max_steps = 2"]]
