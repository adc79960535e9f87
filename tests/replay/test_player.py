import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace

from replay.items.drafts import with_result
from replay.items.spec import Fault
from replay.items.state import state_after
from replay.items.templates import fill
from resolveai_sdk.replay.protocol import Called
from tests.replay.items import answers, failed, item, play, read, run, write

calls = st.lists(st.tuples(st.sampled_from(["get", "add"]), st.sampled_from("ab")), max_size=8)


def lived(plan):
    """The steps of a run against a real world: `add` appends to a log, and `get` shows all of it."""
    log, steps = "", []
    for tool, key in plan:
        log += key if tool == "add" else ""
        steps.append((write if tool == "add" else read)(tool, f"{key}:{log}", key=key))
    return steps


@given(calls)
def test_a_run_replays_against_its_own_recording(plan):
    steps = lived(plan)
    assert answers(item(*steps), *steps) == [step["output"] for step in steps]


@given(calls, st.lists(calls, max_size=3), calls)
def test_whatever_is_served_is_what_the_real_world_would_have_answered(own, others, asked):
    repeats = [run(*lived(plan), id=str(number)) for number, plan in enumerate(others)]
    steps = lived(asked)
    for step, answer in zip(steps, answers(item(*lived(own), repeats=repeats), *steps), strict=True):
        if answer == "MISS":
            break
        assert answer == step["output"]


def test_identical_calls_get_their_results_in_order():
    spec = item(read(output="queued"), read(output="done"))
    assert answers(spec, read(), read(), read()) == ["queued", "done", "done"]


def test_a_null_is_a_value_and_an_error_is_an_error():
    assert answers(item(read(), failed(read("other"), "down")), read(), read("other")) == [None, "down"]


def test_the_order_of_arguments_and_the_spelling_of_a_number_do_not_matter():
    assert answers(item(read(output=1, a=2.0, b=3)), read(b=3, a=2)) == [1]


def test_a_write_that_was_turned_down_is_no_part_of_history():
    assert answers(item(failed(write(), "no such order"), read(output=1)), read()) == [1]


def test_a_write_that_timed_out_may_have_acted():
    assert answers(item(failed(write(), "timed out"), read(output=1)), read()) == ["MISS"]


def test_a_recorded_write_is_not_served_twice():
    spec = item(write(output="T-8"), expect={"actions": [{"name": "create_ticket"}]})
    assert answers(spec, write(), write()) == ["T-8", "MISS"]


def test_a_volatile_argument_is_ignored_in_the_call_and_in_the_history():
    spec = item(write(output="T-8", order=1, note={"at": 1}), read(output="seen"))
    assert answers(spec, write(order=1, note={"at": 2}) | {"volatile": ["at"]}, read()) == ["T-8", "seen"]
    assert answers(spec, write(order=1, note={"at": 2})) == ["MISS"]


def test_a_pure_tool_runs_unless_the_item_knows_better():
    pure = read("add") | {"effect": "pure"}
    assert play(item(), pure).calls[0].by == "pure"
    assert play(item(write("add", other=1)), pure).calls[0].by == "miss"


def test_a_run_that_states_no_effects_goes_by_what_the_agent_declares():
    steps = [{"name": name, "input": {}, "output": name} for name in ("list_tickets", "get_order", "create_ticket")]
    player = play(item(*steps))
    player.learn({"list_tickets": "read", "get_order": "read"})
    assert player.answer(Called("create_ticket", {})).output == "create_ticket"
    assert player.answer(Called("get_order", {}, "read")).by == "miss"


def test_a_miss_that_comes_of_undeclared_effects_names_the_tools():
    soil, forecast = ({"name": name, "input": {}, "output": name} for name in ("soil", "forecast"))
    assert "count as writes: soil." in play(item(soil, read("forecast")), forecast).misses[0].reason
    assert "declare" not in play(item(write("soil"), read("forecast")), forecast).misses[0].reason


def test_an_expected_write_gets_the_result_that_the_contract_states():
    expect = {"actions": [{"name": "refund", "result": {"paid": "{{amount}}", "text": "Paid {{amount}}"}}]}
    assert answers(item(expect=expect), write("refund", amount=5)) == [{"paid": 5, "text": "Paid 5"}]


def test_an_expected_write_borrows_the_shape_of_the_wrong_one():
    expect = {"actions": [{"name": "refund", "arguments": {"amount": 9}}]}
    spec = item(write("refund", {"id": "R-1", "amount": 5}, amount=5), expect=expect)
    assert answers(spec, write("refund", amount=9)) == [{"id": "R-1", "amount": 9}]
    assert answers(spec, write("refund", amount=7)) == ["MISS"]


def test_a_template_does_not_expand_what_an_argument_holds():
    assert fill("{{a}} {{b.c}} {{gone}}", {"a": "{{b}}", "b": {"c": [1]}}) == "{{b}} [1] {{gone}}"


def test_a_miss_shows_the_nearest_recording_and_what_differed():
    [miss] = play(item(read(order=1, page=1), read(order=2, page=2)), read(order=2, page=3)).misses
    assert (miss.nearest[0].arguments, miss.nearest[0].differs) == ({"order": 2, "page": 2}, ("page",))
    assert "page" in miss.reason


def test_a_supplied_result_holds_only_after_the_same_writes():
    spec = item(write(output="T-8"))
    filled = with_result(spec, play(spec, write(), read()).misses[0], ["T-8"])
    assert answers(filled, write(), read()) == ["T-8", ["T-8"]]
    assert answers(filled, read()) == ["MISS"]


def test_a_fault_strikes_the_first_calls_and_leaves_history_alone():
    spec = replace(item(write(output="T-8")), faults=(Fault("create_ticket", "timeout", 1),))
    first, second = answers(spec, write(), write())
    assert (first["type"], second) == ("TimeoutError", "T-8")


def together(*steps):
    return [step | {"attributes": {"together": 1}} for step in steps]


PARALLEL = together(read("look_up", "seen"), *(write("refund", n, order=n) for n in (1, 2, 3)))


@given(st.permutations(PARALLEL))
def test_calls_that_were_made_in_parallel_may_come_in_any_order(order):
    spec = item(read(output="before"), *PARALLEL, read(output="after"), outcome={"state": {"paid": 3}})
    assert answers(spec, read(), *order, read()) == ["before", *(step["output"] for step in order), "after"]
    assert state_after({}, play(spec, *order).calls) == {"paid": 3}


def test_midway_through_parallel_writes_nothing_else_is_known():
    spec = item(read(output="before"), *PARALLEL, read(output="after"), outcome={"state": {"paid": 3}})
    assert answers(spec, PARALLEL[3], read(), PARALLEL[3]) == [3, "MISS", "MISS"]
    assert state_after({}, play(spec, PARALLEL[3]).calls) == {}


def test_a_result_supplied_after_parallel_writes_holds_for_any_order_of_them():
    spec = item(*PARALLEL)
    filled = with_result(spec, play(spec, *PARALLEL, read()).misses[0], "supplied")
    assert answers(filled, *reversed(PARALLEL), read())[-1] == "supplied"


@pytest.mark.parametrize(("asked", "suggested"), [("The customer wants a refund now", True), ("A-2", False)])
def test_a_miss_that_differs_only_in_wording_suggests_declaring_it_volatile(asked, suggested):
    [miss] = play(item(read("hand_over", summary="Wants money back")), read("hand_over", summary=asked)).misses
    assert ("`tools.hand_over.volatile`" in miss.reason) == suggested
