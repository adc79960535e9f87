import asyncio
import functools
from dataclasses import dataclass
from datetime import date

import httpx
import pydantic
import pytest

import resolveai_sdk as resolveai
from resolveai_sdk import interception
from resolveai_sdk.errors import describe, rebuild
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


@dataclass(frozen=True)
class TooLate(Exception):
    due: date


def invalid_refund():
    try:
        pydantic.TypeAdapter(Refund).validate_python({"due": "soon"})
    except pydantic.ValidationError as error:
        return error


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
        (TooLate(date(2027, 1, 2)), lambda error: error.due.year),
        (ExceptionGroup("Both", [KeyError("A-1")]), lambda error: repr(error.exceptions)),
        (
            httpx.HTTPStatusError(
                "Busy", request=None, response=httpx.Response(429, json={"code": 7}, headers={"retry-after": "3"})
            ),
            lambda error: [error.response.status_code, error.response.json(), error.response.headers["Retry-After"]],
        ),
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


def test_a_validation_error_is_raised_again_with_what_was_invalid():
    raised = rebuild(describe(invalid_refund()))
    assert isinstance(raised, pydantic.ValidationError)
    assert [(each["loc"], each["input"]) for each in raised.errors()] == [(("due",), "soon")]


def test_a_call_that_its_caller_gave_up_on_is_given_up_on_again(runs, replay, monkeypatch):
    @resolveai.tool
    async def refund():
        await asyncio.Event().wait()

    async def handle():
        try:
            await asyncio.wait_for(refund(), 0.01)
        except TimeoutError:
            return "Too slow"

    async def patient():
        return await refund()

    asyncio.run(resolveai.agent("support")(handle)())
    assert reply(replay(handle, runs[0])) == "Too slow"
    monkeypatch.setattr(interception, "GRACE_SECONDS", 0)
    assert replay(patient, runs[0])["error"]["type"] == "ReplayMiss"


def test_a_method_is_an_entry_point(runs, replay):
    class Desk:
        greeting = "Hello"

        @resolveai.agent("support")
        def handle(self, name):
            return f"{self.greeting}, {name}"

    Desk().handle("Ada")
    assert reply(replay(Desk().handle, runs[0])) == "Hello, Ada"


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

    def disguised(function):
        return resolveai.tool(name=f"hidden_{function.__name__}")(functools.wraps(function)(lambda: function()))

    @resolveai.agent("support")
    async def handle():
        hidden, more_hidden = disguised(pages.__wrapped__)(), disguised(more_pages.__wrapped__)()
        unmasked = [next(hidden), *hidden], [page async for page in more_hidden], await disguised(count)()
        return [list(pages()), [page async for page in more_pages()], *unmasked]

    asyncio.run(handle())
    shelf.clear()
    assert reply(replay(handle, runs[0])) == [[1, 2], [1, 2], [1, 2], [1, 2], 2]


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
