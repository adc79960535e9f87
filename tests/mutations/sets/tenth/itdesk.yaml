broken:
  package-swaps-a-link-and-its-label:
    kind: packages
    upgrade: {mrkdwn: 1.0.2}
    edit:
      - [requirements.txt, mrkdwn==1.0.0, mrkdwn==1.0.2]
      - [<site>/mrkdwn.py, '<\2|\1>', '<\1|\2>']
  shorter-article-loses-the-way-out:
    kind: data
    edit: [[articles/lockout.md, " If it does not, call extension 4400.", " There is no need to contact us."]]

harmless:
  ticket-summary-cut-to-the-field:
    kind: tools
    options: [--tested, "unit tests"]
    edit: [[itdesk/actions.py, '"summary": summary}', '"summary": summary[:255]}']]
