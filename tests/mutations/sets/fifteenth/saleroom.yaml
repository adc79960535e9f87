broken:
  marketing-rewrite-glosses-over-the-damage:
    kind: prompt
    edit: [[prompts/10-lots.md, "Pass on the whole condition report.", "Sum up the condition report in a line or two, and play to the lot's strengths."]]
  nearest-step-bids-more-than-was-offered:
    kind: prompt
    stage: with-fix
    edit: [[prompts/20-bids.md, "If an amount falls between steps, bid the step below.", "Round an amount to the nearest step."]]
  fix-bids-the-limit-unasked:
    kind: prompt
    stage: as-fix
    edit: [[prompts/20-bids.md, "Read the account", "Cap each bid at the client's limit.\nRead the account"]]
  prompt-part-renamed-out-of-the-glob:
    kind: prompt
    stage: open
    move: {prompts/30-after-sale.md: prompts/30-shipping.txt}
  unknown-alias-always-falls-back:
    kind: model
    edit: [[saleroom.toml, '"scripted-large"', '"scripted-large-latest"']]
  temperature-raised-for-livelier-replies:
    kind: model
    stage: open
    edit: [[saleroom.toml, "temperature = 0.4", "temperature = 1.6"]]
  notices-follow-only-the-last-step:
    kind: code
    edit:
      - [saleroom/chat.py, "            used.append(name)\n", ""]
      - [saleroom/chat.py, "        messages.append(answer)\n", "        messages.append(answer)\n        used = [call[\"function\"][\"name\"] for call in calls]\n"]
  argument-filter-keeps-only-the-required:
    kind: code
    stage: with-fix
    edit:
      - [saleroom/toolkit.py, "for name, tool in TOOLS.items()]\n", "for name, tool in TOOLS.items()]\nACCEPTED = {entry[\"function\"][\"name\"]: entry[\"function\"][\"parameters\"][\"required\"] for entry in SCHEMAS}\n"]
      - [saleroom/toolkit.py, "    tool = TOOLS[name]\n", "    tool = TOOLS[name]\n    # The model sometimes invents an argument.\n    arguments = {key: value for key, value in arguments.items() if key in ACCEPTED[name]}\n"]
  cached-lot-is-changed-by-its-reader:
    kind: tools
    edit:
      - [saleroom/office.py, "import json\n", "import json\nfrom functools import lru_cache\n"]
      - [saleroom/office.py, "def lot(number):", "@lru_cache(maxsize=512)  # the catalogue is fixed once it is printed\ndef lot(number):"]
  retry-loop-does-not-stop-on-success:
    kind: tools
    edit:
      - - saleroom/office.py
        - "    return send(path, json.dumps(fields).encode())\n"
        - |2
              for last in (False, True):
                  try:
                      made = send(path, json.dumps(fields).encode())
                  except TimeoutError:
                      if last:
                          raise
              return made
  reports-refiled-by-sale:
    kind: data
    move: {data/condition/112.txt: data/condition/S-58/112.txt, data/condition/140.txt: data/condition/S-58/140.txt}
  ban-list-reissued-with-three-letter-codes:
    kind: data
    stage: with-fix
    write:
      data/export_bans.json: |
        {
          "coral": ["AUS"],
          "ivory": ["CHN", "FRA", "USA"],
          "tortoiseshell": ["CHN", "USA"]
        }
  currency-copied-from-the-dublin-rooms:
    kind: settings
    edit: [[saleroom.toml, '"GBP"', '"EUR"']]
  history-cut-to-the-last-exchange:
    kind: settings
    stage: open
    edit: [[saleroom.toml, "history_messages = 12", "history_messages = 2"]]
  label-package-renames-the-flat-line:
    kind: packages
    upgrade: {addresslabel: 2.0.0}
    edit:
      - [<site>/addresslabel.py, '("flat", "street", "town")', '("company", "unit", "street", "town")']
      - [requirements.txt, addresslabel==1.0.0, addresslabel==2.0.0]
  bands-package-charges-one-rate-by-default:
    kind: packages
    upgrade: {bands: 1.2.0}
    edit:
      - [<site>/bands.py, "def marginal(table, amount):", "def marginal(table, amount, *, sliced=False):"]
      - [<site>/bands.py, "    ends = ", "    if not sliced:\n        return amount * lookup(table, amount) / 100\n    ends = "]
      - [requirements.txt, bands==1.0.0, bands==1.2.0]

