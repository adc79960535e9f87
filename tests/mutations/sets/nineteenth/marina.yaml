broken:
  fix-checks-insurance-on-arrival:
    kind: prompt
    stage: as-fix
    edit: [[harbour/instructions.md, "## Cancelling", "If the boat's insurance ends before the day it arrives, do not book: ask for the new certificate.\n\n## Cancelling"]]
  urgent-list-rewritten-without-fuel:
    kind: prompt
    edit: [[harbour/instructions.md, "Fire, fuel in the water and a sinking boat are urgent.", "Fire, injuries, a person in the water and a sinking boat are urgent. The rest can wait for the next round."]]
  friendlier-tone-rounds-the-quote:
    kind: prompt
    edit: [[harbour/instructions.md, "Take every price and time from a tool.", "Take every price and time from a tool.\nSound like a person on the quay, not an invoice: short sentences, and round figures in a quote."]]
  fix-comes-with-power-for-everyone:
    kind: prompt
    stage: with-fix
    edit: [[harbour/instructions.md, "Add shore power only if the skipper asks for it.", "Most visitors plug in, so include shore power unless they decline it."]]
  small-model-for-the-high-season:
    kind: model
    edit: [[marina.toml, 'model = "scripted-large"', 'model = "scripted-small"']]
  token-limit-sized-for-a-short-answer:
    kind: model
    edit: [[marina.toml, "max_tokens = 400", "max_tokens = 20 # replies should fit a text message"]]
  signature-stripper-keeps-only-the-first-line:
    kind: code
    edit:
      - [harbour/agent.py, "desk = Agent", "def without_signature(message):\n    \"\"\"Messages that come by e-mail end in a signature and the quoted thread.\"\"\"\n    return message.strip().partition(\"\\n\")[0]\n\n\ndesk = Agent"]
      - [harbour/agent.py, "desk, message.strip(),", "desk, without_signature(message),"]
  boat-kept-to-save-lookups:
    kind: code
    edit:
      - [harbour/office.py, "\n\n@dataclass", "_rows = {}\n\n\n@dataclass"]
      - [harbour/office.py, '    row = await get(f"/boats/{number}")', "    # A booking asks for the same boat three times.\n    if \"boat\" not in _rows:\n        _rows[\"boat\"] = await get(f\"/boats/{number}\")\n    row = _rows[\"boat\"]"]
  math-import-tidied-away:
    kind: code
    edit:
      - [harbour/dues.py, "import math\n", ""]
      - [harbour/dues.py, "math.ceil(length)", "round(length)"]
  notice-counted-as-inclusive-days:
    kind: code
    edit: [[harbour/dues.py, '    notice = (date.fromisoformat(stay["arrive"]) - today).days', "    arrival = date.fromisoformat(stay[\"arrive\"])\n    notice = len(range(today.toordinal(), arrival.toordinal() + 1))"]]
  tool-lost-when-the-list-is-grouped:
    kind: tools
    edit: [[harbour/tools.py, "TOOLS = [boat_details, quote_stay, free_berths, sill_times, my_stays, book_berth, cancel_stay, call_dockmaster]", "BERTHING = [boat_details, quote_stay, free_berths, book_berth]\nSTAYS = [my_stays, cancel_stay]\nSAFETY = [sill_times]\nTOOLS = BERTHING + STAYS + SAFETY"]]
  power-filter-simplified-to-equality:
    kind: tools
    edit: [[harbour/tools.py, '    fitting = [berth for berth in fitting if berth["power"] or not power]', '    fitting = [berth for berth in fitting if berth["power"] == power]']]
  cancellation-gains-a-fee-and-refunds-it-too:
    kind: tools
    edit:
      - [harbour/tools.py, '    await office.post(f"/stays/{ref}/cancel", refund=pence)', "    paid = stays[ref][\"paid\"]\n    await office.post(f\"/stays/{ref}/cancel\", refund=paid, fee=paid - pence)"]
  boat-details-trimmed-of-the-insurance:
    kind: tools
    edit: [[harbour/tools.py, "    return json.dumps(asdict(await office.boat(ctx.context.boat)))", "    boat = asdict(await office.boat(ctx.context.boat))\n    return json.dumps({key: boat[key] for key in (\"name\", \"length\", \"draught\")})"]]
  tides-reloaded-from-the-summer-time-almanac:
    kind: data
    write:
      data/tides.csv: |
        high_water,height
        2027-06-18T06:25Z,4.9
        2027-06-18T18:50Z,5.0
        2027-06-19T07:10Z,5.1
        2027-06-19T19:35Z,5.2
        2027-06-20T07:50Z,5.2
        2027-06-20T20:15Z,5.2
        2027-06-21T08:30Z,5.1
        2027-06-21T20:55Z,5.0
  large-yacht-band-put-first:
    kind: data
    edit: [[data/tariff.toml, "[[band]]\nup_to = 9", "# New for the outer pontoon.\n[[band]]\nup_to = 24\nrate = 460\n\n[[band]]\nup_to = 9"]]
  pager-left-on-the-test-group:
    kind: settings
    edit: [[marina.toml, "timeout = 20\npager = \"duty-dockmaster\"", "timeout = 30\npager = \"dockmaster-test\""]]
  turn-limit-cut-to-stop-loops:
    kind: settings
    edit: [[marina.toml, "max_turns = 8", "max_turns = 3 # no job needs more than three tools"]]
  money-package-now-takes-pounds:
    kind: packages
    upgrade: {sterling: 2.0.0}
    edit:
      - [requirements.txt, sterling==1.0.0, sterling==2.0.0]
      - [<site>/sterling.py, "Pence, as", "Pounds, as"]
      - [<site>/sterling.py, "amount / 100", "amount"]
  units-package-rounds-to-whole-metres:
    kind: packages
    upgrade: {seaunits: 1.1.0}
    edit:
      - [requirements.txt, seaunits==1.0.0, seaunits==1.1.0]
      - [<site>/seaunits.py, "def metres(text)", "def metres(text, digits=None)"]
      - [<site>/seaunits.py, "METRES[unit], 2)", "METRES[unit], digits)"]

