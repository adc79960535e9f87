import asyncio
import json

import anthropic
import httpx
import openai
import pytest
from hypothesis import given
from hypothesis import strategies as st

import resolveai_sdk as resolveai
from contracts.run import parse_run
from resolveai_sdk.providers.dialects import dialect_of
from resolveai_sdk.providers.replies import Reply
from tests.sdk.scripted_model import anthropic_messages, chat, gemini, ollama, responses
from tests.sdk.steps import in_layer

USER = [{"role": "user", "content": "Hello"}]
USAGE = {"input_tokens": 11, "output_tokens": 7}


def create(api, url, *, asynchronous=False, system="Be brief.", retries=2, **options):
    settings = {"base_url": url, "api_key": "none", "max_retries": retries}
    if api == "anthropic.messages":
        client = (anthropic.AsyncAnthropic if asynchronous else anthropic.Anthropic)(**settings)
        return client.messages.create(model="m", system=system, messages=USER, max_tokens=9, **options)
    client = (openai.AsyncOpenAI if asynchronous else openai.OpenAI)(**settings)
    if api == "openai.responses":
        return client.responses.create(model="m", instructions=system, input=USER, **options)
    return client.chat.completions.create(model="m", messages=[{"role": "system", "content": system}, *USER], **options)


every_api = pytest.mark.parametrize("api", ["openai.chat", "openai.responses", "anthropic.messages"])
ask = resolveai.agent("asker")(create)


@pytest.fixture(autouse=True)
def _script(model):
    model.script["Hello"] = ["Hi there"]


@every_api
@pytest.mark.parametrize("stream", [False, True])
@pytest.mark.parametrize("asynchronous", [False, True])
def test_a_call_is_recorded_with_its_model_answer_and_tokens(api, stream, asynchronous, model, runs):
    @resolveai.agent("asker")
    async def handle():
        answer = create(api, model.url, asynchronous=asynchronous, stream=stream)
        answer = await answer if asynchronous else answer
        if stream:
            return len([each async for each in answer] if asynchronous else list(answer))
        return 1

    assert asyncio.run(handle()) >= (8 if stream else 1)
    [step] = in_layer(runs[0], "provider")
    usage = USAGE | ({"cached_tokens": 5} if api == "anthropic.messages" else {})
    assert (step["name"], step["model"], step["usage"], step["output"]["text"]) == (api, "m", usage, "Hi there")
    assert step["attributes"]["response_model"] == "scripted-1"
    assert [each["output"] for each in in_layer(runs[0], "context")] == ["Be brief."]


@every_api
@pytest.mark.parametrize("stream", [False, True])
def test_the_tools_that_the_model_chose_are_named(api, stream, model, runs):
    model.script["Hello"] = [[("look_up", {"order": 1})]]
    resolveai.agent("asker")(lambda: list(create(api, model.url, stream=stream)) and None)()
    assert in_layer(runs[0], "provider")[0]["output"]["tool_calls"] == ["look_up"]


@every_api
def test_each_retry_is_an_attempt_of_its_own(api, model, runs):
    model.failures += [429, 503]
    ask(api, model.url)
    steps = in_layer(runs[0], "provider")
    assert [step["attributes"]["attempt"] for step in steps] == [1, 2, 3]
    assert [step.get("error", {}).get("status") for step in steps] == [429, 503, None]
    assert steps[0]["error"]["message"] == "Slow down."


@every_api
@pytest.mark.parametrize(("status", "passing"), [(429, True), (500, True), (400, False)])
def test_a_run_says_when_it_died_of_a_passing_provider_failure(api, status, passing, model, runs):
    model.failures.append(status)
    with pytest.raises((openai.APIStatusError, anthropic.APIStatusError)):
        ask(api, model.url, retries=0)
    assert runs[0]["error"].get("provider_failure", False) is passing


def test_a_refused_connection_is_a_provider_failure(model, runs):
    model.shutdown()
    model.server_close()
    with pytest.raises(openai.APIConnectionError):
        ask("openai.chat", model.url, retries=0)
    assert runs[0]["error"]["provider_failure"]


def test_a_stream_that_is_closed_early_keeps_what_had_arrived(model, runs):
    @resolveai.agent("asker")
    def handle():
        with create("openai.chat", model.url, stream=True) as stream:
            return next(stream).choices[0].delta.content

    assert handle() == "H"
    assert in_layer(runs[0], "provider")[0]["output"]["text"].startswith("H")


def test_the_prompts_identity_changes_with_the_instructions_only(model, runs):
    for system, temperature in [("A", 0), ("A", 1), ("B", 0)]:
        ask("openai.chat", model.url, system=system, temperature=temperature)
    first, warmer, other = (in_layer(run, "provider")[0] for run in runs)
    assert first["prompt"] == warmer["prompt"] != other["prompt"]
    assert warmer["attributes"]["sampling"] == {"temperature": 1}


