"""Extracting a helper, a constant or a variable is no change to a tool, and a slip in doing so is one."""

import ast

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from releases.changes.refactors.extractions import follow_extractions
from tests.releases.test_code_changes import PLAIN, named

SHOP = {
    "agent.py": """
import bank

class Desk:
    @tool
    async def close(self, account):
        self.open -= 1
        await bank.close(account, self.open)

@tool
def refund(order, amount, note):
    if amount > 200:
        return "too much"
    cents = round(amount * 100)
    bank.check(order)
    bank.pay(order, cents, open("note.txt").read().format(order=order, note=note))
    return bank.receipt(order) if note else None

def handle(message):
    return Agent(tools=[refund, Desk().close]).run(message)
"""
}
LIMIT = '    if amount > 200:\n        return "too much"\n'
CENTS = "    cents = round(amount * 100)\n"
CHECK = "    bank.check(order)\n"
NOTE = 'open("note.txt").read().format(order=order, note=note)'
CLOSE = "        self.open -= 1\n        await bank.close(account, self.open)\n"


def untested(old, new, added):
    source = SHOP["agent.py"]
    assert old in source
    return named(SHOP, source, f"{source.replace(old, new)}\n{added}\n")


def method(call, definition):
    return CLOSE, f"        {call}\n\n    {definition}\n", ""


@pytest.mark.parametrize(
    ("old", "new", "added"),
    [
        ("200", "MOST", "MOST = 200"),
        ("round(amount * 100)", "in_cents(amount)", "def in_cents(dollars, rate=100): return round(dollars * rate)"),
        (NOTE, "fill(order=order, note=note)", 'def fill(**given): return open("note.txt").read().format(**given)'),
        (
            CENTS + CHECK,
            "    cents = checked(order, amount)\n",
            "def checked(id, sum):\n    whole = round(sum * 100)\n    bank.check(id)\n    return whole",
        ),
        ("    bank.pay(order, cents, " + NOTE, f"    text = {NOTE}\n    bank.pay(order, cents, text", ""),
        ("    if amount > 200:", "    is_large = amount > 200\n    if is_large:", ""),
        method("await self.shut(account)", "async def shut(self, account):\n" + CLOSE),
    ],
)
def test_what_is_only_extracted_is_no_change(old, new, added):
    assert untested(old, new, added) == set()


@pytest.mark.parametrize(
    ("old", "new", "added"),
    [
        ("200", "MOST", "MOST = 2000"),
        ("200", "MOST", "MOST = 200\nMOST += 1"),
        ("round(amount * 100)", "in_cents(amount)", "@cache\ndef in_cents(dollars): return round(dollars * 100)"),
        ("round(amount * 100)", "in_cents()", "def in_cents(): return round(amount * 100)"),
        ("round(amount * 100)", "in_cents(amount, 1)", "def in_cents(dollars): return round(dollars * 100)"),
        ("round(amount * 100)", "in_cents(amount)", "def in_cents(dollars): round(dollars * 100)"),
        ("200", "MOST", "refund('A', 1, '')\nMOST = 200"),
        (LIMIT, "    limit(amount)\n", "def limit(amount):\n" + LIMIT),
        (CENTS, "    convert(amount)\n", "def convert(amount):\n" + CENTS),
        (CENTS + CHECK, CHECK + CENTS, ""),
        ("    return bank.receipt(order) if", "    receipt = bank.receipt(order)\n    return receipt if", ""),
        method("self.shut(account)", "async def shut(self, account):\n" + CLOSE),
        method(
            "await self.shut(account, self.open)",
            "async def shut(self, account, left):\n" + CLOSE.replace(", self.open", ", left"),
        ),
    ],
)
def test_a_slip_in_extracting_it_is_a_change(old, new, added):
    assert untested(old, new, added)


def test_so_it_is_with_the_loop_that_calls_the_tools():
    call = "DISPATCH[call.function.name](**json.loads(call.function.arguments))"
    inline = PLAIN["agent.py"].replace("run_tool(call))", f"{call})").replace("def run_tool", "def unused")
    for before, after in ((inline, PLAIN["agent.py"]), (PLAIN["agent.py"], inline)):
        before, after = (each.replace("def unused(call):\n    return " + call, "") for each in (before, after))
        assert named({"agent.py": before}, before, after, via="gateway") == set()


def expressions(*names):
    leaves = st.sampled_from([*names, "1", "box[0]", "effect(0)"])
    forms = ["effect({})", "({} - {})", "({} and {})", "({} if {} else 0)", "[{} for _ in (1, 2)][0]"]
    return st.recursive(leaves, lambda part: st.builds(str.format, st.sampled_from(forms), part, part), max_leaves=3)


def behaviour(source, *arguments):
    effects, box = [], [5]

    def effect(value):
        effects.append(value)
        box[0] += 1
        return len(effects)

    names = {"effect": effect, "box": box}
    exec(source, names)
    return names["tool"](*arguments), effects


@settings(max_examples=400)
@given(
    body=expressions("p", "q"),
    first=expressions("x", "y"),
    second=expressions("x", "y"),
    around=expressions("HERE", "HERE", "x", "(box[0] - HERE)"),
    as_variable=st.booleans(),
)
def test_functions_that_are_taken_for_the_same_do_the_same(body, first, second, around, as_variable):
    """The old function has the helper's text pasted in, which is often another program."""
    pasted = "".join({"p": first, "q": second}.get(letter, letter) for letter in body)
    old = f"def tool(x, y):\n    return {around.replace('HERE', pasted)}"
    if as_variable:
        new = f"def tool(x, y):\n    kept = {pasted}\n    return {around.replace('HERE', 'kept')}"
    else:
        call = f"helper({first}, {second})"
        new = f"def tool(x, y):\n    return {around.replace('HERE', call)}\ndef helper(p, q):\n    return {body}"
    before, after = ast.parse(old), ast.parse(new)
    follow_extractions(before, after)
    if before.body[0].body is after.body[0].body:
        assert [behaviour(old, x, 3) for x in (0, 2)] == [behaviour(new, x, 3) for x in (0, 2)]
