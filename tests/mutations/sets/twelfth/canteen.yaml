broken:
  time-zone-set-to-the-hosting-region:
    kind: settings
    edit: [[config.json, Europe/London, America/New_York]]
  office-number-transposed:
    kind: settings
    edit: [[config.json, 01632 960 412, 01632 960 421]]

harmless:
  model-errors-name-the-model:
    kind: code
    edit: [[src/llm.mjs, "The model answered", "${model} answered"]]
