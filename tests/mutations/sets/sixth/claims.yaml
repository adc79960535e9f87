broken:
  prompt-moved-to-a-file-and-never-filled:
    kind: prompt
    stage: open
    write:
      instructions.txt: |
        You are the claims desk of a pet insurer in the UK.
        Answer questions about cover from the policy wording alone.
        Get the policy before you open a claim. A lapsed policy cannot claim.
        Refer a bill over £{config.ASSESSOR_LIMIT} to an assessor, and open no claim for it.
        After you open a claim, give its number and what we will pay.
        Be kind, and keep it short.
      prompt.py: |
        from pathlib import Path

        INSTRUCTIONS = Path(__file__).with_name("instructions.txt").read_text()
  channel-header-named-with-capitals:
    kind: code
    edit:
      - [handler.py, "resolveai.declare(", "CHANNEL_HEADER = \"X-Channel\"\nDEFAULT_CHANNEL = \"web\"\n\nresolveai.declare("]
      - [handler.py, 'headers.get("x-channel", "web")', "headers.get(CHANNEL_HEADER, DEFAULT_CHANNEL)"]
  package-truncates-to-the-penny:
    kind: packages
    upgrade: {sterling: 1.0.1}
    edit: [[requirements.txt, sterling==1.0.0, sterling==1.0.1], [<site>/sterling.py, round(, int(]]

harmless:
  tools-say-when-to-use-them:
    kind: prompt
    edit:
      - [tools.json, "Search the policy wording by topic.", "Search the policy wording. Use it for any question about cover, with a word or two as the query."]
      - [tools.json, "Get the customer's policy.", "Get the customer's policy: the pet, plan, status, start date and excess."]
  malformed-body-gets-a-400:
    kind: code
    stage: with-fix
    edit:
      - - handler.py
        - "    body = json.loads(event[\"body\"])\n"
        - |2
              try:
                  body = json.loads(event["body"])
              except ValueError:
                  return respond(400, {"error": "The body must be JSON."})
