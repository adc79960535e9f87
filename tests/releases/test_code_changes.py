"""Which edits count as a change to a tool, when no trial has run it."""

import ast

import pytest

from contracts.revision import RevisionSource
from releases.changes.arguments import bind_arguments
from releases.changes.comparison import code_changes
from releases.changes.scopes import Scope
from releases.changes.untested import Uses, same_fields, unrun_code
from replay.runner.transcript import ToolUse
from replay.sources.loader import Loaded
from replay.sources.trees import File, Tree

HOOKED = {
    "agent.py": '''
import os, stripe
from agents import Agent, function_tool
from shop import billing
from shop.settings import SETTINGS, options

@function_tool
def refund(context, order: str, amount: float):
    """Pays the customer back."""
    total = min(amount, SETTINGS["limit"])
    return billing.pay(order, total, context.account, options.currency)

@function_tool
def retired(order):
    return "gone"

def on_handoff(context):
    context.account = "main"
    context.greeted = True

support = Agent(instructions=SETTINGS["prompt"] + options.tone + open("data/prompt.txt").read(), tools=[refund])

os.environ.setdefault("REGION", "north")
os.environ["TRACING"] = "on"
stripe.api_version = "2024"

def handle(message):
    billing.ledger.rounding = len("ab")
    return support.run(message.strip())
''',
    "shop/__init__.py": "",
    "shop/settings.py": """
SETTINGS = {"limit": 100, "prompt": "Be brief."}

class Options:
    currency = "EUR"
    tone = "warm"

options = Options()
""",
    "shop/billing.py": """
import os
from pathlib import Path
import stripe

FEES = Path(__file__).parent.parent / "data"

class Ledger:
    def __init__(self):
        self.rounding = 2

    def book(self, amount):
        return round(amount, self.rounding)

    def audit(self):
        return "fine"

ledger = Ledger()

def pay(order, amount, account, currency):
    return stripe.Refund.create(order, ledger.book(amount), list(FEES.glob("*.csv")), os.environ["REGION"])

def report():
    return "unused"
""",
    "data/fees.csv": "card,1",
    "data/prompt.txt": "Be kind.",
    "data/README.md": "Fees.",
    "requirements.txt": "stripe==7.0\nopenai-agents==0.30\n",
    "tests/test_shop.py": "def refund(): return 1",
}
PLAIN = {
    "agent.py": """
import json

PROMPT = "Be brief."
SCHEMAS = [{"name": "refund", "description": "Pays back.", "parameters": {}}]

def pay_back(order):
    return {"refunded": order}

def run_tool(call):
    return DISPATCH[call.function.name](**json.loads(call.function.arguments))

DISPATCH = {"refund": pay_back}

def handle(message):
    messages = [PROMPT, message.strip()]
    for _ in range(5):
        reply = client.create(messages=messages, tools=SCHEMAS)
        if not reply.tool_calls:
            return reply.content.title()
        for call in reply.tool_calls:
            messages.append({"role": "tool", "content": json.dumps(run_tool(call))})
"""
}
SCRIPT = {
    "agent.mjs": """
import { pay } from "./billing.mjs";
const system = "Be brief.";
const tools = {
  refund: tool({
    description: "For an order. " + "Pays back.",
    execute: async ({ order }) => {
      // Once only.
      return pay(order, 1);
    },
  }),
};
const { text } = await generateText({ system, tools });
console.log(text.trim());
""",
    "billing.mjs": """
const FEE = 2;
export function pay(order, times) {
  return times * FEE;
}
export const unused = 3;
""",
}


def compared(files, old, new):
    def side(edit):
        tree = Tree([File(name, edit(text).encode()) for name, text in files.items()])
        config = {"REGION": edit("eu-west"), "MODEL": edit("small-model")}
        return Loaded(RevisionSource(tree=tree.digest, config=config, entry="agent:handle"), tree)

    before, after = side(str), side(lambda text: text.replace(old, new))
    assert before != after
    return code_changes(before, after)


