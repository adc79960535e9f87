broken:
  example-settings-loaded-over-the-real-ones:
    kind: settings
    write: {defaults.env: "DRY_RUN=1\nLOG_LEVEL=info\n"}
    edit:
      - - agent.py
        - "PROMPT = "
        - "os.environ.update(line.split(\"=\") for line in Path(__file__).with_name(\"defaults.env\").read_text().split())\n\nPROMPT = "

harmless:
  prompt-gains-opening-hours:
    kind: prompt
    edit: [[prompt.txt, "Be brief.", "If asked, the yard is open from 7:30 to 17:00 on weekdays.\nKeep each answer short."]]
