from datetime import timedelta
from unittest.mock import patch

import pytest
from django.db import transaction
from django.utils import timezone

from datasets.services.item_changes import ItemChange, Quarantine, revise_items
from investigations.evidence.projection import evidence_package
from investigations.services.reviews import Decision, correct_review
from kernel.errors import Refused
from releases.baselines import baseline_for
from releases.bindings import staleness
from releases.gate.policy import GatePolicy
from releases.models import Recurrence, ReleaseCandidate
from releases.services.standards import pin_baseline, set_policy
from releases.services.write_backs import write_back
from runs.services.agents import set_tool_effects
from runs.services.scenarios import apply_scenarios
from tests.support import truth


def _pin_another(shop):
    shop.edit("over-eager")
    pin_baseline(shop.revision(), by=shop.desk.operator, reason="A hotfix went out.")


CHANGES = {
    "active version": lambda shop: shop.add_guard(),
    "policy": lambda shop: set_policy(shop.agent, GatePolicy(trials=4), by=shop.desk.operator, reason="More."),
    "evaluators": lambda shop: set_tool_effects("support", {"list_tickets": "write"}, by=shop.desk.qa),
    "scenario": lambda shop: apply_scenarios([truth(reply_facts=["T-7"])], by=shop.desk.qa),
    "superseded": lambda shop: correct_review(shop.case, Decision("false_positive", "It was fine."), by=shop.desk.qa),
    "baseline": _pin_another,
    "expired": lambda shop: ReleaseCandidate.objects.update(expires_at=timezone.now()),
}


def test_stale_evidence_cannot_be_approved_and_its_deployment_is_flagged(shop, ready):
    for cause, change in CHANGES.items():
        with transaction.atomic():
            shop.case.refresh_from_db()
            change(shop)
            with pytest.raises(Refused, match=cause):
                shop.report(ready, "approval")
            assert cause in shop.report(ready, "deployment").flag
            assert (ready.external_approval, ready.production_release) == ("waiting_integration", "deployed")
            transaction.set_rollback(True)
    shop.report(ready, "approval")


def test_an_approval_names_this_releases_whole_and_ready_evidence(shop):
    shop.add_guard(tags=["quick"])
    shop.edit("over-eager")
    blocked = shop.gate()
    shop.edit("right")
    partial, whole = shop.gate(tag="quick", branch="a"), shop.gate(branch="b")
    for release, code in [(blocked, "not_ready"), (partial, "partial_evidence"), (whole, "wrong_evidence")]:
        with pytest.raises(Refused) as caught:
            write_back(release, "approval", by=shop.desk.operator, evidence_digest=partial.evidence.digest)
        assert caught.value.code == code


def test_a_deployment_becomes_the_baseline_and_later_releases_pass_against_it(shop, ready):
    assert shop.report(ready, "approval", "approval", "deployment", "deployment").flag == ""
    assert ready.write_backs.count() == 2
    last = ready
    for note in ("second", "third"):
        shop.edit("right", note)
        release = shop.gate()
        assert (release.state, release.comparison.baseline) == ("ready_for_approval", last.revision)
        shop.report(last := release, "approval", "deployment")


def test_a_later_commit_that_keeps_a_fix_is_the_release_that_ships_it(shop, ready):
    shop.edit("right", note="after review")
    later = shop.gate(fixes=(shop.case.pk,))
    assert (later.state, list(later.affected_investigations)) == ("ready_for_approval", [shop.case])
    assert evidence_package(later.affected_investigations.get()).improvement_evidence.release.id == later.pk
    shop.report(later, "deployment")
    assert shop.desk.failure("again", revision="build-8").recurrence.release == later


def test_an_approved_release_is_not_superseded(shop, ready):
    shop.report(ready, "approval")
    shop.gate()
    ready.refresh_from_db()
    assert ready.state == "ready_for_approval"


def test_a_rejection_ends_the_release_and_reopens_its_case(shop, ready):
    shop.report(ready, "rejection")
    assert (ready.state, ready.external_approval, shop.case_state) == ("rejected", "rejected", "confirmed")
    assert "`rejected`" in shop.report(ready, "deployment").flag


def test_a_rollback_restores_the_baseline_and_reopens_the_case(shop, ready):
    assert shop.report(ready, "deployment").flag == "No approval was written back."
    shop.report(ready, "rollback")
    assert (baseline_for(shop.agent).name, shop.case_state) == ("v1", "confirmed")


def test_a_failure_that_returns_after_its_release_is_linked_and_reopens_the_case(shop, ready):
    shop.desk.failure("before the deployment", revision="build-7")
    shop.report(ready, "approval", "deployment")
    shop.desk.failure("a straggler", revision="v1")
    shop.desk.failure("reported late", revision="build-7", started_at=timezone.now() - timedelta(days=1))
    assert (Recurrence.objects.count(), shop.case_state) == (0, "resolved")
    again = shop.desk.failure("again", "C-3", revision="build-8")
    assert (again.recurrence.repeats, again.recurrence.release, shop.case_state) == (shop.case, ready, "confirmed")


def test_a_fix_that_fails_in_production_before_its_approval_cannot_be_approved(shop, ready):
    shop.desk.failure("on the canary", revision=ready.revision.fingerprint)
    with pytest.raises(Refused, match="no longer resolved"):
        shop.report(ready, "approval")


def test_a_rollback_voids_other_evidence_for_the_same_source(shop):
    shop.edit("right")
    shipped, twin = (shop.gate(routine=True, branch=branch) for branch in "ab")
    shop.report(shipped, "deployment", "rollback")
    with pytest.raises(Refused, match="rolled back"):
        shop.report(twin, "approval")


def test_evidence_that_a_quarantine_excused_cannot_be_approved_once_it_ends(shop):
    guard, until = shop.add_guard().items.get(role="guard"), timezone.now() + timedelta(days=1)
    revise_items([guard], ItemChange(quarantine=Quarantine("qa", until)), by=shop.desk.qa, reason="Flaky.")
    shop.desk.publish()
    shop.edit("over-eager")
    release = shop.gate(routine=True)
    assert (release.state, staleness(release)) == ("ready_for_approval", [])
    with patch("django.utils.timezone.now", return_value=until), pytest.raises(Refused, match="quarantine"):
        shop.report(release, "approval")