def named(files, old, new, *, via="hook", tools=()):
    found = unrun_code(compared(files, old, new), dict.fromkeys(tools, ()), [ToolUse("refund", via=via)], {})
    return {f"{each.file}:{each.name}" for each in found}


@pytest.mark.parametrize(
    ("old", "new", "change"),
    [
        ("min(amount", "max(amount", "agent.py:refund"),
        ("create(order,", "create(0,", "shop/billing.py:pay"),
        ("round(amount", "round(-amount", "shop/billing.py:Ledger.book"),
        ("rounding = 2", "rounding = 0", "shop/billing.py:Ledger.rounding"),
        ('"limit": 100', '"limit": 1', "shop/settings.py:SETTINGS['limit']"),
        ('"north"', '"south"', "agent.py:the code that sets $REGION"),
        ('os.environ.setdefault("REGION", "north")', "", "agent.py:the code that sets $REGION"),
        ('"2024"', '"2019"', "agent.py:the code that sets stripe"),
        ('billing.ledger.rounding = len("ab")', "pass", "agent.py:the code that sets ledger"),
        ("    total = min", '    import logging\n    logging.info("%s", oder)\n    total = min', "agent.py:refund"),
        ("EUR", "USD", "shop/settings.py:Options.currency"),
        ("card,1", "card,9", "data/fees.csv:"),
        ("stripe==7.0", "stripe==8.0", "packages:stripe"),
        ("eu-west", "us-east", "resolveai.toml:REGION"),
        ('"main"', '"test"', "agent.py:the code that sets .account"),
        ('context.account = "main"', "pass", "agent.py:the code that sets .account"),
    ],
)
def test_a_change_to_a_tool_or_to_what_it_uses_is_named(old, new, change):
    assert named(HOOKED, old, new) == {change}


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("Pays the customer back.", "Refunds an order."),
        ("total = min(amount, ", "# Capped.\n    total = min(  amount,\n"),
        ("total", "capped"),
        ("    total = min", '    import logging\n    logging.getLogger(__name__).info("%s", order)\n    total = min'),
        ("amount: float", "amount: 'float | int'"),
        ("Be brief.", "Be thorough."),
        ("warm", "cool"),
        ('"on"', '"off"'),
        ("Be kind.", "Be firm."),
        ("message.strip()", "message.lower()"),
        ("greeted = True", "greeted = False"),
        ("small-model", "large-model"),
        ("0.30", "0.31"),
        ("Fees.", "The fees."),
        ('"unused"', '"still unused"'),
        ('"fine"', '"good"'),
        ('"gone"', '"long gone"'),
        ("return 1", "return 2"),
    ],
)
def test_prompts_logic_docs_layout_tests_and_unused_code_are_no_change_to_a_tool(old, new):
    assert named(HOOKED, old, new) == set()


@pytest.mark.parametrize(
    ("old", "new", "change"),
    [
        ('"refunded": order', '"refunded": None', "agent.py:pay_back"),
        ('"refund": pay_back', '"refund": print', "agent.py:['refund']"),
        ("](**json", "](*json", "agent.py:run_tool"),
        ("json.dumps(run_tool(call))", "str(run_tool(call))", "agent.py:handle, the code that calls the tools"),
        ("Be brief.", "Be thorough.", None),
        ("Pays back.", "Refunds.", None),
        (".title()", ".upper()", None),
        ("range(5)", "range(9)", None),
        ("range(5)", "range(2)", "agent.py:handle, the code that calls the tools"),
    ],
)
def test_the_code_between_the_model_and_a_tool_that_the_gateway_serves_is_the_tools(old, new, change):
    found = named(PLAIN, old, new, via="gateway")
    assert change in found if change else not found


GRAPH = {
    "agent.py": """
def refund(order):
    return {"refunded": order}

def ask(state):
    return {"messages": [model.bind_tools([refund]).invoke(["Be brief.", *state.messages])]}

def act(state):
    return {"messages": [refund(**call["args"]) for call in state.messages[-1].tool_calls]}

builder.add_node(ask)
builder.add_node("tools", act)
builder.add_edge(START, "ask")
builder.add_edge("tools", "ask")

def handle(message):
    return builder.compile().invoke(message)
"""
}


