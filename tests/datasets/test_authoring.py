from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from contracts.contract import Contract
from contracts.run import Step
from datasets.identifiers import new_identifiers, renamed
from datasets.services.proposals import propose_variants_and_guards
from datasets.services.samples import from_run, propose, sample_traffic
from datasets.services.uploads import propose_written
from datasets.written_items import WrittenItem
from investigations.drafts import standing_candidate
from investigations.models import Candidate
from investigations.services.intake import flag_run
from investigations.services.reviews import Decision, review
from kernel.documents import dumps, parse, plain
from kernel.errors import Invalid, Refused
from kernel.hashes import digest
from replay.items.spec import ItemSpec
from runs.models import Agent
from runs.services.erasure import Erasure, erase
from tests.replay.items import read, run
from tests.support import bad_run, good_run


def author(desk, *cases):
    return propose_written(Agent.objects.get(), cases, by=desk.qa)


def test_a_written_case_borrows_the_recordings_and_contract_of_a_run(desk):
    desk.record(good_run())
    [draft] = author(desk, WrittenItem("Shouting", {"MESSAGE": "REFUND A-1!"}, like="good"))
    spec = draft.frozen.spec
    assert (draft.state, draft.origin, spec.input) == ("draft", "authored", {"message": "REFUND A-1!"})
    assert (spec.recordings[0].tool, spec.contract.outcome) == ("list_tickets", "waiting_on_ticket")


def test_adding_the_same_file_again_proposes_nothing(desk):
    case = WrittenItem("Empty", {"message": ""}, scenario="refund-timeout")
    assert len(author(desk, case)) == 1
    assert author(desk, case) == []


def test_one_bad_case_is_named_and_none_is_added(desk):
    with pytest.raises(Invalid, match=r"'Second'.*checks nothing"):
        author(desk, WrittenItem("First", "Hi", scenario="refund-timeout"), WrittenItem("Second", "Hi"))
    assert not Candidate.objects.exists()


def test_a_written_case_is_redacted_like_a_run(desk):
    [draft] = author(desk, WrittenItem("Card", "My card is 4111 1111 1111 1111", scenario="refund-timeout"))
    assert "4111 1111" not in dumps(draft.frozen.spec)


def test_sampling_takes_each_good_run_once(desk):
    desk.record(good_run("one"), good_run("two", "B-2"), bad_run())
    assert len(sample_traffic(Agent.objects.get(), 10, by=desk.qa)) == 2
    with pytest.raises(Refused, match="no unused run"):
        sample_traffic(Agent.objects.get(), 10, by=desk.qa)


def test_a_confirmed_case_proposes_variants_and_guards(desk):
    desk.failure("alike", "B-2")
    desk.record(bad_run("rightful", "C-3", scenario=None))
    investigation = desk.confirmed(order="A-1003")
    variant, held_out, alike, guard = propose_variants_and_guards(investigation, by=desk.qa)
    assert [each.role for each in (variant, held_out, alike, guard)] == ["variant", "held_out", "variant", "guard"]
    order = variant.frozen.spec.recordings[0].arguments["order"]
    assert order != "A-1003"
    assert variant.frozen.spec.input == {"message": f"Where is my refund for {order}?"}
    assert [action.name for action in guard.frozen.spec.contract.actions] == ["create_ticket"]
    assert propose_variants_and_guards(investigation, by=desk.qa) == []


def test_guessing_a_held_out_items_identifiers_does_not_give_its_digest(desk):
    investigation = desk.confirmed(order="A-1003")
    original, held_out = (
        standing_candidate(investigation).frozen,
        propose_variants_and_guards(investigation, by=desk.qa)[1].frozen,
    )
    right_guess = {"A-1003": held_out.spec.recordings[0].arguments["order"]}
    assert digest(parse(renamed(plain(original.spec), right_guess), ItemSpec)) != held_out.digest


def test_a_run_that_is_erased_while_its_item_is_drafted_leaves_no_copy(desk):
    [run] = desk.record(good_run())
    proposal = from_run(run, "original")
    erase(Erasure(agent="support", runs=(run.key,), reason="The customer asked."), by=desk.qa)
    with pytest.raises(Refused, match="erased"):
        propose(run.agent, "regressions", [proposal], desk.qa)
    assert not run.agent.frozen_items.exclude(spec=None).exists()


@given(st.text())
def test_other_identifiers_never_make_two_things_one(seed):
    orders = [f"A-{number}" for number in range(1, 7)]
    document = run(read(order="A-1", output=orders), read(order="A-2"), input={"message": "Merge A-1 and A-2"})
    names = new_identifiers(document, seed)
    assert len({*orders, *names.values()}) == len(orders) + 2


def test_a_written_case_with_steps_of_its_own_does_not_end_in_the_state_of_the_run_that_it_is_like(desk):
    desk.record(bad_run())
    steps = (Step(name="add_note", effect="write", output="ok"),)
    [draft] = author(desk, WrittenItem("Note", "Hi", Contract(outcome="noted"), like="bad", steps=steps))
    assert draft.frozen.spec.recordings[0].sets == {}


def traffic(key, tool, reply="Done.", output="ok"):
    steps = [{"name": tool, "effect": "read", "input": {"about": key}, "output": output}]
    return {"id": key, "agent": "support", "input": {"message": key}, "steps": steps, "outcome": {"reply": reply}}


def test_a_first_failure_brings_guards_of_each_kind_of_run_until_there_are_ten(desk):
    desk.record(traffic("rare", "warranty"), *(traffic(f"usual {n}", "faq") for n in range(12)))
    guards = [
        each for each in propose_variants_and_guards(desk.confirmed(order="A-1003"), by=desk.qa) if each.role == "guard"
    ]
    assert Counter(each.frozen.spec.recordings[0].tool for each in guards) == {"faq": 9, "warranty": 1}


def test_a_run_that_gave_the_same_wrong_figure_is_no_guard_and_one_that_is_confirmed_stops_being_one(desk):
    def confirm(run, fact):
        decision = Decision("regression_candidate", contract={"reply_facts": [fact]})
        return review(flag_run(run, by=desk.qa, reason="Wrong."), decision, by=desk.qa).investigation

    wrong, _, meals = desk.record(
        traffic("leave", "faq", "It is 20 days.", "20 days"),
        traffic("holidays", "faq", "You get 20 days.", "20 days"),
        traffic("meals", "faq", "Up to $40.", "$40"),
    )
    [guard] = propose_variants_and_guards(confirm(wrong, "25 days"), by=desk.qa)
    assert guard.key == f"run-{meals.pk}"
    confirm(meals, "$45")
    guard.refresh_from_db()
    assert guard.state == "withdrawn"


def test_a_variant_keeps_a_seat_a_dose_and_a_term():
    words = "16A 20mg 30-day 3pm A-1003"
    assert set(new_identifiers(run(read("book", None, text=words), input=words), "seed")) == {"A-1003"}
