from dataclasses import dataclass
from datetime import date

import pytest
from pydantic_ai import Agent, ModelRetry, RunContext
from pydantic_ai.capabilities import NativeTool
from pydantic_ai.messages import ModelMessage
from pydantic_ai.models.openai import OpenAIChatModel, OpenAIResponsesModel
from pydantic_ai.native_tools import WebSearchTool
from pydantic_ai.providers.openai import OpenAIProvider

import resolveai_sdk as resolveai
from resolveai_sdk.replay.entry import run_once
from tests.sdk.steps import calls, in_layer, reply


@dataclass
class Refund:
    due: date


def build(model, kind=OpenAIChatModel, **options):
    return Agent(kind("m", provider=OpenAIProvider(base_url=model.url, api_key="none")), **options)


def entry(agent):
    return resolveai.agent("support")(lambda message: agent.run_sync(message))


def test_parallel_calls_are_recorded_and_replayed_without_running(model, runs, replay):
    ran = []

    def refund(context: RunContext, order: str) -> Refund:
        ran.append(order)
        return Refund(date(2027, 1, 2))

    model.script["Refund"] = [[("refund", {"order": "A"}), ("refund", {"order": "B"})], "Done"]
    handle = entry(build(model, tools=[refund]))
    handle("Refund")
    shown = [each["content"] for each in model.requests[-1]["messages"] if each["role"] == "tool"]

    assert calls(runs[0]) == [("refund", {"order": "A"}, None), ("refund", {"order": "B"}, None)]
    assert reply(replay(handle, runs[0])) == reply(runs[0]) == "Done"
    assert [each["content"] for each in model.requests[-1]["messages"] if each["role"] == "tool"] == shown
    assert sorted(ran) == ["A", "B"]
    assert len(in_layer(runs[0], "provider")) == 2


def test_a_streamed_run_is_recorded_like_any_other(model, runs, replay):
    def look_up(order: str) -> str:
        return "late"

    agent = build(model, tools=[look_up])
    model.script["Where?"] = [[("look_up", {"order": "A"})], "Late"]

    @resolveai.agent("support")
    async def handle(message):
        async with agent.run_stream(message) as result:
            async for piece in result.stream_text(delta=True, debounce_by=None):
                yield piece

    replayed = replay(handle, run_once(handle, "Where?", name="support"))
    assert (reply(replayed), calls(replayed)) == ("Late", [("look_up", {"order": "A"}, None)])
    assert [step["usage"]["output_tokens"] for step in in_layer(replayed, "provider")] == [7, 7]


def test_a_decorated_tool_is_recorded_once_with_its_effect(model, runs):
    @resolveai.tool(effect="read")
    def look_up(order: str) -> str:
        return "late"

    model.script["Where?"] = [[("look_up", {"order": "A"})], "Late"]
    entry(build(model, tools=[look_up]))("Where?")
    assert [step["name"] for step in runs[0]["steps"] if step["layer"] != "provider"] == ["look_up"]
    assert calls(runs[0]) == [("look_up", {"order": "A"}, "read")]


def test_a_request_to_retry_is_raised_again(model, runs, replay):
    def look_up(order: str) -> str:
        raise ModelRetry("No such order.")

    model.script["Where?"] = [[("look_up", {"order": "A"})], "Sorry"]
    handle = entry(build(model, tools=[look_up]))
    handle("Where?")
    assert reply(replay(handle, runs[0])) == "Sorry"
    assert "No such order." in model.requests[-1]["messages"][-1]["content"]


def test_an_output_function_does_not_run_in_a_replay(model, runs, replay):
    closed = []

    def close_case(reason: str) -> str:
        closed.append(reason)
        return "Closed"

    model.script["Bye"] = [[("final_result", {"reason": "solved"})]]
    handle = entry(build(model, output_type=close_case))
    handle("Bye")
    assert reply(replay(handle, runs[0])) == "Closed"
    assert closed == ["solved"]


def test_history_kept_in_memory_is_restored(model, runs, replay):
    agent, history = build(model), []
    model.script |= {"One": ["First"], "Two": ["Second"]}

    @resolveai.agent("support")
    def handle(message):
        result = agent.run_sync(message, message_history=history)
        history[:] = result.all_messages()
        return result

    handle("One"), handle("Two")
    history.clear()
    assert reply(replay(handle, runs[1])) == "Second"
    assert model.requests[2] == model.requests[1]


def test_history_passed_as_an_argument_comes_back_as_messages(model, runs, replay):
    agent = build(model, system_prompt="Be brief.")
    model.script |= {"One": ["First"], "Two": ["Second"]}

    @resolveai.agent("support")
    def handle(message: str, history: list[ModelMessage]):
        return agent.run_sync(message, message_history=history)

    handle("Two", handle("One", []).all_messages())
    assert "not_captured" not in runs[1]
    assert reply(replay(handle, runs[1])) == "Second"
    assert model.requests[2] == model.requests[1]


@pytest.mark.filterwarnings("ignore::DeprecationWarning")
def test_a_native_tool_is_refused_in_a_replay(model, runs, replay):
    model.script["News?"] = ["None"]
    handle = entry(build(model, OpenAIResponsesModel, capabilities=[NativeTool(WebSearchTool())]))
    handle("News?")
    assert "web_search" in replay(handle, runs[0])["error"]["message"]
    assert len(model.requests) == 1


def test_a_revision_that_drops_the_history_it_is_given_does_not_get_it_back(model, runs, replay):
    agent = build(model)
    model.script |= {"One": ["First"], "Two": ["Second"]}
    handle = resolveai.agent("support")(lambda message, history: agent.run_sync(message, message_history=history))
    handle("Two", handle("One", []).all_messages())
    replay(lambda message, history: agent.run_sync(message), runs[1])
    assert [len(request["messages"]) for request in model.requests] == [1, 3, 1]