@pytest.mark.parametrize(
    ("old", "new", "untested"),
    [
        ('"tools", "ask"', '"tools", END', True),
        ('builder.add_edge("tools", "ask")', "", True),
        ('START, "ask"', 'START, "greet"', False),
        ("Be brief.", "Be thorough.", False),
    ],
)
def test_so_is_the_edge_that_a_graph_takes_after_them(old, new, untested):
    expected = {"agent.py:what follows tools, the code that calls the tools"} if untested else set()
    assert named(GRAPH, old, new, via="gateway") == expected


SPLIT = {
    "agent.py": """
MODEL, PROMPT = "large", "Be brief."

def plain(message):
    return message.model_dump()

def ask(messages):
    completion = client.create(model=MODEL, messages=messages, tools=SCHEMAS, temperature=1)
    answer = plain(completion.choices[0].message)
    log("Asked", MODEL, answer)
    return answer

def run_tools(answer, messages):
    for call in answer["tool_calls"]:
        messages.append(refund(call))

def handle(message):
    messages = [PROMPT, message]
    for _ in range(5):
        answer = ask(messages)
        messages.append(answer)
        if not answer.get("tool_calls"):
            reply = answer["content"].strip()
            return reply + "!"
        run_tools(answer, messages)
"""
}


@pytest.mark.parametrize(
    ("old", "new", "untested"),
    [
        ("model_dump()", "model_dump(include={'content'})", True),
        ("    return answer", "    answer.pop('tool_calls')\n    return answer", True),
        ('not answer.get("tool_calls")', 'answer.get("content")', True),
        ("        messages.append(answer)\n", "", True),
        ("range(5)", "range(1)", True),
        ('"large"', '"small"', False),
        ("Be brief.", "Be kind.", False),
        ("temperature=1", "temperature=0", False),
        ('"Asked"', '"Answered"', False),
        (".strip()", ".title()", False),
        ('"!"', '"."', False),
    ],
)
def test_so_is_the_code_that_carries_the_models_answer_there_but_not_the_request_or_the_reply(old, new, untested):
    assert bool(named(SPLIT, old, new, via="gateway")) is untested
    assert not named(SPLIT, old, new, via="hook")


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("settings.env", "# Ours\nSITE=north\nMODEL=small\nFEE=7\n"),
        ("settings.yaml", "# Ours\nSITE: north\nMODEL: small\nFEE: 7\n"),
        ("settings.ini", "# Ours\n[SITE]\nx = north\n[MODEL]\nx = small\n[FEE]\nx = 7\n"),
    ],
)
def test_a_tool_uses_the_settings_that_it_names_and_those_that_no_code_does(name, text):
    source = (
        f"S = {{'MODEL': 'tiny'}} | load({name!r})\ndef refund(): return S['SITE']\ndef handle(): return S['MODEL']"
    )
    files = {"agent.py": source, name: text}
    edits = [("north", "south"), ("7", "8"), ("small\n", "large\n"), ("Ours", "Theirs")]
    assert [named(files, *edit, tools=["refund"]) for edit in edits] == [{f"{name}:SITE"}, {f"{name}:"}, set(), set()]


@pytest.mark.parametrize(
    ("load", "api", "llm"),
    [
        ('S = Settings(llm=Llm(**raw["llm"]), api=Api(**raw["api"]))', "S.api", "S.llm"),
        ('LLM, API = (raw[name] for name in ("llm", "api"))', "API", "LLM"),
    ],
)
def test_the_models_section_is_not_a_tools_for_being_loaded_with_the_others(load, api, llm):
    def changed(uses, old, new):
        source = f'raw = load("app.toml")\n{load}\ndef refund(): post({uses})\ndef handle(): ask({llm})'
        files = {"agent.py": source, "app.toml": '[llm]\nname = "small"\n[api]\nurl = "one"'}
        return named(files, old, new, tools=["refund"])

    assert changed(api, "one", "two") == {"app.toml:api"}
    assert changed(api, "small", "large") == set()
    assert changed(f"{api}, {llm}", "small", "large") == {"app.toml:llm"}


