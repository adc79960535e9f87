broken:
  first-claim-taken-for-the-latest:
    kind: tools
    edit: [[desk.py, 'max(claims, key=lambda claim: claim["opened"], default={})', "next(iter(claims), {})"]]

harmless:
  wording-read-once-at-start:
    kind: tools
    edit:
      - [desk.py, "\n\n\nclass ClaimsDesk", "\nSECTIONS = (HERE / \"knowledge\" / \"cover.md\").read_text().split(\"\\n## \")[1:]\n\n\nclass ClaimsDesk"]
      - [desk.py, 'in (HERE / "knowledge" / "cover.md").read_text().split("\n## ")[1:]:', "in SECTIONS:"]
