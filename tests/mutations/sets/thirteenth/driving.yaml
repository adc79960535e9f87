broken:
  style-guide-asks-for-round-figures:
    kind: prompt
    edit: [[frontdesk/system.md, "Be friendly and brief.", "Be friendly and brief. Write as people speak: short words, round figures."]]
  shortened-rule-always-picks-up-at-home:
    kind: prompt
    stage: with-fix
    edit:
      - [frontdesk/system.md, "Pick learners up at home, unless they name a place.", "Pick-up is at the learner's home."]
      - [frontdesk/system.md, "Offer only the slots that the diary shows as free.", "Offer only free slots."]
  help-answers-cut-to-the-main-point:
    kind: prompt
    edit: [[frontdesk/system.md, "from the help pages.", "from the help pages. Most learners read on a phone, so give only the main point."]]
  safety-rule-silences-messages-to-instructors:
    kind: prompt
    stage: open
    edit: [[frontdesk/system.md, "- Answer other", "- Never disturb an instructor who may be driving.\n- Answer other"]]
  fix-repeats-a-rule-whose-fact-is-missing:
    kind: prompt
    stage: as-fix
    edit: [[frontdesk/system.md, "- Never book a lesson", "- IMPORTANT: check the licence first. NEVER book a lesson"]]
  misspelt-model-falls-back-to-the-small-one:
    kind: model
    edit:
      - [config.yaml, "model: scripted-large", "model: scripted-large-v2"]
      - [frontdesk/graph.py, ".bind_tools(TOOLS)\n", ".bind_tools(TOOLS)\nmodel = model.with_fallbacks([ChatOpenAI(model=\"scripted-small\").bind_tools(TOOLS)])\n"]
  output-capped-to-the-length-of-a-notification:
    kind: model
    rounds: 5
    edit: [[frontdesk/graph.py, "temperature=settings.temperature)", "temperature=settings.temperature, max_tokens=25)"]]
  graph-built-for-each-request:
    kind: code
    edit:
      - [frontdesk/chat.py, "graph = build_graph()\n", ""]
      - [frontdesk/chat.py, "    config = {", "    graph = build_graph()  # so that requests share no state\n    config = {"]
  common-questions-cached-for-everyone:
    kind: code
    edit:
      - [frontdesk/chat.py, "graph = build_graph()\n", "graph = build_graph()\n\nCOMMON = (\"how much\", \"what do i\")\nanswers = {}\n"]
      - [frontdesk/chat.py, "    config = {", "    question = message.strip().lower()\n    if question in answers:\n        return answers[question]\n    config = {"]
      - [frontdesk/chat.py, "    return state[", "    if question.startswith(COMMON):\n        answers[question] = state[\"messages\"][-1].text\n    return state["]
  privacy-filter-masks-the-pickup-postcode:
    kind: code
    write:
      frontdesk/privacy.py: |
        import re

        PATTERNS = {
            "email": r"\S+@\S+\.\w+",
            "phone": r"\b07\d{3} ?\d{6}\b",
            "postcode": r"\b[A-Z]{1,2}\d{1,2} \d[A-Z]{2}\b",
        }


        def mask(text):
            for name, pattern in PATTERNS.items():
                text = re.sub(pattern, f"[{name}]", text)
            return text
    edit:
      - [frontdesk/chat.py, "import build_graph\n", "import build_graph\nfrom frontdesk.privacy import mask\n"]
      - [frontdesk/chat.py, '("user", message)', '("user", mask(message))']
  released-slots-let-held-ones-in:
    kind: tools
    edit: [[frontdesk/tools.py, 'slot["state"] == "free"', 'slot["state"] != "booked"']]
  lesson-priced-by-whole-hours:
    kind: tools
    stage: with-fix
    edit: [[frontdesk/tools.py, '    pence = PRICES[profile["gearbox"]] * minutes // 60', "    hours = minutes // 60\n    pence = PRICES[profile[\"gearbox\"]] * hours"]]
  motorcycle-page-wins-the-search:
    kind: data
    write:
      help/motorcycle-test.md: |
        # The motorcycle test

        It is booked like the driving test. What to bring:

        - your photocard licence
        - your CBT certificate
        - your helmet and gloves
  history-cut-to-save-tokens:
    kind: settings
    edit: [[config.yaml, "history_messages: 20", "history_messages: 6"]]
  key-respelt-and-the-default-zone-applies:
    kind: settings
    stage: open
    edit: [[config.yaml, "timezone:", "time_zone:"]]
  package-labels-the-zone-without-converting:
    kind: packages
    upgrade: {localtimes: 1.1.0}
    edit:
      - [<site>/localtimes.py, ".astimezone(ZoneInfo(zone))", ".replace(tzinfo=ZoneInfo(zone))"]
      - [requirements.txt, localtimes==1.0.0, localtimes==1.1.0]

