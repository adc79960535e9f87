from datetime import timedelta
from unittest.mock import patch

import pytest
from django.utils import timezone

from datasets.models import Item
from datasets.services.care import ItemChange, retire_items, revise_items
from investigations.evidence.projection import case_evidence
from investigations.services.reviewing import Decision, correct_review
from releases.gate.policy import GatePolicy
from releases.models import Comparison, ReleaseCandidate
from releases.reports.wording import caveats
from releases.selectors import baseline_for, evidence_of
from releases.services.comparing import sides_for
from releases.services.exits import reject_release
from releases.services.releasing import create_release, evaluate_release, update_release
from releases.services.remediating import verify_remediation
from releases.services.standards import pin_baseline, set_policy
from releases.services.writing_back import write_back
from releases.tasks import advance_comparison, sweep_releases
from resolveai.kernel.documents import dumps
from resolveai.kernel.errors import Refused
from runs.evaluation.services.evaluating import try_again
from runs.evaluation.services.evaluators import activate, load_functions
from runs.replay.batches import cancel_batch
from runs.replay.models import Trial
from runs.replay.source import RevisionSource
from runs.replay.tasks import run_batch
from runs.services.scenarios import apply_scenarios
from tests.releases.workshop import blocking, git
from tests.support import good_run, truth


def unattended(shop, **request):
    """A gate whose first round of trials nobody has run yet."""
    with patch("runs.replay.batches.enqueue"):
        return shop.gate(**request)


def state_of(release):
    release.refresh_from_db()
    return release.state


def test_an_edit_that_fixes_the_failure_is_found_proved_and_left_for_others_to_approve(shop, ready):
    improvement = case_evidence(ready.affected_cases.get()).improvement_evidence
    assert (shop.case_state, ready.remediations.get().state) == ("resolved", "verified")
    assert improvement.improvement == "ready_for_external_approval"
    assert {improvement.release.external_approval, improvement.release.production_release} == {"waiting_integration"}
    assert ready.way_back.startswith("Go back to v1")


def test_a_candidate_that_still_fails_never_reads_as_a_fix(shop):
    shop.edit("buggy", note="tidied")
    assert blocking(shop.gate()) == {"dataset": "fail"}
    shop.add_guard()
    routine = shop.gate()
    assert (routine.state, routine.verdict.fixes, shop.case_state) == ("ready_for_approval", (), "confirmed")
    assert [item.title for item in routine.verdict.still_failing] == ["Duplicate ticket"]
    assert blocking(shop.gate(fixes=(shop.case.pk,))) == {"fix": "fail", "forbidden_writes": "fail"}


def test_an_over_eager_fix_is_blocked_by_the_guard_that_it_broke_and_reopens_its_case(shop):
    shop.add_guard()
    shop.edit("over-eager")
    verify_remediation(shop.propose(), by=shop.engineer)
    assert shop.case_state == "resolved"
    release = shop.gate()
    assert blocking(release) == {"guards": "fail"}
    assert "“First contact gets a ticket”" in release.reasons[0]
    assert shop.case_state == "confirmed"
    assert case_evidence(shop.case).improvement_evidence.improvement == "blocked"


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


def test_after_a_publish_an_update_runs_only_the_new_items(shop, ready):
    shop.add_guard()
    successor = update_release(ready, by=shop.engineer)
    new = Trial.objects.filter(batch__comparisons=successor.comparison)
    assert (successor.state, state_of(ready)) == ("ready_for_approval", "superseded")
    assert (new.count(), {trial.item.items.get().role for trial in new}) == (6, {"guard"})


def test_an_item_that_is_edited_keeps_its_old_content_in_old_results(shop, ready):
    item = Item.objects.get()
    revise_items([item], ItemChange(contract={"reply_facts": ["T-7"]}), by=shop.desk.qa, reason="Name the ticket.")
    shop.desk.publish()
    successor = update_release(ready, by=shop.engineer)
    assert (successor.state, successor.comparison.reused.count()) == ("blocked", 0)
    assert evidence_of(ready).package.record.facts.items[0].digest == item.frozen.digest
    assert {trial.item.spec.contract.reply_facts for trial in ready.comparison.trials} == {()}


def test_an_item_whose_review_was_corrected_resolves_nothing_until_the_next_publish(shop):
    correct_review(shop.case, Decision("regression_candidate", "Stricter.", {"reply_facts": ["T-7"]}), by=shop.desk.qa)
    shop.edit("right")
    assert (shop.gate().verdict.fixes, shop.case_state) == ((), "confirmed")
    assert "Publish the dataset" in shop.gate(fixes=(shop.case.pk,)).reasons[0]