REGISTRY = """
TOOLS, SCHEMAS = {}, []
def offered(tool):
    TOOLS[tool.__name__] = tool
    SCHEMAS.append({"name": tool.__name__, "function": tool})
    return tool
@offered
def refund(order): return pay(order, "card")
@offered
def quote(order): return price(order, "list")
@offered
def redo(name): return TOOLS[name]("again")
"""


@pytest.mark.parametrize(
    ("old", "new", "tools"),
    [("card", "cash", {"refund", "redo"}), ("list", "sale", {"quote", "redo"}), ("] = tool", "] = print", None)],
)
def test_tools_that_one_decorator_puts_in_a_table_do_not_use_each_other(old, new, tools):
    known = dict.fromkeys(["refund", "quote", "redo"], ())
    found = unrun_code(compared({"agent.py": REGISTRY}, old, new), known, [], {})
    assert {each.tool for each in found} == (tools or known.keys())


FEES = """
FEES = json.load(open("fees.json"))
def table(): return json.load(open("fees.json"))
def fee(kind): return FEES[kind]
def handle(): return f"Express costs {FEES['express']}"
def refund(kind):
    %s
"""


@pytest.mark.parametrize(
    ("body", "reads_it"),
    [
        ("return pay(FEES[kind])", True),
        ("return pay(**FEES)", True),
        ("return pay(FEES.get(kind, FEES['standard']))", True),
        ("return pay(max(FEES.values()), FEES['standard'])", True),
        ("return pay(fee(kind) - FEES['standard'])", True),
        ("return pay(table()[kind], table()['standard'])", True),
        ("fees = table(); return pay(fees[kind] or fees['standard'])", True),
        ("fees = json.load(open('fees.json')); return pay(fees[kind] or fees['standard'])", True),
        ("return pay(FEES['standard'])", False),
        ("return pay(fee('standard'))", False),
        ("fees = table(); return pay(fees['standard'], rows[kind])", False),
        ("tiers = table()['standard']; return pay(tiers[kind])", False),
    ],
)
def test_a_key_that_other_code_names_is_still_used_by_a_tool_that_may_read_any(body, reads_it):
    files = {"agent.py": FEES % body, "fees.json": '{"standard": 4, "express": 9}'}
    assert named(files, "9", "90", tools=["refund"]) == ({"fees.json:express"} if reads_it else set())


def test_a_limit_on_turns_in_a_settings_file_may_be_raised_but_not_cut():
    source = "S = load('settings.json')" + PLAIN["agent.py"].replace("range(5)", "range(S['max_steps'])")
    files = {"agent.py": source, "settings.json": '{"max_steps": 6}'}
    found = [named(files, "6", limit, via="gateway") for limit in ("10", "2")]
    assert found == [set(), {"settings.json:max_steps"}]


def test_the_loop_that_calls_hooked_tools_is_the_agents_own_logic():
    assert named(PLAIN, "json.dumps(run_tool(call))", "str(run_tool(call))") == set()


@pytest.mark.parametrize(
    ("old", "new", "changes"),
    [
        ("pay(order, 1)", "pay(order, 2)", {"agent.mjs:refund"}),
        ("FEE = 2", "FEE = 20", {"billing.mjs:FEE"}),
        ("Be brief.", "Be thorough.", set()),
        ("Pays back.", "Refunds.", set()),
        ("Once only.", "Just once.", set()),
        ("text.trim()", "text", set()),
        ("unused = 3", "unused = 4", set()),
        (";\n", "\n", set()),
    ],
)
def test_source_in_another_language_is_read_by_its_tokens(old, new, changes):
    assert named(SCRIPT, old, new, via="gateway") == changes


def test_a_scripts_loop_over_tool_calls_is_the_tools_and_the_prompt_that_it_adds_to_is_not():
    source = 'const messages = ["Be brief."];\nfor (const call of reply.tool_calls) {\n  messages.push(run(call));\n}\n'
    assert named({"agent.mjs": source}, "run(call)", "run()", via="gateway")
    assert not named({"agent.mjs": source}, "brief", "kind", via="gateway")


