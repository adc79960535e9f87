"""A decision does what its reviewer meant, and no more."""

import pytest

from contracts.contract import Action
from datasets.models import Item
from datasets.services.item_changes import ItemChange, retire_items, revise_items
from datasets.services.samples import add_runs
from investigations.drafts import chosen_turn, draft_contract, standing_spec
from investigations.models import Investigation
from investigations.services.candidates import withdraw_candidates
from investigations.services.intake import flag_run
from investigations.services.reviews import Decision, correct_review, review
from kernel.errors import Invalid, Refused
from replay.items.spec import CustomerFact, FactSheet
from replay.items.turns import due_turn, unseen_identifiers
from tests.replay.items import assistant, user
from tests.support import bad_run, good_run

CONFIRM = "regression_candidate"


def test_a_group_holds_only_those_that_were_shown_and_are_nobody_elses(desk):
    shown, theirs, later, lead = (desk.failure(name) for name in ("shown", "theirs", "later", "lead"))
    Investigation.objects.filter(pk=theirs.pk).update(assignee=desk.operator)
    review(lead, Decision(CONFIRM, whole_group=True, members=(shown.pk, theirs.pk)), by=desk.qa)
    assert list(Investigation.objects.filter(state="open").order_by("pk")) == [theirs, later]


def test_a_missing_action_is_asked_of_the_turn_in_which_it_was_due(desk):
    words = ["Hi", "Please cancel A-1.", "Can I speak to a supervisor?", "Okay, thanks. Bye."]
    steps = [step for each in words for step in (user(each), assistant("I cannot."))]
    flagged = flag_run(desk.record(good_run(scenario=None, steps=steps))[0], by=desk.qa, reason="It refused.")
    review(flagged, Decision(CONFIRM, contract={"actions": [{"name": "cancel_order"}]}), by=desk.qa)
    assert (chosen_turn(flagged), [action.name for action in draft_contract(flagged).actions]) == (1, ["cancel_order"])


def test_a_missing_action_is_not_due_before_its_identifier_was_given(desk):
    words = ["Please cancel my order.", "It is C-3.", "I will get back to you."]
    [run] = desk.record(good_run(steps=[step for each in words for step in (user(each), assistant("I cannot."))]))
    given, other = (Action("cancel_order", {"order": order}) for order in ("C-3", "B-2"))
    assert due_turn(run.document, given) == 1
    assert [unseen_identifiers(run.document, *asked) for asked in ((given, 0), (given, 1), (other, 2))] == [
        ["C-3"],
        [],
        ["B-2"],
    ]


def test_a_contract_that_the_bad_run_passes_is_refused(desk):
    flagged = flag_run(desk.record(bad_run(scenario=None))[0], by=desk.qa, reason="A duplicate.")
    with pytest.raises(Invalid, match=r"passes this contract.*create_ticket"):
        review(flagged, Decision(CONFIRM, contract={"forbidden": [{"name": "create_tiket"}]}), by=desk.qa)


def test_a_run_that_fails_its_contract_is_no_guard(desk):
    [run] = desk.record(bad_run())
    with pytest.raises(Invalid, match="went right"):
        add_runs(run.agent, [run], by=desk.qa, role="guard")


def test_a_correction_keeps_the_fact_sheet_and_the_written_contract_even_through_a_dismissal(desk):
    sheet = FactSheet("Hello", facts=(CustomerFact("A-1", ("order",)),))
    confirmed = desk.confirmed(customer=sheet, contract={"reply_facts": ["T-3"]})
    correct_review(confirmed, Decision(CONFIRM, "More urgent.", critical=True), by=desk.qa)
    assert standing_spec(confirmed).customer == sheet
    correct_review(confirmed, Decision("false_positive", "No fault."), by=desk.qa)
    correct_review(confirmed, Decision(CONFIRM, "A fault after all."), by=desk.qa)
    assert standing_spec(confirmed).contract.reply_facts == ("T-3",)


def test_an_old_form_can_be_neither_retired_nor_withdrawn_in_place_of_the_live_one(desk):
    desk.confirmed()
    desk.publish()
    old = Item.objects.get()
    revise_items([old], ItemChange(critical=True), by=desk.qa, reason="Urgent.")
    desk.publish()
    with pytest.raises(Refused, match="no active version"):
        retire_items([old], by=desk.qa, reason="Tidying.")
    with pytest.raises(Refused, match="old form"):
        withdraw_candidates([old.candidate], by=desk.qa, reason="Tidying.")