def test_an_empty_dataset_blocks(shop):
    retire_items(list(Item.objects.all()), by=shop.desk.qa, reason="The rule changed.")
    shop.desk.publish()
    assert blocking(shop.gate()) == {"dataset": "fail"}


def test_trials_that_never_come_back_block(shop):
    (shop.folder / "now" / "agent.py").write_text("import nothing_of_the_kind")
    assert blocking(shop.gate())["completeness"] == "inconclusive"


def test_a_fix_that_is_undone_blocks_though_the_baseline_never_had_it(shop, ready):
    shop.add_guard()
    shop.edit("buggy", note="reverted")
    assert "earlier_fixes" in blocking(shop.gate())


def test_a_baseline_whose_source_nobody_kept_is_said_so_and_a_flawless_candidate_passes(shop):
    shop.desk.record(good_run(revision="lost"))
    shop.add_guard()
    assert "baseline" in blocking(shop.gate())
    shop.edit("right")
    release = shop.gate()
    assert release.state == "ready_for_approval"
    assert "The baseline lost cannot be run" in release.verdict.conditions[1].reason


def test_in_git_the_baseline_is_the_recorded_commit_and_never_the_change_tried_by_hand(shop):
    source = shop.folder / "now"
    git(source, "init", "-q")
    commits = []
    for fix in ("buggy", "right"):
        shop.edit(fix)
        git(source, "add", ".")
        git(source, "commit", "-qm", fix)
        commits.append(git(source, "rev-parse", "HEAD"))
        shop.desk.record(good_run(fix, revision=commits[-1]), good_run(f"{fix} edit", revision=f"{commits[-1]}+dirty"))
    record = evidence_of(shop.gate()).package.record
    assert [record.baseline.commit, record.revision.commit] == commits
    assert record.verdict.fixes[0].status == "fixed"


def test_a_branch_that_has_moved_on_to_the_candidate_is_no_baseline(shop):
    shop.desk.record(good_run(revision="trunk"))
    shop.add_guard()
    shop.edit("over-eager")
    for command in (["init", "-qb", "trunk"], ["add", "."], ["commit", "-qm", "Fix"]):
        git(shop.folder / "now", *command)
    assert "now means the candidate" in shop.gate().reasons[0]


def test_an_evaluator_that_raises_blocks_and_is_not_the_agents_failure(shop):
    (shop.folder / "checks.py").write_text("def tone(run):\n    raise ValueError('no tone')")
    with (shop.folder / "resolveai.toml").open("a") as file:
        file.write('[evaluators.tone]\nagent = "support"\nentry = "checks:tone"')
    [version] = load_functions(shop.folder / "resolveai.toml", by=shop.desk.qa)
    try_again(version, by=shop.desk.qa)
    activate(version, by=shop.desk.qa)
    shop.edit("right")
    found = blocking(shop.gate())
    assert (found["evaluators"], set(found.values())) == ("inconclusive", {"inconclusive"})


def test_a_pinned_baseline_wins_over_recorded_runs(shop, member):
    pinned = pin_baseline(shop.revision(), by=member("release_manager"), reason="This is what runs.")
    assert baseline_for(shop.agent) == pinned.revision


def test_held_out_content_is_in_no_evidence(shop):
    shop.add_guard("The secret title", "Z-9999", role="held_out", key="secret-key")
    shop.edit("missing")
    package = evidence_of(shop.gate()).package
    assert "secret" not in dumps(package.record)
    assert [{trial.missed for trial in item.candidate} for item in package.record.facts.items] == [
        {("list_tickets",)},
        {()},
    ]


def test_a_binding_that_moves_while_trials_run_keeps_the_release_from_being_ready(shop, member):
    shop.edit("right")
    release = unattended(shop)
    set_policy(shop.agent, GatePolicy(trials=5), by=member("release_manager"), reason="Stricter.")
    run_batch(release.comparison.batches.get().pk)
    assert (state_of(release), shop.case_state) == ("expired", "confirmed")
    assert "policy has changed" in release.reasons[0]


def test_a_draft_on_an_archived_version_is_not_evaluated(shop):
    release = create_release(shop.revision(), by=shop.engineer)
    shop.add_guard()
    with pytest.raises(Refused, match="no longer the active version"):
        evaluate_release(release, by=shop.engineer)
    assert (state_of(release), Comparison.objects.count()) == ("draft", 0)