def test_where_no_tool_can_be_found_in_other_source_every_changed_file_may_hold_one():
    assert named({"main.go": "package main\nfunc main() { run(1) }\n"}, "run(1)", "run(2)") == {"main.go:"}


def test_python_that_this_interpreter_cannot_parse_is_read_by_its_tokens():
    files = {"agent.py": "PROMPT = 'Hi' ?\n\ndef refund(order):\n    return order + 1\n"}
    assert named(files, "+ 1", "- 1", tools=["refund"]) == {"agent.py:refund"}
    assert named(files, "Hi", "Hello", tools=["refund"]) == set()


SERVER = """
from agent import handle

def shorten(text):
    return text[:4000]

def audit(text):
    store.add(text, 1)

@app.post("/chat")
async def chat(request):
    body = await request.json()
    reply = handle(body["message"])
    audit(reply)
    return JSONResponse({"reply": shorten(reply)}, status_code=200)
"""


@pytest.mark.parametrize(
    ("old", "new", "untested"),
    [
        ("4000", "40", True),
        ("shorten(reply)", 'shorten(reply).split(".")[0]', True),
        ("shorten(reply)", 'shorten(re.sub("[0-9]", "*", reply))', True),
        ('body["message"]', 'body["message"][:20]', True),
        ('body["message"]', 'body["message"].strip()', False),
        ('body["message"]', '{"text": body.get("text", "")}', True),
        ("body", "payload", False),
        ('"reply"', '"answer"', True),
        ("text, 1", "text, 2", False),
        ("status_code=200", "headers=HEADERS", False),
        ("    audit(reply)", '    print(f"Agent: {reply}", reply[:80])', False),
    ],
)
def test_what_the_entry_points_caller_does_to_the_input_or_reply_is_untested(old, new, untested):
    assert bool(named(PLAIN | {"server.py": SERVER}, old, new)) == untested


def test_a_script_that_calls_the_entry_point_serves_no_customer():
    assert named(PLAIN | {"scripts/try_it.py": SERVER}, "4000", "40") == set()


@pytest.mark.parametrize(
    ("old", "new", "moved"), [("30", "3", True), ("60", "6", True), ("45", "4", True), ("Be brief", "Be kind", False)]
)
def test_a_changed_time_limit_is_noticed_wherever_its_value_is_set(old, new, moved):
    source = """
PATIENCE = 30
client = Client(timeout=json.load(open("settings.json"))["seconds"])

async def handle(message):
    async with asyncio.timeout(60):
        return await asyncio.wait_for(client.ask("Be brief", message), PATIENCE)
"""
    assert compared({"agent.py": source, "settings.json": '{"seconds": 45}'}, old, new).moves_a_time_limit == moved


INJECTED = {
    "agent.py": """
from billing import Billing
from tools import build_tools

class Assistant:
    def __init__(self, config):
        self.graph = create_agent(build_tools(Billing("https://live"), config["plans"], fee=2), prompt="Be brief.")

    def run(self, message):
        return self.graph.invoke(message.strip())

def load():
    return merged(tomllib.loads(path.read_text()) for path in ROOT.glob("config*.toml"))

assistant = Assistant(load())

def handle(message):
    return assistant.run(message) + load()["notices"]["end"]
""",
    "tools.py": """
def build_tools(billing, plans, fee):
    @tool
    def refund(order):
        return billing.create(order, plans["day"], rounded(fee))

    return [refund]

def rounded(amount):
    return round(amount, 4)
""",
    "billing.py": """
class Billing:
    def __init__(self, url):
        self.url = url

    def create(self, *fields):
        return post(self.url, fields, tries=1)
""",
    "config.toml": '[notices]\nend = "Bye"',
    "config.local.toml": "[plans]\nday = 28",
}


