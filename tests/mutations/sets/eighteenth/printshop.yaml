broken:
  merged-sentences-lose-the-word-on-vat:
    kind: prompt
    edit: [[crew/desk.md, "Neither can see the customer's message.\nPass on what they find, and whether a price has VAT in it.", "Neither can see the customer's message, so brief them fully and pass on what they find."]]
  vat-worked-out-before-the-discount:
    kind: code
    edit:
      - [pressroom/pricing.py, "def cost(", "def vat_on(product, pence):\n    return 0 if product in PRICES[\"zero_rated\"] else round(pence * PRICES[\"vat_percent\"] / 100)\n\n\ndef cost("]
      - [pressroom/pricing.py, '    vat = 0 if product in PRICES["zero_rated"] else round(net * PRICES["vat_percent"] / 100)', "    vat = vat_on(product, listed)"]
  ticket-counts-impressions-as-sheets:
    kind: tools
    edit:
      - [pressroom/tools.py, '"stock": stock, "sides": sides}', "\"stock\": stock, \"sides\": sides}\n    run = {\"sheets\": cost[\"sheets\"] * sides, \"plain_boxes\": terms[\"plain_boxes\"]}"]
      - [pressroom/tools.py, 'sheets=cost["sheets"], plain_boxes=terms["plain_boxes"], ', "**run, "]
  laxer-bleed-check-also-changes-the-imposition:
    kind: settings
    edit: [[shop.yaml, "  bleed_mm: 3", "  bleed_mm: 2 # online design tools export 2 mm, and preflight kept refusing their files"]]

harmless:
  desk-knows-the-collection-hours:
    kind: prompt
    edit: [[crew/desk.md, "## Jobs\n", "## Collection\nIf they ask, the counter is open on weekdays from 8:30 to 17:00.\n\n## Jobs\n"]]
  model-request-split-from-its-sending:
    kind: code
    edit:
      - [pressroom/crew.py, "    def think(self, messages):\n        body = {key: self.options[key] for key in (\"model\", \"temperature\")}\n", "    def request(self, messages):\n        body = {key: self.options[key] for key in (\"model\", \"temperature\")}\n        return body | {\"messages\": messages, \"tools\": [schema(name) for name in self.options[\"tools\"]]}\n\n    def think(self, messages):\n"]
      - [pressroom/crew.py, 'json=body | {"messages": messages, "tools": [schema(name) for name in self.options["tools"]]},', "json=self.request(messages),"]
  paper-search-ignores-stray-spaces:
    kind: tools
    edit:
      - [pressroom/tools.py, "    return [\n", "    wanted = name.strip().casefold()\n    return [\n"]
      - [pressroom/tools.py, 'if name.lower() in stock["name"].lower()', 'if wanted in stock["name"].casefold()']
  readme-explains-the-crew-files:
    kind: docs
    edit: [[README.md, "cancels their jobs.\n", "cancels their jobs.\n\nEach file in `crew/` is one member. Its front matter lists its tools, and may override `models` in `shop.yaml`.\n"]]
    write:
      .editorconfig: "root = true\n\n[*]\nend_of_line = lf\ninsert_final_newline = true\n"
