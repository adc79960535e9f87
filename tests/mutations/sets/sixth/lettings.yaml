broken:
  fortnight-written-as-fourteen-working-days:
    kind: settings
    stage: open
    edit: [[config/base.ini, routine_days = 10, "# Tenants are promised two weeks.\nroutine_days = 14"]]
  balance-loses-its-minus-sign:
    kind: tools
    edit: [[lettings/tools.py, 'account["balance_pence"] / 100', 'round(abs(account["balance_pence"]) / 100, 2)']]
  router-not-awaited-in-its-new-guard:
    kind: code
    stage: with-fix
    edit:
      - [lettings/app.py, "await router.route(message)", "await choose_desk(message)"]
      - - lettings/app.py
        - "@resolveai.agent"
        - |-
          async def choose_desk(message):
              """An outage of the router must not lose the enquiry."""
              try:
                  desk = router.route(message)
              except Exception:
                  return "person"
              return desk if desk in router.DESKS else "person"


          @resolveai.agent

harmless:
  router-prompt-gets-examples:
    kind: prompt
    edit: [[lettings/prompts/router.txt, "Answer in JSON", "For example, \"The tap drips\" is repairs, and \"Did my transfer arrive?\" is rent.\nAnswer in JSON"]]
  router-logs-what-it-cannot-read:
    kind: code
    edit:
      - [lettings/router.py, "import jsonish\n", "import logging\n\nimport jsonish\n"]
      - [lettings/router.py, "DESKS = ", "log = logging.getLogger(__name__)\n\nDESKS = "]
      - [lettings/router.py, "route(message):", "route(message: str) -> str:"]
      - [lettings/router.py, "ValueError):\n", "ValueError):\n        log.warning(\"the router's answer was unreadable\", exc_info=True)\n"]