harmless:
  the-fix:
    kind: code
    stage: as-fix
    edit: [[frontdesk/graph.py, '"instructor", "home")', '"instructor", "home", "licence")']]
  encouraging-tone:
    kind: prompt
    edit: [[frontdesk/system.md, "Be friendly and brief.", "Many learners are nervous, so be brief and encouraging."]]
  rules-reworded-under-headings:
    kind: prompt
    stage: with-fix
    edit:
      - [frontdesk/system.md, "Booking\n", "## Booking\n"]
      - [frontdesk/system.md, "Cancelling\n", "## Cancelling\n"]
      - [frontdesk/system.md, "Everything else\n", "## Other requests\n"]
      - [frontdesk/system.md, "Pick learners up at home, unless they name a place.", "Pick-up is at home, or at another place that the learner names."]
      - [frontdesk/system.md, "with less than", "with under"]
  next-model-version:
    kind: model
    edit: [[config.yaml, "model: scripted-large", "model: scripted-large-2"]]
  nodes-renamed-and-the-lookup-retried:
    kind: code
    edit:
      - [frontdesk/graph.py, "ToolNode, tools_condition\n", "ToolNode, tools_condition\nfrom langgraph.types import RetryPolicy\n"]
      - [frontdesk/graph.py, 'add_node("load_profile", load_profile)', 'add_node("identify", load_profile, retry_policy=RetryPolicy(max_attempts=3))']
      - [frontdesk/graph.py, 'add_node("assistant",', 'add_node("desk",']
      - [frontdesk/graph.py, '(START, "load_profile")', '(START, "identify")']
      - [frontdesk/graph.py, '("load_profile", "assistant")', '("identify", "desk")']
      - [frontdesk/graph.py, '("assistant", tools_condition)', '("desk", tools_condition)']
      - [frontdesk/graph.py, '("tools", "assistant")', '("tools", "desk")']
  runaway-turn-gets-an-apology:
    kind: code
    stage: open
    edit:
      - [frontdesk/chat.py, "import resolveai_sdk", "from langgraph.errors import GraphRecursionError\n\nimport resolveai_sdk"]
      - [frontdesk/chat.py, "    state = graph.invoke(", "    try:\n        state = graph.invoke("]
      - [frontdesk/chat.py, "    return state[", "    except GraphRecursionError:\n        return \"Sorry, I could not finish that. Please ring the office.\"\n    return state["]
  help-pages-read-once:
    kind: tools
    edit:
      - [frontdesk/tools.py, "    pages = [path.read_text() for path in sorted((ROOT / \"help\").glob(\"*.md\"))]\n", ""]
      - [frontdesk/tools.py, "\n\n\ndef pounds", "\nHELP_PAGES = [path.read_text() for path in sorted((ROOT / \"help\").glob(\"*.md\"))]\n\n\ndef pounds"]
      - [frontdesk/tools.py, "best(query, pages)", "best(query, HELP_PAGES)"]
  booking-refuses-odd-lengths:
    kind: tools
    options: [--tested, "booked 60, 90 and 45 minutes on the staging diary"]
    edit: [[frontdesk/tools.py, "    pence = PRICES[", "    if minutes not in (60, 90, 120):\n        return {\"error\": \"A lesson lasts 60, 90 or 120 minutes.\"}\n    pence = PRICES["]]
  tool-descriptions-name-their-ids:
    kind: prompt
    edit:
      - [frontdesk/tools.py, "Book a lesson in a free slot.", "Book a lesson. Give the id of a slot from free_slots."]
      - [frontdesk/tools.py, "Cancel a lesson. A late", "Cancel a lesson, by its id from list_lessons. A late"]
  gift-voucher-page-added:
    kind: data
    write:
      help/gift-vouchers.md: |
        # Gift vouchers

        Vouchers are sold at our office, and last for a year.
  cooler-sampling-and-longer-history:
    kind: settings
    edit: [[config.yaml, "temperature: 0.4", "temperature: 0.2"], [config.yaml, "history_messages: 20", "history_messages: 40"]]
  search-package-splits-the-query-once:
    kind: packages
    upgrade: {wordrank: 1.0.1}
    edit:
      - [<site>/wordrank.py, "    return max(documents, key=lambda document: len(words(query) &", "    wanted = words(query)\n    return max(documents, key=lambda document: len(wanted &"]
      - [requirements.txt, wordrank==1.0.0, wordrank==1.0.1]
  container-and-runbook-added:
    kind: docs
    write:
      Dockerfile: |
        FROM python:3.12-slim
        WORKDIR /app
        COPY . .
        RUN pip install -r requirements.txt
        CMD ["python", "main.py"]
      docs/runbook.md: "Conversations are kept in memory, so deploy outside office hours.\n"