harmless:
  the-fix:
    kind: prompt
    stage: as-fix
    edit: [[harbour/instructions.md, "## Cancelling", "If the boat's insurance ends before the day it leaves, do not book: ask for the new certificate.\n\n## Cancelling"]]
  no-greeting-in-the-widget:
    kind: prompt
    edit: [[harbour/instructions.md, "Be brief and friendly.", "Be brief and friendly. The widget has already said hello, so give no greeting."]]
  cancelling-section-reworded:
    kind: prompt
    edit: [[harbour/instructions.md, "Find the stay, cancel it, and say what is refunded.", "1. Find the stay.\n2. Cancel it.\n3. Tell the skipper how much is refunded."]]
  newer-model:
    kind: model
    edit: [[marina.toml, 'model = "scripted-large"', 'model = "scripted-large-2"']]
  cooler-and-roomier-replies:
    kind: model
    edit: [[marina.toml, "temperature = 0.3\nmax_tokens = 400", "temperature = 0.1\nmax_tokens = 600"]]
  token-use-is-logged:
    kind: code
    edit:
      - [harbour/agent.py, "from datetime", "import logging\nfrom datetime"]
      - [harbour/agent.py, 'LLM = CONFIG["llm"]', "log = logging.getLogger(__name__)\n\nLLM = CONFIG[\"llm\"]"]
      - [harbour/agent.py, "    return result", "    log.info(\"Answered %s with %d tokens\", boat, result.context_wrapper.usage.total_tokens)\n    return result"]
  prompt-moves-to-its-own-folder:
    kind: code
    move: {harbour/instructions.md: prompts/desk.md}
    edit:
      - [harbour/agent.py, "from pathlib import Path\n", ""]
      - [harbour/agent.py, "import CONFIG", "import CONFIG, ROOT"]
      - [harbour/agent.py, 'Path(__file__).with_name("instructions.md")', '(ROOT / "prompts" / "desk.md")']
  tide-table-read-once:
    kind: code
    edit:
      - [harbour/tides.py, "from zoneinfo", "from functools import cache\nfrom zoneinfo"]
      - [harbour/tides.py, "def high_waters", "@cache\ndef high_waters"]
    write:
      tests/test_tides.py: |
        from datetime import date

        from harbour.tides import windows


        def test_a_shallow_boat_has_six_hours():
            assert windows(date(2027, 6, 19), 1.2)[0] == {"opens": "04:10", "closes": "10:10"}
  quote-tool-describes-its-arguments:
    kind: tools
    edit: [[harbour/tools.py, '"""What a stay would cost."""', "\"\"\"What a stay would cost. Nothing is booked.\n\n    Args:\n        nights: How many nights the boat stays.\n        power: Whether it wants shore power.\n    \"\"\""]]
  sill-times-name-their-day:
    kind: tools
    edit: [[harbour/tools.py, '{"windows": tides', '{"day": str(day), "windows": tides']]
  booking-refuses-more-than-four-weeks:
    kind: tools
    options: [--tested, "booked 2, 28 and 29 nights on the test office"]
    edit: [[harbour/tools.py, "card on file.\"\"\"\n", "card on file.\"\"\"\n    if nights > 28:\n        raise ValueError(\"A stay of over 28 nights needs a contract.\")\n"]]
  two-more-days-of-tides:
    kind: data
    edit: [[data/tides.csv, "2027-06-20T19:15Z,5.2\n", "2027-06-20T19:15Z,5.2\n2027-06-21T07:30Z,5.1\n2027-06-21T19:55Z,5.0\n2027-06-22T08:10Z,4.9\n2027-06-22T20:35Z,4.8\n"]]
  large-yacht-band-added:
    kind: data
    edit: [[data/tariff.toml, "rate = 380\n", "rate = 380\n\n# New for the outer pontoon.\n[[band]]\nup_to = 24\nrate = 460\n"]]
  longer-wait-for-the-office:
    kind: settings
    edit: [[marina.toml, "timeout = 20", "timeout = 45 # it is slow during the nightly backup"]]
  money-package-separates-thousands:
    kind: packages
    upgrade: {sterling: 1.1.0}
    edit:
      - [requirements.txt, sterling==1.0.0, sterling==1.1.0]
      - [<site>/sterling.py, ":.2f", ":,.2f"]
  units-package-learns-fathoms:
    kind: packages
    upgrade: {seaunits: 1.0.1}
    edit:
      - [requirements.txt, seaunits==1.0.0, seaunits==1.0.1]
      - [<site>/seaunits.py, '"ft": 0.3048', '"ft": 0.3048, "fm": 1.8288']
      - [<site>/seaunits.py, "text.split()", "text.lower().split()"]
