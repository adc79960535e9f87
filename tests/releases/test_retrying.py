from datetime import timedelta
from types import SimpleNamespace
from unittest.mock import patch

from releases.history import earlier_blocks, regressed_items
from releases.reports.wording import caveats
from releases.selectors import evidence_of
from releases.services.releasing import create_release, update_release
from releases.services.remediating import verify_remediation
from runs.replay.models import Trial
from tests.releases.facts import item, verdict_of
from tests.releases.workshop import TOML, state_of


def test_neither_a_second_try_nor_a_trivial_commit_hides_a_block(shop):
    shop.add_guard()
    shop.edit("over-eager")
    first, trials = shop.gate(), Trial.objects.count()
    second = shop.gate(branch="renamed")
    assert (second.state, Trial.objects.count()) == ("blocked", trials)
    shop.edit("over-eager", note="trivial")
    third = shop.gate()
    assert [block.release for block in evidence_of(third).package.record.earlier_blocks] == [second.pk, first.pk]
    assert state_of(first) == "blocked"


def test_fresh_trials_really_run_again_and_are_the_ones_reused_next(shop):
    shop.edit("right")
    first, fresh, later = (shop.gate(routine=True, fresh=fresh) for fresh in (False, True, False))
    runs = [set(release.comparison.trials.values_list("run", flat=True)) for release in (first, fresh, later)]
    assert len(runs[0] | runs[1]) == 12
    assert runs[2] == runs[1]


def test_trials_that_all_crashed_are_not_reused(shop):
    shop.edit("crashing")
    shop.gate()
    assert set(shop.gate().comparison.reused.values_list("revision__name", flat=True)) == {"v1"}


def test_a_gate_that_lacked_a_key_does_not_spoil_the_gates_after_it(shop, monkeypatch):
    shop.add_guard()
    for fix, into in (("buggy", "v1"), ("right", "now")):
        shop.edit(fix, into=into)
        source = shop.folder / into / "agent.py"
        source.write_text("import os" + source.read_text().replace("    order =", "    os.environ['KEY']\n    order ="))
    (shop.folder / "resolveai.toml").write_text(TOML + 'env = ["KEY"]')
    assert shop.gate(fixes=(shop.case.pk,)).state == "blocked"
    monkeypatch.setenv("KEY", "set")
    second, third = shop.gate(), shop.gate()
    assert third.state == "ready_for_approval"
    assert set(third.comparison.trials) == set(second.comparison.trials)


def test_after_a_publish_an_update_runs_only_the_new_items(shop, ready):
    shop.add_guard()
    successor = update_release(ready, by=shop.engineer)
    new = Trial.objects.filter(batch__comparisons=successor.comparison)
    assert (successor.state, state_of(ready)) == ("ready_for_approval", "superseded")
    assert (new.count(), {trial.item.items.get().role for trial in new}) == (6, {"guard"})


def test_a_trivial_commit_does_not_hide_the_failed_verifications_of_the_fix_that_it_carries(shop):
    for fix in ("crashing", "right"):
        shop.edit(fix)
        verify_remediation(shop.propose(), by=shop.engineer)
    shop.edit("right", note="trivial")
    assert [block.release for block in evidence_of(shop.gate()).package.record.earlier_blocks] == [None]


def test_stopping_a_gate_that_is_going_badly_and_running_it_afresh_is_on_record(shop):
    shop.add_guard()
    shop.edit("over-eager")
    with patch("releases.tasks.enqueue"):
        stopped = shop.gate()
    [block] = evidence_of(shop.gate(fresh=True)).package.record.earlier_blocks
    assert (block.release, state_of(stopped)) == (stopped.pk, "superseded")
    assert "3 trials" in block.reasons[0]


def test_a_trivial_commit_on_a_new_branch_lists_the_block_and_retries_the_item_that_it_named(shop):
    shop.add_guard()
    shop.edit("over-eager")
    blocked = shop.gate(branch="first", routine=True)
    shop.edit("right")
    record = evidence_of(shop.gate(branch="second", routine=True)).package.record
    assert f"Did not pass lately, on other branches: release {blocked.pk} (first)." in caveats(record)
    assert [len(item.candidate) for item in record.facts.items if item.role == "guard"] == [11]

    later = create_release(shop.revision(), by=shop.engineer, branch="third")
    assert earlier_blocks(later) == [blocked.comparison]
    later.created_at += timedelta(days=15)
    assert earlier_blocks(later) == []
    shop.report(shop.gate(branch="first"), "approval")
    assert earlier_blocks(create_release(shop.revision(), by=shop.engineer, branch="third")) == []


def test_a_branch_that_broke_everything_costs_the_others_few_trials():
    block = SimpleNamespace(verdict=verdict_of(*[item(f"item {n}", "P", "F") for n in range(30)]), elsewhere=False)
    assert len(regressed_items([block])) == 30
    block.elsewhere = True
    assert len(regressed_items([block])) == 10
