broken:
  brevity-rule-drops-the-fire-warning:
    kind: prompt
    edit: [[binline/prompts/style.md, "Be friendly and brief.", "Be friendly and brief: each text costs money, so leave out warnings and background."]]
  privacy-rule-keeps-the-place-from-the-crew:
    kind: prompt
    write: {binline/prompts/privacy.md: "Never pass on what a resident says about their home.\n"}
    edit: [[binline/prompt.py, '"bulky", "style"', '"bulky", "privacy", "style"']]
  colours-copied-from-another-council:
    kind: prompt
    stage: with-fix
    edit: [[binline/prompts/role.md, "Recycling: blue bin.", "Recycling: green bin. Garden: brown bin."]]
  fix-claims-a-report-that-it-does-not-make:
    kind: prompt
    stage: as-fix
    edit: [[binline/prompts/missed.md, "Otherwise report", "If the round is still in progress, do not report it. To reassure them, say that it is logged.\nOtherwise report"]]
  cheap-model-books-one-item:
    kind: model
    options: [--changes, model]
    edit: [[council.toml, scripted-large, scripted-small]]
  weekday-table-starts-on-sunday:
    kind: code
    edit:
      - [binline/sms.py, "import CONFIG\n", "import CONFIG\n\n# Not strftime, which follows the server's locale.\nDAYS = (\"Sunday\", \"Monday\", \"Tuesday\", \"Wednesday\", \"Thursday\", \"Friday\", \"Saturday\")\n"]
      - [binline/sms.py, "{day:%A}", "{DAYS[day.weekday()]}"]
  flag-inserted-among-positional-fields:
    kind: code
    edit: [[binline/resident.py, "    concession: bool = False\n", "    flat: bool = False\n    concession: bool = False\n"]]
  resident-kept-for-each-property:
    kind: code
    edit:
      - [binline/app.py, "\n\n@resolveai.agent", "\nRESIDENTS = {}\n\n\n@resolveai.agent"]
      - [binline/app.py, "= from_contact(contact)", '= RESIDENTS.setdefault(contact["property"], from_contact(contact))']
  debug-line-runs-the-tool-again:
    kind: code
    stage: with-fix
    edit:
      - [binline/app.py, "import resolveai_sdk", "import logging\n\nimport resolveai_sdk"]
      - - binline/app.py
        - "            result = tools.run("
        - "            logging.debug(\"tool: %s\", tools.run(resident, **call[\"function\"]))\n            result = tools.run("
  tool-results-capped-to-save-tokens:
    kind: tools
    edit: [[binline/tools.py, "return json.dumps(result)", "return json.dumps(result)[:200]"]]
  search-counts-any-match-alike:
    kind: tools
    stage: open
    edit: [[binline/guide.py, 'len(wanted & stemlet.stems(entry["keywords"]))', 'not wanted.isdisjoint(stemlet.stems(entry["keywords"]))']]
  new-entry-outranks-the-right-one:
    kind: data
    edit:
      - - data/guide.json
        - "  {\n    \"page\": \"paint\","
        - "  {\n    \"page\": \"food\",\n    \"keywords\": \"food leftovers pizza lunch box\",\n    \"advice\": \"Put it in your kitchen caddy.\"\n  },\n  {\n    \"page\": \"paint\","
  cot-mattress-priced-under-the-same-name:
    kind: data
    edit: [[data/prices.csv, "table,1200\n", "table,1200\ncot,900\nmattress,600\n"]]
  concession-written-as-a-fraction:
    kind: settings
    stage: open
    edit: [[council.toml, "concession_percent = 50", "concession_percent = 0.5"]]
  package-drops-the-pound-sign:
    kind: packages
    upgrade: {gsmtext: 1.1.0}
    edit:
      - [requirements.txt, gsmtext==1.0.0, gsmtext==1.1.0]
      - [<site>/gsmtext.py, "(SUBSTITUTES))", '(SUBSTITUTES)).encode("ascii", "ignore").decode()']

