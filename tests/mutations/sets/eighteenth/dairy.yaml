broken:
  prompt-trusts-the-book-to-hold-the-milk:
    kind: prompt
    edit: [[herdbook/prompt.md, "record it, then hold her milk until it is clear.", "record it. The medicine book works out the withdrawal, so say when her milk is clear."]]
  half-a-day-of-withdrawal-rounded-to-even:
    kind: code
    edit:
      - [herdbook/catalogues.py, "import math\n", ""]
      - [herdbook/catalogues.py, "    def milk_clear(self, given_on):\n        return given_on + timedelta(days=math.ceil(self.milk_hours / 24))", "    @property\n    def milk_days(self):\n        return round(self.milk_hours / 24)\n\n    def milk_clear(self, given_on):\n        return given_on + timedelta(days=self.milk_days)"]
  tag-package-trims-zeros-at-both-ends:
    kind: packages
    upgrade: {eartag: 1.0.1}
    edit:
      - [requirements.txt, eartag==1.0.0, eartag==1.0.1]
      - [<site>/eartag.py, 're.sub(r"\D", "", text).lstrip("0")', '"".join(re.findall(r"\d+", text)).strip("0")']

harmless:
  settings-are-frozen:
    kind: code
    edit:
      - [herdbook/settings.py, "@dataclass\nclass ModelSettings", "@dataclass(frozen=True)\nclass ModelSettings"]
      - [herdbook/settings.py, "@dataclass\nclass ApiSettings", "@dataclass(frozen=True)\nclass ApiSettings"]
      - [herdbook/settings.py, "@dataclass\nclass MerchantSettings", "@dataclass(frozen=True)\nclass MerchantSettings"]
      - [herdbook/settings.py, "@dataclass\nclass Settings", "@dataclass(frozen=True)\nclass Settings"]
  beet-pulp-goes-up:
    kind: data
    edit: [[data/feeds.json, '"pounds_per_tonne": 242', '"pounds_per_tonne": 251']]
