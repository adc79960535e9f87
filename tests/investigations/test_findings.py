"""What a case says is wrong, before and after a review changes the contract."""

import pytest

from evaluation.services.labels import label_run
from investigations.evidence.projection import evidence_package
from investigations.models import Investigation
from investigations.services.intake import flag_run
from investigations.services.reviews import Decision, correct_review, review
from runs.selectors import findings_of
from runs.services.erasure import Erasure, erase
from tests.support import bad_run


def forbidding(tool, **more):
    return Decision("regression_candidate", "Not allowed.", {"forbidden": [{"name": tool}]}, **more)


def shown(case):
    """The title, the verdict, the failed checks and the first divergence."""
    package = evidence_package(Investigation.objects.get(pk=case.pk))
    truth, divergence = package.business_truth, package.execution_evidence.first_divergence
    failed = [(check.name, check.step) for check in truth.checks if check.status == "fail"]
    return package.investigation.summary, truth.verdict, failed, divergence and divergence.step


@pytest.fixture
def flagged(desk):
    return flag_run(desk.record(bad_run(scenario=None))[0], by=desk.qa, reason="A second\nticket.")


def test_a_flagged_run_is_titled_by_its_reason_until_a_contract_fails_it(desk, flagged):
    assert shown(flagged) == ("Flagged: A second ticket.", "unknown", [], None)
    review(flagged, forbidding("create_ticket"), by=desk.qa)
    assert shown(flagged) == ("Forbidden action: create_ticket", "fail", [("forbidden_action", 1)], 1)


def test_a_review_leaves_the_runs_own_findings_as_they_were(desk, flagged):
    before = findings_of(flagged.run)
    review(flagged, forbidding("create_ticket"), by=desk.qa)
    assert findings_of(flagged.run) == before


def test_only_the_standing_review_speaks(desk, flagged):
    review(flagged, forbidding("create_ticket"), by=desk.qa)
    correct_review(flagged, forbidding("list_tickets"), by=desk.qa)
    assert shown(flagged) == ("Forbidden action: list_tickets", "fail", [("forbidden_action", 0)], 0)
    correct_review(flagged, Decision("false_positive", "It was right."), by=desk.qa)
    assert shown(flagged) == ("Flagged: A second ticket.", "unknown", [], None)


def test_a_changed_contract_takes_the_place_of_the_scenarios(desk):
    changes = {"outcome": None, "state": {}, "actions": None, "forbidden": [{"name": "list_tickets"}]}
    case = desk.confirmed(contract=changes)
    assert shown(case) == ("Forbidden action: list_tickets", "fail", [("forbidden_action", 0)], 0)


def test_an_unchanged_contract_is_not_judged_again(desk):
    assert not evidence_package(desk.confirmed()).business_truth.checked_by_review


def test_feedback_is_shown_beside_the_reviewed_contract(desk, flagged):
    review(flagged, forbidding("create_ticket"), by=desk.qa)
    label_run(flagged.run, failed=True, by=desk.qa)
    assert shown(flagged)[2] == [("forbidden_action", 1), ("label", None)]


def test_a_later_turns_steps_keep_their_numbers(desk):
    said, (read, write) = {"layer": "context", "name": "user_message", "output": "Well?"}, bad_run()["steps"]
    [run] = desk.record(bad_run(scenario=None, steps=[said, write, said, read, write]))
    case = flag_run(run, by=desk.qa, reason="The first ticket was enough.")
    review(case, forbidding("create_ticket", turn=1), by=desk.qa)
    assert shown(case)[2:] == ([("forbidden_action", 4)], 4)


def test_a_reviews_findings_are_not_laid_over_a_fuller_run(desk, flagged):
    review(flagged, forbidding("create_ticket"), by=desk.qa)
    desk.record(bad_run(scenario=None, steps=[]), on_conflict="supersede")
    assert shown(flagged)[2:] == ([], None)


def test_a_reviews_findings_are_erased_with_the_run(desk, flagged):
    review(flagged, forbidding("create_ticket"), by=desk.qa)
    erase(Erasure("Asked.", runs=(flagged.run.key,)), by=desk.operator)
    assert shown(flagged) == ("[erased]", "unknown", [], None)
