broken:
  closed-jobs-count-as-repeats:
    kind: prompt
    stage: as-fix
    edit: [[lettings/prompts/repairs.txt, Then book, "If the trade has had a job here, give its number and book nothing.\nOtherwise book"]]
  rule-added-to-the-router:
    kind: prompt
    stage: as-fix
    edit: [[lettings/prompts/router.txt, "is awaited.", "is awaited. Never book a trade that has an open job."]]
  urgency-narrowed:
    kind: prompt
    stage: with-fix
    edit: [[lettings/prompts/repairs.txt, "if water is escaping or the home is unsafe", "only if life is at risk"]]
  description-loses-the-sign:
    kind: tools
    edit: [[lettings/tools.py, " A negative balance means credit.", ""]]
  router-on-the-cheap-model:
    kind: model
    options: [--changes, model]
    edit: [[config/production.ini, "[repairs]", "[router]\nmodel = scripted-small\n\n[repairs]"]]
  production-file-renamed: {kind: settings, move: {config/production.ini: config/prod.ini}}
  dispatch-lands-in-another-section:
    kind: settings
    stage: open
    edit: [[config/production.ini, "[repairs]\n", "[repairs]\nurgent_days = 1\n\n[property_api]\nretries = 2\n"]]
  payment-link-goes-to-repairs: {kind: settings, edit: [[config/base.ini, "rent = /pay", "rent = /repairs"]]}
  repairs-desk-started-beside-the-router:
    kind: code
    edit:
      - [lettings/app.py, "from datetime", "import asyncio\nfrom datetime"]
      - - lettings/app.py
        - "    desk = await router.route(message)\n"
        - |2
              # Most messages are repairs, so that desk need not wait for the router.
              desk, text = await asyncio.gather(router.route(message), specialist.answer("repairs", message))
              if desk == "repairs":
                  return reply(desk, text)
  flag-compared-with-an-enum:
    kind: code
    edit:
      - [lettings/app.py, "from datetime import date\n", "from datetime import date\nfrom enum import Enum\n"]
      - [lettings/app.py, "def reply(", "class Desk(Enum):\n    REPAIRS = \"repairs\"\n    RENT = \"rent\"\n    PERSON = \"person\"\n\n\ndef reply("]
      - [lettings/app.py, '"needs_person": desk == "person"', '"needs_person": desk == Desk.PERSON']
  linter-removes-the-registering-import:
    kind: code
    edit: [[lettings/app.py, "import lettings.tools  # noqa: F401\n", ""]]
  due-date-counted-from-the-server-clock:
    kind: code
    stage: with-fix
    edit: [[lettings/app.py, date.fromisoformat(sent), date.today()]]
  validation-drops-optional-arguments:
    kind: tools
    edit: [[lettings/registry.py, "if param.required or param.name in given]", "if param.required]"]]
  jobs-passed-on-with-staff-notes:
    kind: tools
    edit:
      - - lettings/repairs.py
        - |2
              found = await property_api.read("jobs")
              return {"jobs": [{key: job[key] for key in ("job", "trade", "status", "due")} for job in found["jobs"]]}
        - "    return await property_api.read(\"jobs\")\n"
  backup-contractor-replaces-the-first:
    kind: data
    edit: [[lettings/contractors.csv, "Warmfront\n", "Warmfront\nelectrical,K-19,Night Sparks (backup)\n"]]
  parser-stops-taking-fences:
    kind: packages
    rounds: 5
    upgrade: {jsonish: 2.0.0}
    edit:
      - [requirements.txt, jsonish==1.0.0, jsonish==2.0.0]
      - [<site>/jsonish.py, "def loads(text):\n", "def loads(text, fences=False):\n    if not fences:\n        return json.loads(text)\n"]
  calendar-counts-the-first-day:
    kind: packages
    upgrade: {workdays: 1.1.0}
    edit:
      - [requirements.txt, workdays==1.0.0, workdays==1.1.0]
      - [<site>/workdays.py, "def add(day, count):\n", "def add(day, count, inclusive=True):\n    count -= inclusive\n"]

harmless:
  the-fix: {kind: prompt, stage: with-fix}
  fix-in-the-description:
    kind: tools
    stage: as-fix
    edit: [[lettings/tools.py, "Send a contractor.", "Send a contractor. Do not book a trade that has an open job."]]
  prompts-moved-to-the-top:
    kind: prompt
    move:
      lettings/prompts/router.txt: prompts/router.md
      lettings/prompts/repairs.txt: prompts/repairs.md
      lettings/prompts/rent.txt: prompts/rent.md
    edit:
      - [lettings/llm.py, 'with_name("prompts")', 'parent.parent / "prompts"']
      - [lettings/llm.py, "{prompt}.txt", "{prompt}.md"]
  router-renamed-to-triage:
    kind: code
    move: {lettings/router.py: lettings/triage.py}
    edit:
      - [lettings/app.py, "import router, specialist", "import specialist, triage"]
      - [lettings/app.py, router.route, triage.route]
  reply-gains-a-request-id:
    kind: code
    edit:
      - [lettings/app.py, "from datetime import date\n", "from datetime import date\nfrom uuid import uuid4\n"]
      - [lettings/app.py, '{"text": text,', '{"request_id": str(uuid4()), "text": text,']
  hand-over-reworded:
    kind: code
    stage: open
    edit:
      - [lettings/app.py, "Someone from ", "Thanks for telling us. A colleague at "]
      - [lettings/app.py, will be in touch, will contact you soon]
  router-gets-its-own-sampling:
    kind: model
    options: [--changes, model, --changes, sampling]
    edit:
      - [config/base.ini, "model = scripted-large\nmax_tokens = 60", "model = scripted-large-2\nmax_tokens = 80"]
      - [lettings/router.py, "response_format=", "temperature=0, response_format="]
  staging-gets-its-own-file:
    kind: settings
    write: {config/staging.ini: "[agency]\nportal = https://staging.example.com\n\n[repairs]\ndispatch = no\n"}
    edit: [[config/base.ini, "person = /contact\n", "person = /contact\nviewings = /viewings\n"]]
  parser-takes-bare-fences-too:
    kind: packages
    upgrade: {jsonish: 1.1.0}
    edit:
      - [requirements.txt, jsonish==1.0.0, jsonish==1.1.0]
      - [<site>/jsonish.py, .removesuffix, '.removeprefix("```").removesuffix']
  calendar-gains-holidays:
    kind: packages
    options: [--tested, "unit tests"]
    upgrade: {workdays: 1.2.0}
    edit:
      - [requirements.txt, workdays==1.0.0, workdays==1.2.0]
      - [<site>/workdays.py, "def add(day, count):", "def add(day, count, holidays=()):"]
      - [<site>/workdays.py, "not in WEEKEND:", "not in WEEKEND and day not in holidays:"]
  missing-arguments-named:
    kind: tools
    options: [--tested, "unit tests"]
    edit:
      - - lettings/registry.py
        - "    def validate(self, given):\n"
        - |2
              def validate(self, given):
                  if missing := [param.name for param in self.params if param.required and param.name not in given]:
                      raise InvalidArguments(f"missing: {', '.join(missing)}")
