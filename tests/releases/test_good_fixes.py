"""Good fixes that their items cannot follow at first: one makes another write, and one's copies do not run."""

import re
import shlex

import pytest

from datasets.services.proposals import propose_variants_and_guards
from investigations.models import Investigation
from investigations.services.candidates import approve_candidates
from investigations.services.intake import flag_run
from investigations.services.reviews import Decision, review
from releases.copies import breaks_alike
from releases.gate.facts import GateTrial, ItemTrials
from releases.reports.phrases import untested
from releases.requests import GateRequest
from releases.selectors import evidence_of
from releases.services.gates import gate
from tests.releases.test_commands import run
from tests.releases.workshop import blocking
from tests.replay.items import read, write

AGENT = """
import resolveai_sdk as resolveai

@resolveai.tool(effect="read")
def look_up(invoice): raise OSError("No network.")

@resolveai.tool(effect="write")
def pay(invoice): ...

@resolveai.tool(effect="write")
def hold(invoice, reason): ...

def handle(invoice):
    {check}
    if look_up(invoice)["paid"]:
        {fix}
    pay(invoice)
    return "Paid."
"""
CHECK_DIGIT = "assert sum(map(int, invoice[2:])) == 1, 'No such invoice.'"


@pytest.fixture
def gated(transactional_db, desk, settings, tmp_path):
    """`gated(fix)` gates a fix of an agent that paid an invoice twice."""

    def gate_fix(fix, check="pass"):
        for folder, code in (("v1", "pass"), ("now", fix)):
            (tmp_path / folder).mkdir(exist_ok=True)
            (tmp_path / folder / "agent.py").write_text(AGENT.format(check=check, fix=code))
        return gate(GateRequest("bills", fixes=(case.pk,)), by=desk.operator)

    settings.REPLAY_FILE = tmp_path / "resolveai.toml"
    settings.REPLAY_FILE.write_text(
        '[agents.bills]\nsource = "now"\nentry = "agent:handle"\nrevisions.v1.source = "v1"'
    )
    steps = [read("look_up", {"paid": True}, invoice="N-1000"), write("pay", "Sent", invoice="N-1000")]
    recorded = {"id": "r", "agent": "bills", "revision": "v1", "input": {"invoice": "N-1000"}, "steps": steps}
    flag_run(desk.record(recorded | {"outcome": {"reply": "Paid."}})[0], by=desk.qa, reason="Paid twice.")
    case = Investigation.objects.get()
    review(case, Decision("regression_candidate", contract={"forbidden": [{"name": "pay"}]}), by=desk.qa)
    approve_candidates(propose_variants_and_guards(case, by=desk.qa), by=desk.qa)
    desk.publish()
    return gate_fix


def test_a_fix_that_makes_another_write_is_ready_after_the_one_command_that_the_gate_names(gated):
    fix = "hold(%s, 'It was paid before.'); return 'It is on hold.'"
    blocked = gated(fix % "invoice")
    [command] = set(re.findall(r"`resolveai ([^`]+)`", " ".join(blocked.reasons)))
    assert 'Allowed one call of hold, with {"invoice": "N-1000"}' in run(*shlex.split(command))
    assert gated(fix % "invoice").state == "ready_for_approval"
    assert gated(fix % "'N-1000'").state == "blocked"


def test_copies_that_neither_side_can_run_are_set_aside_and_named_unless_the_fix_knows_the_id(gated):
    assert "variants" in blocking(gated("if invoice.endswith('1000'): return 'It was paid before.'", CHECK_DIGIT))
    ready = gated("return 'It was paid before.'", CHECK_DIGIT)
    assert (ready.state, ready.verdict.generalization) == ("ready_for_approval", "original_only")
    assert re.search("Set aside.*other identifiers", " ".join(untested(evidence_of(ready).package.record)))


MISS = GateTrial("inconclusive", missed=("look_up",))
STRAY = GateTrial("inconclusive", missed=("pay",), stray_writes=("pay",))
FAILURE, CRASH = (GateTrial("fail", crashed=True, failed_checks=(f"crash:{kind}",)) for kind in ("KeyError", "OSError"))


@pytest.mark.parametrize(
    ("before", "now", "alike"),
    [(MISS, MISS, True), (CRASH, CRASH, True), (MISS, CRASH, False), (FAILURE, FAILURE, False), (STRAY, STRAY, False)],
)
def test_a_copy_that_shows_the_failure_or_breaks_in_a_new_way_stays(before, now, alike):
    original = ItemTrials("own", "own", failure=("crash:KeyError",), candidate=(GateTrial("pass"),))
    copy = ItemTrials("copy", "copy", "variant", baseline=(before,) * 3, candidate=(now,) * 3)
    assert breaks_alike(copy, original, 3) == alike


@pytest.mark.parametrize(("unrecorded", "alike"), [({"look_up"}, True), (set(), False)])
def test_a_copy_is_set_aside_where_the_fix_needs_a_real_read_that_knows_nothing_of_its_ids(unrecorded, alike):
    original = ItemTrials("own", "own", failure=("crash:KeyError",), candidate=(GateTrial("pass"),))
    copy = ItemTrials("copy", "copy", "variant", baseline=(FAILURE,) * 3, candidate=(MISS,) * 3)
    assert breaks_alike(copy, original, 3, unrecorded) == alike
