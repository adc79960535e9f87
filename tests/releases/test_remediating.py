import pytest
from msgspec.structs import replace

from datasets.models import Item
from datasets.services.item_changes import ItemChange, revise_items
from investigations.evidence.projection import evidence_package
from investigations.services.reviews import Decision, correct_review
from kernel.errors import Problem
from releases.reports.phrases import caveats
from releases.services.remediations import propose_remediation, verify_remediation
from runs.services.scenarios import apply_scenarios
from tests.releases.workshop import blocking
from tests.support import truth


def refusal(action, *arguments, **options):
    with pytest.raises(Problem) as caught:
        action(*arguments, **options)
    return caught.value.code


def progress(shop):
    shop.case.refresh_from_db()
    return evidence_package(shop.case).improvement_evidence.improvement


def test_a_verified_fix_resolves_its_case_on_new_runs_of_both_sides(shop):
    shop.edit("right")
    remediation = shop.propose()
    assert progress(shop) == "awaiting_verification"
    verify_remediation(remediation, by=shop.engineer)
    trials = remediation.comparison.trials
    assert (remediation.state, shop.case_state) == ("verified", "resolved")
    assert sorted(trials.values_list("revision__name", "verdict")) == [("current", "pass")] * 8 + [("v1", "fail")] * 8
    assert len({trial.run_id for trial in trials} - {shop.case.run_id, None}) == 16


@pytest.mark.parametrize(("fix", "state"), [("crashing", "failed"), ("missing", "inconclusive")])
def test_anything_but_a_pass_leaves_the_case_confirmed(shop, fix, state):
    shop.edit(fix)
    remediation = verify_remediation(shop.propose(), by=shop.engineer)
    assert (remediation.state, shop.case_state, progress(shop)) == (state, "confirmed", "blocked")
    assert remediation.verdict.items[0].candidate_trials == 8


def test_a_fix_that_special_cases_the_original_input_fails_on_its_variants(shop):
    shop.add_variants()
    shop.edit("special-cased")
    remediation = verify_remediation(shop.propose(), by=shop.engineer)
    assert remediation.verdict.fixes[0].status == "fixed"
    assert {"variants": "fail", "held_out": "fail"}.items() <= blocking(remediation).items()
    assert shop.case_state == "confirmed"


def test_verification_refuses_once_the_source_or_the_scenario_has_moved(shop):
    remediation = shop.propose()
    shop.edit("right")
    assert refusal(verify_remediation, remediation, by=shop.engineer) == "target_version_changed"
    remediation = shop.propose()
    apply_scenarios([truth(reply_facts=["T-7"])], by=shop.desk.qa)
    assert refusal(verify_remediation, remediation, by=shop.engineer) == "target_version_changed"
    assert not shop.agent.batches.exists()


def test_only_a_confirmed_and_published_case_is_verified(shop):
    unreviewed, unpublished = shop.desk.failure("second", "A-2"), shop.desk.confirmed("third", "A-3")
    proposal = {"revision": shop.revision(), "by": shop.engineer, "summary": "Look first."}
    assert refusal(propose_remediation, unreviewed, **proposal) == "not_confirmed"
    remediation = propose_remediation(unpublished, **proposal)
    assert refusal(verify_remediation, remediation, by=shop.engineer) == "not_published"


def test_a_newer_proposal_or_a_corrected_review_supersedes_a_remediation(shop):
    first, _ = shop.propose(), shop.propose()
    assert refusal(verify_remediation, first, by=shop.engineer) == "illegal_transition"
    correct_review(shop.case, Decision("regression_candidate", "Stricter."), by=shop.desk.qa)
    assert set(shop.case.remediations.values_list("state", flat=True)) == {"superseded"}
    assert progress(shop) == "awaiting_dataset"


def test_proposing_again_does_not_prove_a_fix_by_the_contract_that_the_scenario_has_left(shop):
    shop.edit("right")
    apply_scenarios([truth(reply_facts=["on it"])], by=shop.desk.qa)
    remediation = verify_remediation(shop.propose(), by=shop.engineer)
    assert (remediation.state, shop.case_state) == ("inconclusive", "confirmed")
    assert "follow_scenario" in remediation.verdict.reasons[0]
    assert "scenario has since changed: “Duplicate ticket”" in " ".join(caveats(shop.gate().evidence.package.record))

    revise_items([Item.objects.get()], ItemChange(follow_scenario=True), by=shop.desk.qa, reason="The new rule.")
    shop.desk.publish()
    apply_scenarios([replace(truth(reply_facts=["on it"]), business_owner="another team")], by=shop.desk.qa)
    assert verify_remediation(shop.propose(), by=shop.engineer).state == "verified"
