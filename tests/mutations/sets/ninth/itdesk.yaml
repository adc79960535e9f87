broken:
  longest-grant-given-in-months:
    kind: settings
    edit: [[settings.yaml, "longest_days: 90", "longest_days: 3"]]

harmless:
  replies-end-with-a-feedback-line:
    kind: code
    edit: [[itdesk/bot.py, "return mrkdwn.convert(answer)", 'return mrkdwn.convert(answer) + "\n_Did this help? React to let us know._"']]