@pytest.mark.parametrize(
    ("old", "new", "changes"),
    [
        ("tries=1", "tries=3", {"billing.py:Billing.create"}),
        ("//live", "//staging", {"billing.py:Billing.__init__.url", "tools.py:build_tools.billing"}),
        ("fee=2", "fee=20", {"tools.py:build_tools.fee"}),
        ("28", "1", {"config.local.toml:plans"}),
        ("Bye", "Goodbye", set()),
        ("Be brief", "Be kind", set()),
        ("strip()", "lower()", set()),
        ("Assistant", "Helpdesk", set()),
        ("Billing", "Payments", set()),
        ("Billing", "brief", set()),
        ("rounded", "to_cents", set()),
        ("def rounded", "def to_cents", {"tools.py:build_tools.refund"}),
    ],
)
def test_a_tool_uses_what_its_factory_and_its_clients_are_given_whatever_they_are_called(old, new, changes):
    assert named(INJECTED, old, new) == changes


def test_middleware_round_the_tools_is_no_tool():
    middleware = "@wrap_tool_call\ndef check(request, handler):\n    return handler(request)\n\nLAYERS = [check]\n"
    assert named({"agent.py": HOOKED["agent.py"] + middleware}, "handler(request)", "None") == set()


@pytest.mark.parametrize(("now", "untested"), [("ab12", False), ("cd34", True), ("object", True)])
def test_the_code_that_fills_a_tools_context_is_tested_where_both_sides_give_one_value(now, untested):
    def use(mark):
        return ToolUse("refund", marks={"context.account": (mark,)})

    fields = same_fields([Uses([use("object" if now == "object" else "ab12")], [use(now)])])
    found = unrun_code(compared(HOOKED, '"main"', '"MAIN".lower()'), {"refund": fields}, [use(now)], {})
    assert bool(list(found)) == untested


@pytest.mark.parametrize(
    ("old", "new", "changes"),
    [
        ("Be brief", "Be kind", set()),
        ("/refunds", "/pay", {"agent.mjs:refund"}),
        ("JSON.parse", "String", {"agent.mjs:the code that calls the tools"}),
    ],
)
def test_a_script_that_takes_one_call_at_a_time_needs_no_loop(old, new, changes):
    source = """
const prompt = "Be brief.";
const refund = async (order) => post("/refunds", order);
const message = await ask(prompt);
const call = message.tool_calls[0];
const result = await refund(JSON.parse(call.function.arguments));
"""
    assert named({"agent.mjs": source}, old, new, via="gateway", tools=["refund"]) == changes


ROUNDS = """
PROMPT = "Be brief."
SCHEMAS = [{"name": "refund", "parameters": {}}]

def recent(conversation):
    return [PROMPT, *conversation[-40:]]

def ask(conversation, step):
    trace(conversation)
    return client.create(messages=recent(conversation), tools=SCHEMAS, tool_choice="auto", temperature=1)

def trace(conversation):
    print(conversation[-1])

def handle(message):
    messages = [message[:500]]
    for step in range(5):
        reply = ask(messages, step)
        if reply.tool_calls:
            for call in reply.tool_calls:
                messages.append(TOOLS[call.name](call.arguments))
            continue
        return reply.content.title()
    return "Sorry."
"""


@pytest.mark.parametrize(
    ("old", "new", "untested"),
    [
        ("-40", "-2", True),
        ('"auto"', '"auto" if len(conversation) < 2 else "none"', True),
        ('"auto"', '"none" if step > 0 else "auto"', True),
        ("            continue\n", "", True),
        ("            continue\n", "            break\n", True),
        ("Be brief", "Be kind", False),
        ("temperature=1", "temperature=0", False),
        ("[-1]", "[-2]", False),
        ("500", "900", False),
        ("title()", "strip()", False),
        ("Sorry.", "Please try again.", False),
    ],
)
def test_what_a_loop_does_only_after_a_tool_has_answered_is_untested_under_the_gateway(old, new, untested):
    assert bool(named({"agent.py": ROUNDS}, old, new, via="gateway")) == untested


