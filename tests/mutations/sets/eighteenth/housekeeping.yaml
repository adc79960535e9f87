broken:
  valuables-listed-from-the-insurance-schedule:
    kind: prompt
    edit: [[prompts/note.txt, "Money, jewellery, electronics and documents are valuable.", "Only these are valuable: cash, bank cards, jewellery, watches, phones, laptops and cameras."]]
  handover-skips-what-is-settled:
    kind: prompt
    edit: [[prompts/handover.txt, "Keep every reference, amount and date.", "It is read at a glance, so leave out what is settled, and keep the references of open work."]]
  fix-stops-the-block-and-leaves-the-guest:
    kind: prompt
    stage: as-fix
    edit: [[prompts/note.txt, "until it has dried out.", "until it has dried out.\nNever block an occupied room."]]
  newer-model-sometimes-bolds-the-action:
    kind: model
    rounds: 5
    edit: [[hotel.yaml, "note: {model: scripted-large,", "note: {model: scripted-large-2,"]]
  cheap-handover-mixes-up-the-rooms:
    kind: model
    edit: [[hotel.yaml, "handover: {model: scripted-large,", "handover: {model: scripted-small,"]]
  outcomes-gathered-as-they-finish:
    kind: code
    edit:
      - [rounds/app.py, "import ThreadPoolExecutor", "import ThreadPoolExecutor, as_completed"]
      - [rounds/app.py, "        outcomes = list(pool.map(lambda note: react.work(note, day), notes))", "        futures = [pool.submit(react.work, note, day) for note in notes]\n        outcomes = [future.result() for future in as_completed(futures, timeout=300)]"]
  repeated-notes-told-apart-by-text-alone:
    kind: code
    edit: [[rounds/notes.py, "    return notes", "    # The handsets send a line again when the signal drops.\n    return list({note.text.lower(): note for note in notes}.values())"]]
  posting-sends-the-unit-price:
    kind: tools
    edit:
      - [rounds/tools.py, '    pence = int(MINIBAR[sku]["pence"]) * quantity', "    pence = int(MINIBAR[sku][\"pence\"])\n    total = pence * quantity"]
      - [rounds/tools.py, '{"charged": f"£{pence / 100:.2f}"}', '{"charged": f"£{total / 100:.2f}"}']
  new-product-takes-a-code-in-use:
    kind: data
    edit: [[data/minibar.csv, "MB-32,Salted almonds,400\n", "MB-32,Salted almonds,400\nMB-33,Dark chocolate,375\nMB-21,Rhubarb gin,950\nMB-41,Oat biscuits,225\n"]]
  targets-reset-and-today-means-tomorrow:
    kind: settings
    edit: [[hotel.yaml, "days_to_fix: {urgent: 0, today: 0, routine: 3}", "days_to_fix:\n  urgent: 0\n  today: 1\n  routine: 3\n  cosmetic: 14"]]
  span-package-leaves-out-the-end:
    kind: packages
    upgrade: {numspan: 2.0.0}
    edit:
      - [requirements.txt, numspan==1.0.0, numspan==2.0.0]
      - [<site>/numspan.py, "expand(text)", "expand(text, inclusive=False)"]
      - [<site>/numspan.py, "range(int(first), int(last or first) + 1)", "range(int(first), int(last) + inclusive) if last else [int(first)]"]

harmless:
  the-fix:
    kind: prompt
    stage: as-fix
    edit: [[prompts/note.txt, "until it has dried out.", "until it has dried out.\nNever block an occupied room: ask reception to move the guest."]]
  handover-in-plain-text:
    kind: prompt
    edit: [[prompts/handover.txt, "Give one line", "It is printed at the front desk, so use no Markdown.\nGive one line"]]
  handover-on-the-newer-model:
    kind: model
    edit: [[hotel.yaml, "handover: {model: scripted-large,", "handover: {model: scripted-large-2,"]]
  reports-are-timed-in-the-log:
    kind: code
    edit:
      - [rounds/app.py, "from concurrent", "import logging\nimport time\nfrom concurrent"]
      - [rounds/app.py, "import HOTEL, prompt\n", "import HOTEL, prompt\n\nlog = logging.getLogger(__name__)\n"]
      - [rounds/app.py, "    notes = split(report)\n", "    started = time.monotonic()\n    notes = split(report)\n"]
      - [rounds/app.py, "    done = ", "    log.info(\"Worked %d notes in %.1f s\", len(notes), time.monotonic() - started)\n    done = "]
  attendants-may-sign-their-report:
    kind: code
    edit: [[rounds/notes.py, "        rooms, text = ", "        if line.startswith(\"--\"):  # a signature\n            continue\n        rooms, text = "]]
    write:
      tests/test_notes.py: |
        from rounds.notes import Note, split


        def test_a_signature_is_not_a_note():
            assert split("214: all fine\n-- second floor") == [Note("214", "all fine")]
  charge-refuses-an-empty-quantity:
    kind: tools
    options: [--tested, "posted 0, 1 and 3 items to a test folio"]
    edit: [[rounds/tools.py, "    pence = int(", "    if quantity < 1:\n        raise ValueError(\"The quantity must be at least 1.\")\n    pence = int("]]
  minibar-gains-two-snacks:
    kind: data
    edit: [[data/minibar.csv, "MB-32,Salted almonds,400\n", "MB-32,Salted almonds,400\nMB-33,Dark chocolate,375\nMB-41,Oat biscuits,225\n"]]
  more-workers-for-changeover-days:
    kind: settings
    edit: [[hotel.yaml, "workers: 4", "workers: 8 # a Sunday's report can hold forty rooms"]]
  span-package-accepts-an-en-dash:
    kind: packages
    upgrade: {numspan: 1.0.1}
    edit:
      - [requirements.txt, numspan==1.0.0, numspan==1.0.1]
      - [<site>/numspan.py, 'part.partition("-")', 'part.replace("\N{EN DASH}", "-").partition("-")']
