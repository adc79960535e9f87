broken:
  stray-comma-makes-the-team-a-tuple:
    kind: settings
    edit: [[config.py, 'REFERRAL_TEAM = "assessors"', 'REFERRAL_TEAM = os.environ.get("REFERRAL_TEAM", "assessors"),']]

harmless:
  responses-not-stored-at-the-provider:
    kind: model
    edit: [[llm.py, "config.MAX_OUTPUT_TOKENS}", 'config.MAX_OUTPUT_TOKENS, "store": False}']]
