broken:
  language-defaults-merged-last:
    kind: code
    edit:
      - [payables/config.py, "MAX_MAIL", "SUPPLIER_DEFAULTS = {\"language\": \"English\"}\nMAX_MAIL"]
      - [payables/workflow.py, '[1].lower())', '[1].lower()) | config.SUPPLIER_DEFAULTS']
  package-takes-a-greeting-for-a-sign-off:
    kind: packages
    upgrade: {mailtrim: 1.1.0}
    edit:
      - [requirements.txt, mailtrim==1.0.0, mailtrim==1.1.0]
      - [<site>/mailtrim.py, "def trim(body):\n", "import re\n\nSIGN_OFF = re.compile(r\"(?m)^(Regards|Thanks|Gruss|Guten Tag),$\")\n\n\ndef trim(body):\n    body = SIGN_OFF.split(body)[0]\n"]

harmless:
  model-calls-retried-when-busy:
    kind: code
    edit:
      - [payables/llm.py, "from pathlib import Path\n", "import time\nfrom pathlib import Path\nfrom urllib.error import HTTPError\n"]
      - - payables/llm.py
        - "def ask(step, content, **fields):"
        - |-
          def ask(step, content, **fields):
              try:
                  return ask_once(step, content, **fields)
              except HTTPError as error:
                  if error.code != 429:
                      raise
              time.sleep(2)
              return ask_once(step, content, **fields)


          def ask_once(step, content, **fields):
