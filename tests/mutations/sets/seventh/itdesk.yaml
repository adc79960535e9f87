broken:
  urgency-rule-kept-for-outages:
    kind: prompt
    edit: [[itdesk/templates/policies/tickets.md, "when someone cannot work", "only for an outage of a whole office"]]
  article-tags-become-headings:
    kind: prompt
    stage: with-fix
    write: {itdesk/templates/article.md: "## $title\n$text\n"}
  article-region-spelt-in-capitals:
    kind: data
    edit: [[articles/vpn-emea.md, "region: emea", "region: EMEA"]]
  portal-points-at-the-preview-site:
    kind: settings
    stage: open
    edit: [[settings.yaml, "https://it.example.com", "https://it-preview.example.com"]]
  package-counts-working-weeks:
    kind: packages
    upgrade: {timespans: 1.1.0}
    edit:
      - [requirements.txt, timespans==1.0.0, timespans==1.1.0]
      - [<site>/timespans.py, '"week": 7, "month": 30', '"week": 5, "month": 21']

harmless:
  policy-on-passwords-added:
    kind: prompt
    write: {itdesk/templates/policies/passwords.md: "Never ask for a password or a one-time code.\n"}
  guest-wifi-article-added:
    kind: data
    write: {articles/guest-wifi.md: "---\nid: KB-130\ntitle: Guest wifi\nregion: all\n---\nVisitors join Guest with a code from reception.\n"}
  prompts-module-documented:
    kind: code
    stage: open
    edit:
      - [itdesk/prompts.py, "def system(employee, articles):\n", "def system(employee: dict, articles: list[dict]) -> str:\n    \"\"\"The system prompt for one employee's question.\"\"\"\n"]
      - [itdesk/prompts.py, "render(name, fields):", "render(name: str, fields: dict) -> str:"]
  weekly-report-script-added:
    kind: code
    write:
      scripts/article_report.py: |
        from collections import Counter

        from itdesk.knowledge import load_articles

        print(Counter(article["region"] for article in load_articles()))
    edit: [[README.md, "opens tickets.", "opens tickets.\n\n`python -m scripts.article_report` counts the articles of each region."]]
