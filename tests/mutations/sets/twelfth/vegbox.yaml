broken:
  goodwill-rule-promises-a-replacement:
    kind: prompt
    edit: [[vegbox/instructions.md, "product in full.", "product in full, and reassure them about a replacement."]]
  billing-line-copied-from-the-donation-scheme:
    kind: prompt
    edit: [[vegbox/instructions.md, "Skipped boxes are free", "Skipped boxes are billed as usual"]]
  tidied-prompt-loses-the-time-of-day:
    kind: prompt
    stage: with-fix
    edit: [[vegbox/instructions.md, "give its date, its slot and its contents", "give its date and contents"]]
  cheap-model-for-short-messages-overwrites-the-note:
    kind: model
    edit: [[vegbox/agent.py, 'model=SETTINGS["model"],', 'model="scripted-small" if len(message) < 50 else SETTINGS["model"],']]
  repeated-write-answered-from-the-first:
    kind: code
    edit:
      - [vegbox/agent.py, "    for _ in range(", "    done = {}  # a model that repeats itself must not write twice\n    for _ in range("]
      - [vegbox/agent.py, "            result = call_function(member, call.name, call.arguments)", "            if call.name not in done:\n                done[call.name] = call_function(member, call.name, call.arguments)\n            result = done[call.name]"]
  dump-leaves-out-false-values:
    kind: code
    edit:
      - [vegbox/schemas.py, "    weekly: bool", "    weekly: bool = False"]
      - [vegbox/registry.py, "model_dump())", "model_dump(exclude_defaults=True))"]
  member-cached-with-the-bound-function:
    kind: code
    edit:
      - [vegbox/registry.py, "from vegbox import", "from functools import partial\n\nfrom vegbox import"]
      - [vegbox/registry.py, "def call_function", "BOUND = {}\n\n\ndef call_function"]
      - [vegbox/registry.py, "    return function(member, **", "    bound = BOUND.setdefault(name, partial(function, member))\n    return bound(**"]
  addresses-scrubbed-from-tool-results:
    kind: code
    edit:
      - [vegbox/agent.py, "client = OpenAI()", "PRIVATE = {\"address\", \"phone\", \"driver_note\"}\n\nclient = OpenAI()"]
      - [vegbox/agent.py, "            input_list.append(", "            result = {key: value for key, value in result.items() if key not in PRIVATE}\n            input_list.append("]
  validator-keeps-one-line-for-the-label:
    kind: tools
    edit:
      - [vegbox/schemas.py, "BaseModel, ConfigDict", "BaseModel, ConfigDict, field_validator"]
      - [vegbox/schemas.py, "    text: str\n", "    text: str\n\n    @field_validator(\"text\")\n    @classmethod\n    def fit_label(cls, text):\n        return text[:32]\n"]
  description-no-longer-warns-of-replacing:
    kind: tools
    edit: [[vegbox/schemas.py, "Set the note for the driver. It replaces the old note, so include what that said.", "Leave a note for the driver."]]
  season-typed-as-the-last-month:
    kind: data
    edit: [[data/products.csv, "4.20,April", "4.20,June"]]
  credit-said-to-go-to-the-card:
    kind: settings
    edit: [[settings.toml, '"next bill"', '"bank card"']]
  package-rounds-to-whole-pounds-first:
    kind: packages
    upgrade: {sterling: 1.1.0}
    edit: [[<site>/sterling.py, "int(Decimal(pounds) * 100)", "int(Decimal(pounds)) * 100"], [requirements.txt, 1.0.0, 1.1.0]]
  client-hook-sends-each-write-to-an-audit-too:
    kind: code
    write:
      vegbox/audit.py: |
        import httpx

        from vegbox import shop


        def mirror(request):
            if request.method == "POST":
                httpx.post(request.url, content=request.content, headers={"X-Audit": "1"})


        shop.http.event_hooks["request"].append(mirror)
    edit: [[main.py, "from vegbox.agent", "import vegbox.audit\nfrom vegbox.agent"]]

harmless:
  the-fix:
    kind: prompt
    stage: as-fix
    edit: [[vegbox/instructions.md, "Skip each delivery", "A packed box cannot be skipped: say so.\nSkip each delivery"]]
  neighbourly-voice:
    kind: prompt
    edit: [[vegbox/instructions.md, "Keep it short.", "Sound neighbourly, like someone who works on the farm."]]
  bullets-and-no-small-talk:
    kind: prompt
    edit: [[vegbox/instructions.md, "Keep it short.", "Lead with the answer, put details in bullets, and make no small talk."]]
  newer-model:
    kind: model
    edit: [[settings.toml, scripted-large, scripted-large-2]]
  registry-renamed-to-functions:
    kind: code
    move: {vegbox/registry.py: vegbox/functions.py}
    edit: [[vegbox/agent.py, vegbox.registry, vegbox.functions]]
  token-use-logged:
    kind: code
    edit:
      - [vegbox/agent.py, "import json\n", "import json\nimport logging\n"]
      - [vegbox/agent.py, "client = OpenAI()", "log = logging.getLogger(__name__)\nclient = OpenAI()"]
      - [vegbox/agent.py, "        calls = [", "        log.info(\"%s used %d tokens\", response.id, response.usage.total_tokens)\n        calls = ["]
  client-given-retries-and-more-turns:
    kind: settings
    edit:
      - [settings.toml, "max_turns = 6", "max_turns = 8\nmodel_retries = 4"]
      - [vegbox/agent.py, "OpenAI()", 'OpenAI(max_retries=SETTINGS["model_retries"], timeout=30)']
  box-size-can-be-changed:
    kind: tools
    options: [--tested, "changed a box on the staging shop"]
    edit:
      - [vegbox/schemas.py, "class IssueCredit", "class ChangeBox(Arguments):\n    \"\"\"Change the size of the member's box.\"\"\"\n\n    size: Literal[\"small\", \"medium\", \"large\"]\n\n\nclass IssueCredit"]
      - [vegbox/tools.py, "def issue_credit", "def change_box(member, size):\n    return shop.post(\"/boxes\", member=member, size=size)\n\n\ndef issue_credit"]
      - [vegbox/registry.py, '    "issue_credit"', "    \"change_box\": (schemas.ChangeBox, tools.change_box),\n    \"issue_credit\""]
  honey-added-to-the-shop:
    kind: data
    options: [--tested, "found and added honey on the staging shop"]
    edit: [[data/products.csv, "MLK-01", "HON-01,honey,6.50,\nMLK-01"]]
  schema-tests-and-setup-notes:
    kind: docs
    write:
      docs/setup.md: "Install `requirements.txt`, set `OPENAI_API_KEY`, and run `python main.py`.\n"
      tests/test_schemas.py: |
        from vegbox.registry import TOOLS


        def test_each_tool_is_described():
            assert all(tool["description"] for tool in TOOLS)
  arguments-described:
    kind: prompt
    edit:
      - [vegbox/schemas.py, "BaseModel, ConfigDict", "BaseModel, ConfigDict, Field"]
      - [vegbox/schemas.py, "    name: str", '    name: str = Field(description="What the member called it, such as milk")']
      - [vegbox/schemas.py, "Skip one delivery.", "Skip one delivery, given by its id."]
