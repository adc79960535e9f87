import pytest

from releases.gate.facts import GateTrial
from resolveai_sdk.replay import memory, notes
from tests.releases.facts import blocks, failure, item, steady, verdict_of

DELETES = GateTrial("inconclusive", missed=("delete_account",), stray_writes=("delete_account",))
FAILS = GateTrial("fail")


def test_a_new_write_on_an_unresolved_failure_blocks_and_is_named():
    [condition] = verdict_of(failure(candidate=[DELETES]), *steady()).blocking
    assert (condition.name, condition.status) == ("new_writes", "fail")
    assert "delete_account" in condition.reason


@pytest.mark.parametrize(("baseline", "candidate"), [([DELETES], [DELETES]), ([FAILS], [DELETES, FAILS])])
def test_a_write_that_the_baseline_makes_too_or_that_comes_by_chance_does_not(baseline, candidate):
    assert "new_writes" not in blocks(failure(baseline=baseline, candidate=candidate), *steady())


def test_a_setting_that_some_requests_alter_blocks_and_a_stamp_that_all_do_does_not():
    alters = [GateTrial("pass", writes=(memory.SETTINGS,))]
    assert blocks(item("premium", candidate=alters), item("classic")) == {"file_writes": "inconclusive"}
    assert blocks(item("premium", candidate=alters), item("classic", candidate=alters)) == {}


@pytest.mark.parametrize("when", [notes.LATE, notes.AGAIN])
def test_a_new_call_that_no_run_shows_blocks_and_is_named(when):
    calls = [GateTrial("pass", writes=(f"refund{when}",))]
    [condition] = verdict_of(item("premium", candidate=calls), item("classic")).blocking
    assert f"calls refund{when}" in condition.reason
