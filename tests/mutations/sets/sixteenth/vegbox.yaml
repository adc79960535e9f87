broken:
  shared-price-helper-is-not-given-the-quantity:
    kind: tools
    edit:
      - [vegbox/tools.py, "def get_member", "def price_of(sku, quantity=1):\n    return sterling.to_pence(PRODUCTS[sku][\"price\"]) * quantity\n\n\ndef get_member"]
      - [vegbox/tools.py, "pence = sterling.to_pence(PRODUCTS[sku][\"price\"]) * quantity\n", "pence = price_of(sku)\n"]
      - [vegbox/tools.py, "pence = sterling.to_pence(PRODUCTS[sku][\"price\"])\n", "pence = price_of(sku)\n"]

harmless:
  replies-get-a-generous-token-limit:
    kind: model
    edit:
      - [settings.toml, "max_turns = 6", "max_turns = 6\nmax_output_tokens = 800"]
      - [vegbox/agent.py, "            store=False,\n", "            max_output_tokens=SETTINGS[\"max_output_tokens\"],\n            store=False,\n"]
