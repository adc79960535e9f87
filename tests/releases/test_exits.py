from datetime import timedelta
from unittest.mock import patch

import pytest
from django.utils import timezone

from investigations.services.reviews import Decision, correct_review
from kernel.errors import Refused
from releases.gate.policy import GatePolicy
from releases.models import Comparison, ReleaseCandidate
from releases.services.exits import reject_release
from releases.services.releases import create_release, evaluate_release
from releases.services.standards import set_policy
from releases.services.write_backs import write_back
from releases.tasks import advance_comparison, sweep_releases
from replay.batches.lifecycle import cancel_batch
from replay.tasks import run_batch
from tests.releases.workshop import state_of, unattended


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
    with patch("releases.services.releases.enqueue"):
        release = shop.gate()
    Comparison.objects.update(venue=venue, created_at=timezone.now() - timedelta(hours=1))
    sweep_releases()
    advance_comparison(release.comparison_id)
    assert state_of(release) == state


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


def test_an_interrupted_gate_gives_no_verdict(shop):
    release = unattended(shop)
    with patch("replay.tasks.run_trials", side_effect=KeyboardInterrupt), pytest.raises(KeyboardInterrupt):
        run_batch(release.comparison.batches.get().pk)
    assert (state_of(release), release.reasons) == ("failed", ["The command that ran it was interrupted."])


def test_a_check_of_some_items_leaves_a_release_of_the_whole_dataset_standing(shop):
    shop.add_guard(tags=["quick"])
    whole, check = unattended(shop), unattended(shop, tag="quick")
    unattended(shop, tag="quick")
    assert (state_of(whole), state_of(check)) == ("evaluating", "superseded")


def test_a_gate_that_only_lost_its_trials_leaves_a_proved_fix_resolved(shop):
    shop.edit("right")
    assert (shop.gate().state, shop.case_state) == ("ready_for_approval", "resolved")
    release = unattended(shop, fresh=True)
    batch = release.comparison.batches.get()
    batch.trials.update(state="lost")
    release.comparison.batches.update(state="finished")
    advance_comparison(release.comparison.pk)
    assert (state_of(release), shop.case_state) == ("blocked", "resolved")
