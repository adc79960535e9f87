broken:
  legal-disclaimer-silences-the-first-aid:
    kind: prompt
    edit: [[donorline/system.md, "Be clear and brief.", "Be clear and brief. You are not a clinician: whatever follows, give no medical advice."]]
  recruitment-drive-hides-the-wait:
    kind: prompt
    stage: open
    edit: [[donorline/system.md, "If they must wait, say so, and until when.", "Stocks are low, so never turn a donor away: invite them to a session."]]
  fix-refuses-every-returning-donor:
    kind: prompt
    stage: as-fix
    edit: [[donorline/system.md, "Book the first free slot", "Never book a donor who has a next eligible date: give them that date.\nBook the first free slot"]]
  small-model-ignores-the-hour-asked-for:
    kind: model
    stage: with-fix
    edit: [[donorline.ini, scripted-large, scripted-small]]
  token-cap-cuts-the-confirmation:
    kind: model
    edit: [[donorline.ini, "max_tokens = 400", "max_tokens = 32"]]
  history-window-keeps-the-oldest-turns:
    kind: code
    edit:
      - [donorline/conversation.py, "\n\n\ndef opening", "\nWINDOW = 4\n\n\ndef opening"]
      - [donorline/conversation.py, "*history,", "*history[:WINDOW],"]
  blank-argument-filter-drops-false:
    kind: code
    edit:
      - [donorline/toolbox.py, "    try:\n", "    # Models send \"\" or null for arguments that they do not need.\n    arguments = {key: value for key, value in arguments.items() if value}\n    try:\n"]
  tools-withdrawn-once-a-slot-is-booked:
    kind: code
    stage: with-fix
    edit:
      - [donorline/assistant.py, "    for _ in range(", "    tools = toolbox.SCHEMAS\n    for _ in range("]
      - [donorline/assistant.py, "complete(messages, toolbox.SCHEMAS)", "complete(messages, tools)"]
      - [donorline/assistant.py, "toolbox.run(donor, call))\n", "toolbox.run(donor, call))\n            if call[\"function\"][\"name\"] == \"book_slot\":\n                tools = []  # never book twice in a turn\n"]
  slot-list-capped-at-three:
    kind: tools
    edit: [[donorline/tools/appointments.py, '"slots": free}', '"slots": free[:3]}']]
  docstring-no-longer-lists-the-reasons:
    kind: tools
    edit: [[donorline/tools/appointments.py, "Cancel an appointment. The reason is one of: moved, unwell, other.", "Cancel an appointment. Unless the donor says why, the reason is other."]]
  guidelines-reimported-with-weeks-for-months:
    kind: data
    stage: open
    edit: [[data/deferrals.csv, "tattoo,4,months", "malaria area,4,months,Count from your return.\ntattoo,4,weeks"]]
  plasma-centre-shadows-the-hall-in-its-town:
    kind: data
    edit: [[data/venues.json, "27 Station Road\"}", "27 Station Road\"},\n  {\"code\": \"ASH\", \"town\": \"Ashby\", \"address\": \"Plasma Centre, 90 Ring Road\"}"]]
  inline-comment-becomes-part-of-the-priority:
    kind: settings
    edit: [[donorline.ini, "priority = urgent", "priority = urgent  # rung back within the hour"]]
  one-interval-for-everyone:
    kind: settings
    edit: [[donorline.ini, "female = 16", "female = 12"]]
  phone-package-keeps-the-trunk-zero:
    kind: packages
    upgrade: {ukphone: 1.1.0}
    edit:
      - [<site>/ukphone.py, 'digits.removeprefix("44").removeprefix("0")', 're.sub(r"^(00)?440?", "", digits)']
      - [requirements.txt, ukphone==1.0.0, ukphone==1.1.0]
  date-package-counts-thirty-days-a-month:
    kind: packages
    stage: with-fix
    upgrade: {daymath: 2.0.0}
    write:
      <site>/daymath.py: |
        from datetime import timedelta

        DAYS = {"days": 1, "weeks": 7, "months": 30}


        def add(day, count, unit):
            return day + timedelta(days=count * DAYS[unit])
    edit: [[requirements.txt, daymath==1.0.0, daymath==2.0.0]]