def test_a_newer_candidate_supersedes_only_its_own_branch_and_stops_its_trials(shop):
    older, elsewhere = unattended(shop), unattended(shop, branch="other")
    unattended(shop)
    assert (state_of(older), state_of(elsewhere)) == ("superseded", "evaluating")
    assert older.comparison.batches.get().state == "cancelled"


def test_cancelled_trials_fail_a_release_and_a_manager_can_reject_one(shop, member):
    cancelled, rejected = unattended(shop), unattended(shop, branch="other")
    cancel_batch(cancelled.comparison.batches.get(), by=shop.engineer)
    reject_release(rejected, by=member("release_manager"), reason="Not this week.")
    assert (state_of(cancelled), state_of(rejected), rejected.reasons) == ("failed", "rejected", ["Not this week."])


def test_the_sweep_expires_old_evidence(ready):
    ReleaseCandidate.objects.update(expires_at=timezone.now())
    sweep_releases()
    assert state_of(ready) == "expired"


@pytest.mark.parametrize(("venue", "state"), [("workers", "blocked"), ("command", "failed")])
def test_the_sweep_takes_up_a_lost_task_but_not_the_trials_of_a_command(shop, venue, state):
    with patch("releases.services.releasing.enqueue"):
        release = shop.gate()
    Comparison.objects.update(venue=venue, created_at=timezone.now() - timedelta(hours=1))
    sweep_releases()
    advance_comparison(release.comparison_id)
    assert state_of(release) == state


def test_a_tag_that_leaves_out_a_cases_variants_resolves_nothing(shop):
    revise_items([Item.objects.get()], ItemChange(add_tags=("pr",)), by=shop.desk.qa, reason="For pull requests.")
    shop.add_variants()
    shop.edit("special-cased")
    assert (shop.gate(tag="pr").verdict.fixes, shop.case_state) == ((), "confirmed")


def test_a_review_that_is_corrected_while_trials_run_is_not_resolved_by_its_old_contract(shop):
    shop.edit("right")
    release = unattended(shop)
    correct_review(shop.case, Decision("regression_candidate", "Stricter.", {"reply_facts": ["T-7"]}), by=shop.desk.qa)
    run_batch(release.comparison.batches.get().pk)
    assert (state_of(release), shop.case_state) == ("expired", "confirmed")


def test_a_release_that_is_deployed_and_goes_stale_while_its_trials_run_still_ends(shop):
    shop.edit("right")
    release = unattended(shop, routine=True)
    write_back(release, "deployment", by=shop.desk.operator)
    shop.add_guard()
    run_batch(release.comparison.batches.get().pk)
    assert state_of(release) == "failed"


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


def test_a_resolved_cases_revision_can_be_gated_again_after_its_scenario_moves(shop, ready):
    apply_scenarios([truth(sla_ms=60_000)], by=shop.desk.qa)
    assert update_release(ready, by=shop.engineer).state == "ready_for_approval"


def test_evidence_for_other_settings_than_a_commits_own_does_not_vouch_for_the_commit(shop):
    with (shop.folder / "resolveai.toml").open("a") as file:
        file.write('config.MODEL = "small"')
    shop.edit("right")
    for command in (["init", "-q"], ["add", "."], ["commit", "-qm", "Fix"]):
        git(shop.folder / "now", *command)
    record = evidence_of(shop.gate(routine=True, config={"MODEL": "large"})).package.record
    assert record.revision.commit is None
    assert "MODEL" in " ".join(caveats(record))


def test_a_baseline_that_is_pinned_while_the_old_one_is_checked_out_is_not_missed(shop):
    release = create_release(shop.revision(), by=shop.engineer)
    sides = sides_for(release.revision)
    shop.edit("over-eager")
    pin_baseline(shop.revision(), by=shop.desk.operator, reason="A hotfix went out.")
    with pytest.raises(Refused, match="The baseline is now"):
        evaluate_release(release, by=shop.engineer, sides=sides)


def test_a_baseline_whose_name_has_come_to_mean_other_files_is_not_run(shop):
    deployed = shop.agent.revisions.create(name="v1", fingerprint="f" * 64, source=RevisionSource("v1", tree="e" * 64))
    pin_baseline(deployed, by=shop.desk.operator, reason="A CI job gated it.")
    shop.edit("right")
    assert "cannot be run" in sides_for(shop.revision()).obstacle
