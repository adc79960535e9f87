broken:
  gateway-mistyped-in-an-article:
    kind: data
    edit: [[articles/vpn-emea.md, vpn-eu.example.com, vpn.eu.example.com]]
  links-use-the-title-as-a-slug:
    kind: code
    edit: [[itdesk/bot.py, "/kb/{article['id']})", "/kb/{article['title'].lower().replace(' ', '-')})"]]

harmless:
  linking-extracted:
    kind: code
    edit:
      - [itdesk/bot.py, "    for article in articles:", "    return render(answer, articles)\n\n\ndef render(answer, articles):\n    for article in articles:"]