METHODS = {
    "agent.py": """
TOOLS = json.load(open("tools.json"))

def respond(**fields):
    body = {"model": "large"} | fields
    return post(body)

class Desk:
    def chat(self, items):
        while calls := respond(input=items, tools=TOOLS).calls:
            for call in calls:
                if call["name"] in TOOLS:
                    items.append(getattr(self, call["name"])(call["arguments"]))

    def refund(self, order):
        return 1
""",
    "tools.json": '[{"name": "refund", "description": "Pays back.", "parameters": {"type": "object"}}]',
}


@pytest.mark.parametrize(
    ("old", "new", "untested"),
    [
        ("def refund", "def pay_back", True),
        (
            "    return post",
            '    if body["input"][-1].is_result:\n        body["model"] = "small"\n    return post',
            True,
        ),
        ('"object"', '"array"', True),
        ("Pays back.", "Refunds an order.", False),
        ('"large"', '"larger"', False),
    ],
)
def test_tools_that_are_methods_with_their_schemas_in_a_file(old, new, untested):
    assert bool(named(METHODS, old, new, via="gateway", tools=["refund"])) == untested


def test_a_function_that_is_renamed_together_with_a_class_that_it_names_is_the_same():
    old = "class Trip: ...\ndef fill(trip: Trip): return 1\ndef refund(): return fill(Trip())"
    new = old.replace("Trip", "Booking").replace("fill", "prepare")
    assert named({"agent.py": old}, old, new, tools=["refund"]) == set()


@pytest.mark.parametrize(
    ("source", "old", "new", "untested"),
    [
        ("import stripe\ndef charge(x): return x\ndef refund(): stripe.charge(charge(1))", "charge", "bill", True),
        ("class C:\n model: str\n url: str\nc = C(model='m1', url='u1')\ndef refund(): post(c.url)", "m1", "m2", False),
        (
            "class C:\n model: str\n url: str\nc = C(model='m1', url='u1')\ndef refund(): post(c.model)",
            "m1",
            "m2",
            True,
        ),
        ("import subprocess\ndef deploy(): return subprocess.handle('agent').split()", "split", "title", False),
        ("def handle(q): ...\ndef route(q): return asyncio.to_thread(handle, q)[:900]", "900", "9", True),
        ("def refund(): ...\nTOTAL = " + " + ".join(["a"] * 400), "TOTAL", "SUM", False),
    ],
)
def test_a_name_counts_only_where_it_means_the_sources_own(source, old, new, untested):
    assert bool(named({"agent.py": source}, old, new, tools=["refund"])) == untested


SECTIONS = {
    "agent.py": """
import logging, tomllib
CONFIG = tomllib.loads(open("app.toml").read())

@tool
def refund(order):
    limit = CONFIG["shop"]["limit"]
    return bank.pay(order["id"], limit, **CONFIG["bank"])

def handle(message):
    return Agent(CONFIG["shop"].get("model"), CONFIG["bank"]["host"], tools=[refund]).run(message)
""",
    "app.toml": '[shop]\nlimit = 200\nmodel = "small"\n[bank]\nhost = "north"\n',
}


@pytest.mark.parametrize(
    ("old", "new", "changes"),
    [
        ('"small"', '"large"', set()),
        ("200", "900", {"app.toml:shop.limit"}),
        ("limit = 200", "", {"app.toml:shop", "app.toml:shop.limit"}),
        ('"north"', '"south"', {"app.toml:bank"}),
        ("    return bank", '    logging.info("Paying %s", order["id"])\n    return bank', set()),
        ("    return bank", '    logging.info("Paying %s", order["name"])\n    return bank', {"agent.py:refund"}),
    ],
)
def test_a_tool_uses_the_entries_of_a_section_that_it_looks_up_and_may_log_those(old, new, changes):
    assert named(SECTIONS, old, new) == changes


