broken:
  router-prompt-shortened:
    kind: prompt
    edit: [[lettings/prompts/router.txt, "complaints, notices and anything else.", "only when the tenant asks for one."]]
  router-tokens-cut-to-save-money:
    kind: settings
    edit: [[config/base.ini, max_tokens = 60, max_tokens = 8]]
  contractors-saved-from-a-spreadsheet:
    kind: data
    stage: with-fix
    edit: [[lettings/contractors.csv, "trade,id,name", "\uFEFFtrade,id,name"]]
  jobs-filtered-by-a-status-that-is-not-used:
    kind: tools
    edit: [[lettings/repairs.py, 'for job in found["jobs"]]}', 'for job in found["jobs"] if job["status"] == "active"]}']]

harmless:
  rent-prompt-gains-debt-advice:
    kind: prompt
    stage: open
    edit: [[lettings/prompts/rent.txt, "account.", "account.\nIf a tenant says that they cannot pay, mention free debt advice."]]
  desks-read-from-the-settings:
    kind: code
    edit:
      - [lettings/router.py, "from lettings import llm\n", "from lettings import llm\nfrom lettings.settings import settings\n"]
      - [lettings/router.py, '{"repairs", "rent", "person"}', 'set(settings["pages"])']