@pytest.mark.parametrize(
    ("api", "options"),
    [
        ("openai.responses", {"tools": [{"type": "web_search"}]}),
        ("openai.responses", {"conversation": "conv_1"}),
        ("openai.chat", {"web_search_options": {}}),
        ("anthropic.messages", {"tools": [{"type": "code_execution_20250825", "name": "code_execution"}]}),
    ],
)
def test_a_hosted_tool_is_recorded_but_never_reaches_the_provider_in_a_replay(api, options, model, runs, replay):
    ask(api, model.url, **options)
    assert "the provider runs itself" in runs[0]["not_captured"][0]
    assert "the provider runs itself" in replay(ask, runs[0])["error"]["message"]
    assert len(model.requests) == 1


def test_tokens_that_a_gateway_counts_in_two_ways_are_counted_once():
    usage = {"prompt_tokens": 11, "cache_read_input_tokens": 5, "completion_tokens": 7, "output_tokens": 7}
    assert (
        Reply(dialect_of("POST", "/chat/completions"), 200, json.dumps({"usage": usage}).encode()).findings({})["usage"]
        == USAGE
    )


@given(
    st.sampled_from([("/chat/completions", chat), ("/responses", responses), ("/messages", anthropic_messages)]),
    st.integers(0, 2000),
)
def test_a_stream_that_is_cut_anywhere_gives_the_start_of_its_text(api, cut):
    path, speak = api
    stream = "".join(f"data: {json.dumps(event)}\n\n" for event in speak("Hi there", [])[1]).encode()
    assert "Hi there".startswith(Reply(dialect_of("POST", path), 200, stream[:cut]).text)


@pytest.mark.parametrize(
    "body",
    [
        {"choices": [{"message": {"content": {"parts": []}}}]},
        {"content": [{"type": "text", "text": {"value": "Hi"}}]},
        {"type": "response.output_text.delta", "delta": None},
    ],
)
def test_an_answer_in_a_gateways_own_shape_still_reaches_the_agent(body, runs):
    client = httpx.Client(transport=httpx.MockTransport(lambda _: httpx.Response(200, json=body)))
    handle = resolveai.agent("asker")(lambda: client.post("http://model/messages", json={"model": "m"}).json())
    assert handle() == body


@every_api
def test_a_clients_answer_that_the_agent_returns_is_recorded_as_its_text(api, model, runs):
    ask(api, model.url)
    assert runs[0]["outcome"]["reply"] == "Hi there"


def test_another_services_messages_are_not_model_calls(model, runs):
    resolveai.agent("asker")(lambda: httpx.post(f"{model.url}/messages", json={"messages": USER}).status_code)()
    assert (runs[0]["steps"], runs[0]["outcome"]) == ([], {"reply": 200})


@pytest.mark.parametrize(
    ("path", "speak", "line"), [("/chat/completions", chat, "data: {}\n\n"), ("/api/chat", ollama, "{}\n")]
)
def test_a_call_after_an_event_that_is_no_json_is_still_seen(path, speak, line):
    words, calls = (list(map(json.dumps, speak(*said)[1])) for said in (("Hi", []), (None, [("1", "refund", {})])))
    stream = "".join(map(line.format, [words[0], "keep-alive", *calls])).encode()
    assert [use.name for use in Reply(dialect_of("POST", path), 200, stream).uses] == ["refund"]


@pytest.mark.parametrize(
    "answer",
    [
        gemini(None, [("1", 7, {})])[0],
        gemini(None, [("1", "refund", "A-1")])[0],
        gemini("Hi", [])[0] | {"usageMetadata": {"promptTokenCount": 2**63}},
    ],
    ids=["name", "arguments", "tokens"],
)
def test_a_wrong_value_in_an_answer_costs_neither_the_call_nor_the_run(answer, runs):
    client = httpx.Client(transport=httpx.MockTransport(lambda _: httpx.Response(200, json=answer)))
    ask = resolveai.agent("asker")(lambda: client.post("http://model/m:generateContent", json={"contents": []}).json())
    assert ask() == answer
    assert parse_run(runs[0]).steps[0].layer == "provider"


def test_a_message_that_nests_too_deep_does_not_cost_the_run(runs):
    body = {"model": "m", "messages": [{"role": "user", "content": "Hi", "data": json.loads("[" * 200 + "]" * 200)}]}
    client = httpx.Client(transport=httpx.MockTransport(lambda _: httpx.Response(200, json=chat("Hi", [])[0])))
    resolveai.agent("asker")(lambda: client.post("http://model/chat/completions", json=body).status_code)()
    assert parse_run(runs[0]).steps[0].output["text"] == "Hi"
