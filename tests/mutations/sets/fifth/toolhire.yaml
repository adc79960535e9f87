broken:
  template-greets-by-a-name-it-is-not-given:
    kind: data
    edit: [[templates/confirmation.txt, "Reservation {", "Hello {name}. Reservation {"]]
  variable-renamed-only-in-the-config:
    kind: settings
    edit: [[resolveai.toml, DRY_RUN, SMS_DRY_RUN]]
  test-customer-left-in:
    kind: code
    stage: with-fix
    edit: [[agent.py, tools.CUSTOMER.set(customer), 'tools.CUSTOMER.set("C-31")']]

harmless:
  model-call-retried:
    kind: code
    edit:
      - [agent.py, "from pathlib import Path\n", "import time\nfrom pathlib import Path\nfrom urllib.error import HTTPError\n"]
      - [agent.py, "answer = ask(messages)", "answer = ask_with_retries(messages)"]
      - - agent.py
        - "def converse("
        - |-
          def ask_with_retries(messages):
              for pause in (1, 4):
                  try:
                      return ask(messages)
                  except HTTPError as error:
                      if error.code != 429:
                          raise
                      time.sleep(pause)
              return ask(messages)


          def converse(
  reminder-template-added-for-later:
    kind: data
    write: {templates/reminder.txt: "Reservation {reservation} is due back tomorrow. {note}\n"}