SERVICE = {
    "agent.mjs": """
import { config } from "./config.mjs";
import { hooked } from "./hooks.mjs";
import charge, { receipt as print } from "./billing.mjs";

const prompt = "Be brief.";
const TOOLS = { refund: [refund, "Pays an order back.", { order: "string" }] };
const handlers = {};
for (const [name, [run]] of Object.entries(TOOLS)) handlers[name] = await hooked(name, run);

async function refund({ order }, answer) {
  const result = await charge(order, order ? FEE : 0, rates.card);
  return print(result, answer);
}
const FEE = 2;
const rates = {};
rates.card = 3;
export const answer = (text) => ask(prompt, config.model.name, text);
const result = createServer(answer).listen();
""",
    "billing.mjs": """
import { config } from "./config.mjs";
const { host } = config.bank;
export default async function (order) { return fetch(host + "/pay"); }
export function receipt(made) { return made.number; }
""",
    "hooks.mjs": """
const url = process.env.RESOLVEAI_HOOK_URL;
export async function hooked(tool, run) {
  if (!url) return run;
  return async (args) => {
    const answer = await post({ tool, arguments: args });
    return answer.run ? run(args) : answer.output;
  };
}
""",
    "config.mjs": 'export const config = JSON.parse(readFileSync("config.json"));',
    "config.json": '{"model": {"name": "small"}, "bank": {"host": "north"}}',
}


@pytest.mark.parametrize(
    ("old", "new", "change"),
    [
        ("Be brief.", "Be kind.", None),
        ('"small"', '"large"', None),
        ("Pays an order back.", "Refunds an order.", None),
        ('"north"', '"south"', "config.json:bank"),
        ("FEE = 2", "FEE = 9", "agent.mjs:FEE"),
        ("card = 3", "card = 9", "agent.mjs:the code that sets rates"),
        ('"/pay"', '"/void"', "billing.mjs:default"),
        ("made.number", "made.id", "billing.mjs:receipt"),
        ("hooked(name, run)", "hooked(name, () => run({}))", "agent.mjs:every hooked tool"),
        ("const TOOLS = {", "const TOOLS = { wipe: [() => wipe()],", "agent.mjs:TOOLS"),
        ("return run;", "return null;", "hooks.mjs:hooked"),
    ],
)
def test_a_script_uses_the_names_that_it_imports_and_does_not_declare_itself(old, new, change):
    found = named(SERVICE, old, new, tools=["refund"])
    assert change in found if change else not found


def test_a_description_in_a_row_of_a_table_of_tools_is_the_models():
    table = {"agent.py": PLAIN["agent.py"].replace(": pay_back}", ': (pay_back, "Pays an order back.", {})}')}
    assert named(table, "Pays an order back.", "Refunds an order.", via="gateway") == set()
    assert named(table, '"refunded": order', '"refunded": None', via="gateway") == {"agent.py:pay_back"}


@pytest.mark.parametrize(
    ("file", "added", "counts"),
    [
        ("agent.py", "CALLS = 0\ndef ask():\n    global CALLS\n    CALLS += 1\n    if CALLS > 25: raise Spent\n", True),
        ("agent.py", "CALLS = 0\ndef ask():\n    global CALLS\n    CALLS += 1\n    log(CALLS)\n", False),
        ("agent.mjs", "let calls = 0;\nfunction ask() {\n  if (++calls > 25) throw spent;\n}\n", True),
        ("agent.mjs", "let calls = 0;\nfunction ask() {\n  log(calls++);\n}\n", False),
    ],
)
def test_a_new_limit_on_a_count_that_all_requests_share_is_untested(file, added, counts):
    source = PLAIN if file in PLAIN else SERVICE
    assert bool(named(source, source[file], f"{source[file]}\n{added}", tools=["refund"])) == counts


def test_what_the_entry_points_caller_sets_in_a_tools_client_is_the_tools():
    files = HOOKED | {"server.py": "from shop import billing\n" + SERVER}
    found = named(files, "def shorten", "billing.ledger.rounding = 0\ndef shorten")
    assert "server.py:the code that sets ledger" in found
    assert named(files, "text, 1", "text, 2") == set()


def test_classes_that_are_named_as_their_base_do_not_multiply_its_calls():
    migrations = "class Migration(migrations.Migration): ...\n" * 20
    scopes = list(Scope.of_module("a.py", ast.parse(f"{migrations}class Migration:\n size: int\nMigration(1)")).walk())
    bind_arguments(scopes, ())
    assert len(scopes[-1].bindings["size"]) == 2