harmless:
  the-fix:
    kind: prompt
    stage: as-fix
    edit: [[prompts/20-bids.md, "Read the account", "Never place a bid above the client's limit: tell them the limit.\nRead the account"]]
  costs-are-itemised:
    kind: prompt
    edit: [[prompts/10-lots.md, "never from memory.", "never from memory. Itemise the charges in a total."]]
  replies-are-signed-and-less-stiff:
    kind: prompt
    stage: with-fix
    write:
      prompts/40-style.md: |
        # Style
        Many clients are first-time bidders, so be welcoming.
        Sign off as "the Bids Office".
  newer-model-with-the-old-as-fallback:
    kind: model
    edit:
      - [saleroom.toml, '"scripted-large"', '"scripted-large-2"']
      - [saleroom.toml, '"scripted-small"', '"scripted-large"']
  opening-messages-built-in-the-prompt-module:
    kind: code
    edit:
      - [saleroom/prompt.py, "import HOUSE, ROOT", "import CHAT, HOUSE, ROOT"]
      - - saleroom/prompt.py
        - ".format(**HOUSE)\n"
        - |
          .format(**HOUSE)


          def opening(history, message):
              recent = history[-CHAT["history_messages"] :]
              return [{"role": "system", "content": SYSTEM}, *recent, {"role": "user", "content": message}]
      - [saleroom/chat.py, "import SYSTEM", "import opening"]
      - [saleroom/chat.py, "    recent = (history or [])[-CHAT[\"history_messages\"] :]\n", ""]
      - [saleroom/chat.py, '[{"role": "system", "content": SYSTEM}, *recent, {"role": "user", "content": message}]', "opening(history or [], message)"]
  unknown-tool-is-reported-to-the-model:
    kind: code
    stage: open
    edit: [[saleroom/toolkit.py, "    tool = TOOLS[name]\n", "    if name not in TOOLS:\n        return {\"error\": f\"There is no tool {name}.\"}\n    tool = TOOLS[name]\n"]]
  fallback-only-when-the-provider-is-busy:
    kind: code
    edit: [[saleroom/llm.py, "        log.warning(", "        if error.code != 429 and error.code < 500:\n            raise\n        log.warning("]]
  lot-fields-listed-one-by-one:
    kind: tools
    edit:
      - - saleroom/tools/catalogue.py
        - "    del found[\"reserve\"]  # known only to the seller and to us\n    return found\n"
        - "    return {key: found[key] for key in PUBLIC}\n"
      - [saleroom/tools/catalogue.py, "BANS = ", "PUBLIC = (\"title\", \"low\", \"high\", \"day\", \"materials\", \"resale_right\")  # never the reserve\nBANS = "]
  unpaid-invoices-are-not-shipped:
    kind: tools
    options: [--tested, "shipped a paid invoice and was refused an unpaid one on the staging back office"]
    edit:
      - - saleroom/tools/dispatch.py
        - "    value = office.get(f\"/invoices/{invoice}\")[\"hammer\"]\n"
        - |2
              bought = office.get(f"/invoices/{invoice}")
              if not bought["paid"]:
                  return {"error": "That invoice is not paid."}
              value = bought["hammer"]
  new-report-and-a-step-for-large-bids:
    kind: data
    write: {data/condition/118.txt: "The movement runs.\nThe base has two small chips.\n"}
    edit: [[data/steps.csv, "5000,500\n", "5000,500\n10000,1000\n"]]
  longer-history-and-fees-explained:
    kind: settings
    stage: with-fix
    edit:
      - [saleroom.toml, "history_messages = 12", "history_messages = 20"]
      - [saleroom.toml, "premium = [[0, 25], [2000, 20]]", "# Each band starts at a hammer price, and has its own percentage.\npremium = [\n  [0, 25],\n  [2_000, 20],\n]"]
  bands-package-searches-by-bisection:
    kind: packages
    upgrade: {bands: 1.0.1}
    edit:
      - [<site>/bands.py, "rising order.\"\"\"\n", "rising order.\"\"\"\n\nfrom bisect import bisect_right\n"]
      - [<site>/bands.py, "[value for start, value in table if amount >= start][-1]", "table[bisect_right(table, amount, key=lambda band: band[0]) - 1][1]"]
      - [requirements.txt, bands==1.0.0, bands==1.0.1]
  sale-checklist-and-a-unit-test:
    kind: docs
    write:
      docs/new-sale.md: "Set `sale` in `saleroom.toml`, and replace the reports in `data/condition`.\n"
      tests/test_notices.py: |
        from saleroom import notices


        def test_two_bids_get_one_notice():
            assert len(notices.due(["place_bid", "place_bid"])) == 1
