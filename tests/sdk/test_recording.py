import asyncio
import inspect
import subprocess
import sys
from contextlib import asynccontextmanager
from decimal import Decimal

import pytest
from starlette.responses import StreamingResponse

import resolveai_sdk as resolveai
from tests.sdk.steps import calls, in_layer, reply


@resolveai.tool(effect="read", volatile="request_id", ignore=["connection"])
def look_up(order, *more, connection=None, limit=10, **filters):
    return [order]


@resolveai.tool
def open_ticket(order):
    return {"id": "T-1", "found": look_up(order)}


def in_a_run(body, *args):
    return resolveai.agent("support")(body)(*args)


def test_a_run_holds_its_input_steps_and_outcome(runs):
    def handle(message):
        resolveai.annotate(case=7, customer="ada", scenario="refund", starting_state={"tickets": 0}, channel="chat")
        resolveai.step("policy", "one_ticket", judgments={"open_ticket": False})
        look_up("A", "B", connection=object(), state="open")
        resolveai.outcome("waiting", state={"tickets": 0})
        return "On its way."

    assert in_a_run(handle, "Where?") == "On its way."
    [run] = runs
    assert (run["agent"], run["input"], run["case"]) == ("support", {"message": "Where?"}, "7")
    assert run["attributes"] == {"channel": "chat"}
    assert run["outcome"] == {"code": "waiting", "state": {"tickets": 0}, "reply": "On its way."}
    assert calls(run) == [("look_up", {"order": "A", "more": ["B"], "state": "open"}, "read")]
    assert run["steps"][0]["judgments"] == [{"action": "open_ticket", "allowed": False}]
    assert run["steps"][1]["attributes"] == {"volatile": ["request_id"]}


def test_outside_a_run_nothing_is_recorded(runs):
    resolveai.step("guard", "pii")
    resolveai.outcome("done")
    assert (look_up("A"), runs) == (["A"], [])


def test_changing_a_value_afterwards_does_not_change_the_record(runs):
    def handle(cart):
        look_up(cart)[0].append("later")

    in_a_run(handle, ["first"])
    assert runs[0]["input"] == {"cart": ["first"]}
    assert (runs[0]["steps"][0]["input"], runs[0]["steps"][0]["output"]) == ({"order": ["first"]}, [["first"]])


def test_a_crash_reaches_the_caller_unchanged_and_is_recorded(runs):
    class Odd(Exception):
        def __str__(self):
            raise RuntimeError

    crash = Odd()

    def handle():
        raise crash

    with pytest.raises(Odd) as raised:
        in_a_run(handle)
    assert raised.value is crash
    assert runs[0]["error"]["type"].endswith("Odd")


def test_fields_of_the_wrong_type_cost_neither_the_agent_nor_the_run(runs):
    def handle():
        resolveai.step("nonsense", 1, judgments={}, input_tokens=-1, output_tokens=2.0, cost=Decimal(1), attributes=[1])
        resolveai.outcome(404, state="closed")
        resolveai.annotate(case="a\nb" * 200, customer="", cut_off=1)

    in_a_run(handle)
    assert runs[0]["steps"][0]["usage"] == {"output_tokens": 2, "cost": 1.0}
    assert runs[0]["outcome"] == {"code": "404", "state": {"value": "closed"}}


def test_a_mistake_in_a_decorator_is_refused_at_import():
    with pytest.raises(ValueError, match="read, write or pure"):
        resolveai.tool(effect="readonly")
    with pytest.raises(ValueError, match="layers are among"):
        resolveai.agent("support", layers=["tools"])


def test_a_call_inside_another_tool_is_shown_but_is_no_tool_step(runs):
    in_a_run(open_ticket, "A")
    assert calls(runs[0]) == [("open_ticket", {"order": "A"}, None)]
    assert in_layer(runs[0], "workflow")[0]["attributes"] == {"inside": "open_ticket"}


def test_an_agent_that_another_calls_is_part_of_that_run(runs):
    in_a_run(lambda: resolveai.agent("billing")(lambda order: look_up(order))("A"))
    [run] = runs
    assert [(step["layer"], step["name"]) for step in run["steps"]] == [("workflow", "billing"), ("tool", "look_up")]


def test_what_cannot_be_recorded_is_named_as_the_reason_not_to_replay(runs):
    in_a_run(lambda connection: look_up(connection) and None, object())
    assert ["`ignore`" in runs[0]["not_captured"][0], "look_up" in runs[0]["not_captured"][1]] == [True, True]


def test_methods_are_recorded_without_self(runs):
    class Desk:
        @resolveai.agent("support")
        def handle(self, message):
            return self.find(message)

        @resolveai.tool
        def find(self, order):
            return order

    Desk().handle("A")
    assert (runs[0]["input"], calls(runs[0])) == ({"message": "A"}, [("find", {"order": "A"}, None)])


def test_a_streaming_agent_is_one_run_that_does_not_take_in_its_readers_calls(runs):
    @resolveai.agent("support")
    def handle():
        yield "On "
        yield look_up("its way")[0]

    assert inspect.isgeneratorfunction(handle)
    assert [look_up(piece)[0] for piece in handle()] == ["On ", "its way"]
    assert (reply(runs[0]), len(calls(runs[0]))) == ("On its way", 1)


def test_a_stream_that_its_reader_drops_is_cleaned_up_and_recorded(runs):
    @resolveai.agent("support")
    async def handle():
        try:
            yield "On "
            yield "its way"
        finally:
            look_up("cleanup")

    async def read_one():
        stream = handle()
        await anext(stream)
        await stream.aclose()

    asyncio.run(read_one())
    assert (reply(runs[0]), len(calls(runs[0]))) == ("On ", 1)


def test_what_a_reader_throws_reaches_the_streaming_agent(runs):
    @asynccontextmanager
    @resolveai.agent("support")
    async def handle():
        try:
            yield "On its way"
        except ConnectionError:
            look_up("roll back")

    async def read():
        async with handle():
            raise ConnectionError

    asyncio.run(read())
    assert calls(runs[0]) == [("look_up", {"order": "roll back"}, "read")]


def test_a_run_whose_work_comes_after_it_is_partial(runs):
    in_a_run(lambda: StreamingResponse(map(look_up, "AB")))
    assert (runs[0]["partial"], "outcome" in runs[0]) == (True, False)
    assert "returned a StreamingResponse" in runs[0]["not_captured"][0]


def test_importing_the_sdk_loads_nothing_heavy_and_nothing_outside_the_standard_library():
    probe = "import sys; known = set(sys.modules); import resolveai_sdk; print(*set(sys.modules) - known)"
    loaded = {
        name.partition(".")[0] for name in subprocess.check_output([sys.executable, "-c", probe], text=True).split()
    }
    assert loaded - sys.stdlib_module_names == {"resolveai_sdk"}
    assert not loaded & {"asyncio", "ssl", "subprocess", "http"}