harmless:
  the-fix: {kind: prompt, stage: with-fix}
  role-and-style-reworded:
    kind: prompt
    edit:
      - [binline/prompts/role.md, "You answer residents' texts for the waste service of {council}.", "You are the text line of {council}'s waste and recycling service. Residents write to you by SMS."]
      - [binline/prompts/style.md, "Be friendly and brief.", "Use plain, warm words, and no jargon."]
  prompt-gains-a-part-on-fly-tipping:
    kind: prompt
    write: {binline/prompts/fly-tipping.md: "For rubbish that was dumped in a public place, ask them to ring 0300 555 0142.\n"}
    edit: [[binline/prompt.py, '"bulky", "style"', '"bulky", "fly-tipping", "style"']]
  newer-model:
    kind: model
    options: [--changes, model]
    edit: [[council.toml, scripted-large, scripted-large-2]]
  sms-module-renamed-and-patterns-named:
    kind: code
    move: {binline/sms.py: binline/formatting.py}
    edit:
      - [binline/formatting.py, "import CONFIG\n", "import CONFIG\n\nISO_DATE = re.compile(r\"\\d{4}-\\d\\d-\\d\\d\")\n"]
      - [binline/formatting.py, 're.sub(r"\d{4}-\d\d-\d\d", spoken', "ISO_DATE.sub(spoken"]
      - [binline/app.py, "llm, prompt, sms, tools", "formatting, llm, prompt, tools"]
      - [binline/app.py, sms.render, formatting.render]
  tool-calls-logged:
    kind: code
    edit:
      - [binline/app.py, "import resolveai_sdk", "import logging\n\nimport resolveai_sdk"]
      - - binline/app.py
        - "            result = tools.run("
        - "            logging.getLogger(__name__).info(\"Calling %s\", call[\"function\"][\"name\"])\n            result = tools.run("
  tests-and-a-runbook-added:
    kind: docs
    stage: open
    write:
      docs/runbook.md: "# Runbook\n\nPrices are in `data/prices.csv`. Restart the service after you change them.\n"
      tests/test_sms.py: |
        from binline import sms


        def test_dates_are_spoken():
            assert sms.render("2027-03-09") == "Tuesday 9 March"
  opening-hours-tool-added:
    kind: tools
    write:
      binline/centre.py: |
        from binline import depot


        def hours(resident):
            return depot.get("/centre/hours")
    edit:
      - [binline/tools.py, "bulky, guide", "bulky, centre, guide"]
      - [binline/tools.py, "    \"report_missed_bin\": (", "    \"centre_hours\": (centre.hours, \"When the recycling centre is open.\", {}),\n    \"report_missed_bin\": ("]
      - [binline/app.py, '"free_dates"]', '"free_dates", "centre_hours"]']
  booking-refuses-more-than-five-items:
    kind: tools
    options: [--tested, "unit tests"]
    edit: [[binline/bulky.py, "    pence = sum(", "    if len(items) > 5:\n        return {\"error\": \"We take five items at most.\"}\n    pence = sum("]]
  guide-gains-glass:
    kind: data
    edit:
      - - data/guide.json
        - "  {\n    \"page\": \"paint\","
        - "  {\n    \"page\": \"glass\",\n    \"keywords\": \"glass bottles jars\",\n    \"advice\": \"Rinse them and take them to a bottle bank.\"\n  },\n  {\n    \"page\": \"paint\","
  cooler-model-and-longer-texts:
    kind: settings
    edit:
      - [council.toml, "temperature = 0.3", "temperature = 0.1"]
      - [council.toml, "max_characters = 306", "max_characters = 459"]
  package-replaces-the-ellipsis:
    kind: packages
    upgrade: {gsmtext: 1.0.1}
    edit:
      - [requirements.txt, gsmtext==1.0.0, gsmtext==1.0.1]
      - [<site>/gsmtext.py, '"-"}', '"-", "\u2026": "..."}']