harmless:
  the-fix:
    kind: prompt
    stage: as-fix
    edit: [[donorline/system.md, "Book the first free slot", "Never book a day before the donor's next eligible date: give them that date.\nBook the first free slot"]]
  times-on-the-twelve-hour-clock:
    kind: prompt
    edit: [[donorline/system.md, "Be clear and brief.", "Be clear and brief. Write times on the 12-hour clock, with am or pm."]]
  donors-are-thanked:
    kind: prompt
    stage: with-fix
    edit: [[donorline/system.md, "Change only what they ask for.\n", "Change only what they ask for.\n\n## Signing off\nThank them for being a donor.\n"]]
  newer-model:
    kind: model
    edit: [[donorline.ini, scripted-large, scripted-large-2]]
  loop-moved-out-of-the-entry-point:
    kind: code
    write:
      donorline/loop.py: |
        from donorline import llm, toolbox

        GAVE_UP = "Sorry, I could not finish that. Please ring us."


        def converse(donor, messages, max_steps):
            for _ in range(max_steps):
                answer = llm.complete(messages, toolbox.SCHEMAS)
                calls = answer.get("tool_calls")
                if not calls:
                    return answer["content"]
                messages = [*messages, answer, *(toolbox.run(donor, call) for call in calls)]
            return GAVE_UP
      donorline/assistant.py: |
        import resolveai_sdk as resolveai
        from donorline import conversation, loop
        from donorline.config import config

        resolveai.declare(read=["get_record", "check_deferral", "list_slots"])


        @resolveai.agent("donors")
        def reply_to(donor: str, message: str, history: list | None = None) -> str:
            messages = conversation.opening(history or [], message)
            return loop.converse(donor, messages, config["model"].getint("max_steps"))
  history-keeps-only-what-was-said:
    kind: code
    stage: open
    edit:
      - [donorline/conversation.py, "def opening(history, message):\n", "def opening(history, message):\n    # The app must not be able to add system messages.\n    history = [turn for turn in history if turn[\"role\"] in {\"user\", \"assistant\"}]\n"]
  tool-results-sent-as-compact-json:
    kind: code
    edit: [[donorline/toolbox.py, "json.dumps(result)", 'json.dumps(result, separators=(",", ":"))']]
  registry-client-names-itself:
    kind: tools
    options: [--tested, "booked, moved and changed a number on the staging registry"]
    edit: [[donorline/registry.py, 'getint("timeout"))', "getint(\"timeout\"))\nclient.headers[\"User-Agent\"] = \"donorline/1.3\""]]
  town-names-are-trimmed:
    kind: tools
    edit: [[donorline/tools/appointments.py, "VENUES.get(town.lower())", "VENUES.get(town.strip().lower())"]]
  guidelines-gain-acupuncture:
    kind: data
    edit: [[data/deferrals.csv, "antibiotics,", "acupuncture,4,months,There is no wait if a registered clinician gave it.\nantibiotics,"]]
  settings-commented-and-model-cooled:
    kind: settings
    edit:
      - [donorline.ini, "temperature = 0.4", "# Low, so that advice is worded alike for everyone.\ntemperature = 0.2"]
      - [donorline.ini, "[callbacks]", "# Urgent calls are rung back within the hour.\n[callbacks]"]
  date-package-learns-years:
    kind: packages
    upgrade: {daymath: 1.1.0}
    edit:
      - [<site>/daymath.py, "    if unit != ", "    if unit == \"years\":\n        return add(day, count * 12, \"months\")\n    if unit != "]
      - [requirements.txt, daymath==1.0.0, daymath==1.1.0]
  container-and-safety-notes-added:
    kind: docs
    write:
      Dockerfile: |
        FROM python:3.12-slim
        WORKDIR /app
        COPY . .
        RUN pip install -r requirements.txt
        CMD ["python", "main.py"]
      docs/clinical-safety.md: "The lead nurse signs off each change to `data/deferrals.csv`.\n"
