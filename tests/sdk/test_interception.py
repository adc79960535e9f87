import asyncio
import functools
from dataclasses import dataclass
from datetime import date

import httpx
import pytest

import resolveai_sdk as resolveai
from tests.sdk.steps import calls, reply


@dataclass
class Refund:
    due: date


class Declined(Exception):
    def __init__(self, code, *, retry):
        super().__init__(code)
        self.retry = retry

    def __str__(self):
        return f"Declined with {self.args[0]}"


def stated(name, input=None, **result):
    return {"agent": "support", "input": input or {}, "steps": [{"layer": "tool", "name": name, "input": {}, **result}]}


def never():
    raise AssertionError("The body ran.")


def test_a_stated_result_comes_back_as_the_declared_type(replay):
    @resolveai.tool
    def refunds() -> "list[Refund]":
        never()

    assert reply(replay(lambda: refunds()[0].due.year, stated("refunds", output=[{"due": "2027-01-02"}]))) == 2027


def test_the_agents_arguments_come_back_as_they_were_passed(runs, replay):
    @resolveai.agent("support", ignore=["connection"])
    def handle(refund, /, connection, *days, **options):
        return [refund.due.year, days[0].month, options]

    handle(Refund(date(2027, 1, 2)), object(), date(2027, 3, 1), tone="kind")
    assert reply(replay(handle, runs[0])) == [2027, 3, {"tone": "kind"}]


@pytest.mark.parametrize("input", ["Hello", {"text": "Hello"}, ["Hello"]])
def test_an_input_that_names_no_parameter_is_the_first_argument(input, replay):
    assert reply(replay(lambda message: message, stated("none", input))) == input


@pytest.mark.parametrize(
    ("error", "read"),
    [
        (KeyError("A-1"), lambda error: error.args),
        (FileNotFoundError(2, "No such file"), lambda error: error.errno),
        (Declined(51, retry=True), lambda error: error.retry),
        (httpx.HTTPStatusError("Gone", request=None, response=httpx.Response(410)), lambda e: e.response.status_code),
    ],
)
def test_a_recorded_error_is_raised_again_as_its_own_class(error, read, runs, replay):
    @resolveai.tool
    def charge():
        raise error

    @resolveai.agent("support")
    def handle():
        try:
            charge()
        except type(error) as caught:
            return [str(caught), read(caught)]

    handle()
    assert reply(replay(handle, runs[0])) == reply(runs[0])


@pytest.mark.parametrize("error", ["Boom", {"type": "SystemExit", "message": "Boom"}, {"message": "Boom"}])
def test_any_other_error_is_a_tool_error(error, replay):
    raised = replay(lambda: resolveai.tool(never)(), stated("never", error=error))["error"]
    assert (raised["type"], raised["message"]) == ("ToolError", "Boom")


def test_a_miss_passes_the_agents_except_exception_and_leaves_the_call_unanswered(replay):
    def handle():
        try:
            resolveai.tool(never)()
        except Exception:
            return "Carried on"

    run = replay(handle, stated("other"))
    assert (run["error"]["type"], run["steps"][0]["unanswered"]) == ("ReplayMiss", True)


def test_a_pure_tool_runs_but_the_tools_that_it_calls_do_not(replay):
    @resolveai.tool(effect="pure")
    def double():
        return 2 * resolveai.tool(never)()

    assert reply(replay(lambda: double(), stated("never", output=21))) == 42


def test_generators_and_disguised_coroutines_replay_in_their_own_shape(runs, replay):
    shelf = [1, 2]

    @resolveai.tool
    def pages():
        yield from shelf

    @resolveai.tool
    async def more_pages():
        for page in shelf:
            yield page

    async def count():
        return len(shelf)

    disguised = resolveai.tool(functools.wraps(count)(lambda: count()))

    @resolveai.agent("support")
    async def handle():
        return [list(pages()), [page async for page in more_pages()], await disguised()]

    asyncio.run(handle())
    shelf.clear()
    assert reply(replay(handle, runs[0])) == [[1, 2], [1, 2], 2]


def test_a_prompt_fetch_is_a_context_step_that_replays(runs, replay):
    prompts = {"greeting": "Be kind."}
    handle = resolveai.agent("support")(lambda: resolveai.context(lambda name: prompts[name])("greeting"))
    handle()
    prompts.clear()
    assert (runs[0]["steps"][0]["layer"], reply(replay(handle, runs[0]))) == ("context", "Be kind.")


@pytest.mark.parametrize(("fault", "seen"), [("timeout", "TimeoutError"), ("error", "ToolError"), ("empty", [])])
def test_an_injected_fault_replaces_the_call_and_marks_the_run(fault, seen, runs):
    @resolveai.tool
    def tickets() -> list[str]:
        return ["T-1"]

    def attempt():
        try:
            return tickets()
        except Exception as error:
            return type(error).__name__

    handle = resolveai.agent("support")(lambda: [attempt(), attempt()])
    with resolveai.inject("tickets", fault, times=1):
        assert handle() == [seen, ["T-1"]]
    handle()
    assert [run.get("fault_injected", False) for run in runs] == [True, False]
    assert len(calls(runs[0])) == 2
