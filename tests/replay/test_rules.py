from datetime import UTC, datetime

import pytest
from msgspec.structs import replace

from contracts.rules import AgentRules, Rule
from replay.items.store import draft_item
from runs.services.agents import set_rules
from tests.replay.items import contract, item, read, user, write

IN_TIME = Rule(name="in-time", says="Refunds end in 2020.", tools=("refund",), require="now < date('2021-01-01')")
AGENT = """
@resolveai.tool(effect="write")
def refund(): ...

def handle(message, history=()):
    refund()
    return "Done."
"""


@pytest.mark.parametrize(("year", "verdict"), [(2020, "pass"), (2021, "fail")])
def test_a_rule_judges_a_trial_at_the_time_that_its_agent_saw(project, operator, year, verdict):
    project.write(AGENT)
    set_rules("support", AgentRules(policy=(IN_TIME,)), by=operator)
    spec = item(write("refund"), expect={"actions": [{"name": "refund"}]})
    assert project.one(replace(spec, clock=datetime(year, 6, 1, tzinfo=UTC))).verdict == verdict


def test_a_rule_sees_the_turns_before_an_item(project, desk):
    project.write(AGENT)
    verified = Rule(name="verified", says="Verify first.", tools=("refund",), require="called('verify')")
    set_rules("support", AgentRules(policy=(verified,)), by=desk.operator)
    first, second = [user("It is me."), read("verify", True)], [user("Refund it."), write("refund")]
    turn = {"agent": "support", "case": "c", "input": {"message": "Hi"}}
    _, stored = desk.record(turn | {"id": "1", "steps": first}, turn | {"id": "2", "steps": second})
    expect = {"actions": [{"name": "refund"}]}
    cut, alone = item(*first, *second, expect=expect, turn=1), item(*second, expect=expect)
    of_the_case = draft_item(stored, contract(**expect))
    assert [project.one(each).verdict for each in (cut, of_the_case, alone)] == ["pass", "pass", "fail"]
    assert of_the_case.origins == ("2", "1")
