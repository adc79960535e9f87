"""One trial's gateway, between real HTTP clients and a scripted model."""

import json
import threading
from contextlib import ExitStack
from datetime import UTC, datetime
from types import SimpleNamespace
from urllib.error import HTTPError
from urllib.request import Request, urlopen

import anthropic
import httpx
import openai
import pytest

from contracts.revision import MODEL_SWAP
from replay.config import address
from replay.runner.gateway import sigv4
from replay.runner.gateway.exchanges import MAX_ROUNDS
from replay.runner.gateway.trial import base_urls
from resolveai_sdk.providers.dialects import dialect_of
from resolveai_sdk.providers.replies import Reply
from resolveai_sdk.providers.requests import read_request
from resolveai_sdk.providers.routes import HEADER, through
from tests.replay.gateways import Trial
from tests.replay.items import failed, read, write
from tests.sdk.scripted_model import ScriptedModel
from tests.sdk.tool_loops import ENDPOINTS, first_request, loop

LOOK_UP, REFUND, NOTE = (("look_up", {"order": "A"}), ("refund", {"order": "A"}), ("note", {"text": "Hi"}))
RECORDED = read("look_up", "Paid", order="A"), write("refund", "Refunded", order="A")
HOOKED_NOTE = {HEADER: json.dumps({"tools": {"note": {"reach": "hooked"}}, "hooked": True})}
USER = [{"role": "user", "content": "Hello"}]


def never(**arguments):
    raise AssertionError("A tool's body ran.")


TOOLS = {"look_up": never, "refund": never, "note": lambda text: "Noted"}


@pytest.fixture
def model():
    with ScriptedModel() as server:
        yield server
        server.shutdown()


@pytest.fixture
def start(model):
    with ExitStack() as stack:
        yield lambda *steps, **options: Trial(model, stack, steps or RECORDED, **options)


def in_order(request, *texts):
    places = [json.dumps(request).index(text) for text in texts]
    return places == sorted(places)


@pytest.mark.parametrize("api", ENDPOINTS)
@pytest.mark.parametrize("stream", [False, True])
def test_unhooked_calls_are_served_and_the_model_sees_one_whole_conversation(api, stream, model, start):
    model.script["Hello"] = [[LOOK_UP], [NOTE, REFUND], "Done"]
    trial = start()
    assert loop(api, trial.url, "Hello", TOOLS, stream=stream, headers=HOOKED_NOTE) == "Done"
    assert trial.served == [("look_up", "run"), ("refund", "run")]
    assert len(model.requests) == 3
    assert in_order(model.requests[-1], "Paid", "Refunded", "Noted")
    steps = trial.gateway.account({})["steps"]
    assert [step["layer"] for step in steps] == ["provider", "tool", "provider", "tool", "provider"]
    assert {(step["model"], step["usage"]["input_tokens"]) for step in steps[::2]} == {("m", 11)}


def test_the_providers_own_clients_read_a_stream_from_which_a_call_was_taken(model, start):
    model.script["Hello"] = [[LOOK_UP, NOTE]]
    settings = {"base_url": start().url, "api_key": "none", "default_headers": HOOKED_NOTE}
    client = openai.OpenAI(**settings)
    with client.chat.completions.stream(model="m", messages=USER) as stream:
        [call] = stream.get_final_completion().choices[0].message.tool_calls
    with client.responses.stream(model="m", input=USER) as stream:
        [output] = stream.get_final_response().output
    with anthropic.Anthropic(**settings).messages.stream(model="m", messages=USER, max_tokens=9) as stream:
        [block] = stream.get_final_message().content
    assert (call.function.name, json.loads(call.function.arguments)) == NOTE
    assert (output.name, json.loads(output.arguments)) == (block.name, block.input) == NOTE


def test_a_call_that_follows_a_hooked_one_is_served_after_it_even_if_the_agent_asks_no_more(model, start):
    model.script["Hello"] = [[LOOK_UP, NOTE, REFUND]]
    trial = start()
    httpx.post(f"{trial.url}/chat/completions", json=first_request("chat", "Hello", TOOLS), headers=HOOKED_NOTE)
    assert trial.served == [("look_up", "run")]
    trial.gateway.account({})
    assert trial.served == [("look_up", "run"), ("refund", "run")]


def test_a_later_turn_shows_the_model_the_calls_that_led_to_its_earlier_answer(model, start):
    model.script |= {"Hello": [[LOOK_UP], "It is paid"], "Thanks": ["Bye"]}
    client = openai.OpenAI(base_url=start().url, api_key="none")
    said = client.chat.completions.create(**first_request("chat", "Hello", TOOLS)).choices[0].message.content
    later = [*USER, {"role": "assistant", "content": said}, {"role": "user", "content": "Thanks"}]
    client.chat.completions.create(model="m", messages=later)
    assert [each["role"] for each in model.requests[-1]["messages"]] == [
        "user",
        "assistant",
        "tool",
        "assistant",
        "user",
    ]


def test_a_served_result_joins_a_conversation_that_the_provider_keeps(model, start):
    model.script["Hello"] = [[LOOK_UP, NOTE]]
    client = openai.OpenAI(base_url=start().url, api_key="none", default_headers=HOOKED_NOTE, max_retries=0)
    first = client.responses.create(model="m", input="Hello")
    model.failures.append(400)  # The scripted model keeps no conversations.
    result = {"type": "function_call_output", "call_id": first.output[0].call_id, "output": "Noted"}
    with pytest.raises(openai.BadRequestError):
        client.responses.create(model="m", previous_response_id=first.id, input=[result])
    assert [each["output"] for each in model.requests[-1]["input"]] == ["Paid", "Noted"]


def test_a_retry_after_the_providers_error_does_not_make_a_write_twice(model, start):
    model.script["Hello"] = [[LOOK_UP], [REFUND], "Done"]
    model.failures += [None, None, 429]
    trial = start()
    client = openai.OpenAI(base_url=trial.url, api_key="none")
    answer = client.chat.completions.create(**first_request("chat", "Hello", TOOLS))
    assert (answer.choices[0].message.content, trial.served) == ("Done", [("look_up", "run"), ("refund", "run")])


def test_a_recorded_error_is_told_to_the_model_as_one(model, start):
    model.script["Hello"] = [[LOOK_UP], "Sorry"]
    loop("anthropic", start(failed(RECORDED[0], {"type": "TimeoutError", "message": "Slow"})).url, "Hello", TOOLS)
    [result] = model.requests[-1]["messages"][-1]["content"]
    assert (result["content"], result["is_error"]) == ("TimeoutError: Slow", True)


@pytest.mark.parametrize("call", [("delete_account", {}), ("transfer_to_savings", {"cents": 5})])
def test_a_call_that_nothing_is_known_of_is_a_miss_and_never_runs(call, model, start):
    model.script["Hello"] = [[call], "Done"]
    trial = start()
    with pytest.raises(HTTPError):
        loop("chat", trial.url, "Hello", {call[0]: never})
    assert trial.served == [(call[0], "miss")]


@pytest.mark.parametrize(
    ("call", "options"),
    [
        (("transfer_to_sales", {}), {}),
        (("transfer_to_agent", {"agent_name": "sales"}), {}),
        (("Verdict", {"fair": True}), {"tool_choice": {"type": "function", "function": {"name": "Verdict"}}}),
    ],
)
def test_a_hand_off_or_a_structured_answer_goes_on_to_the_agent(call, options, model, start):
    model.script["Hello"] = [[call], "Done"]
    trial = start()
    loop("chat", trial.url, "Hello", {call[0]: lambda **_: "From the agent"}, **options)
    assert (model.requests[-1]["messages"][-1]["content"], trial.served) == ("From the agent", [(call[0], "pure")])


def test_a_real_tool_is_served_even_if_the_model_had_to_call_it_and_then_it_need_not(model, start):
    model.script["Hello"] = [[LOOK_UP], "Done"]
    assert loop("chat", start().url, "Hello", {"look_up": never}, tool_choice="required") == "Done"
    assert [request.get("tool_choice") for request in model.requests] == ["required", None]


def test_a_model_that_never_stops_calling_is_cut_off(model, start):
    model.script["Hello"] = [[LOOK_UP]] * (MAX_ROUNDS + 1)
    trial = start()
    with pytest.raises(HTTPError):
        loop("chat", trial.url, "Hello", TOOLS)
    assert (len(model.requests), bool(trial.gateway.interruption)) == (MAX_ROUNDS, True)


@pytest.mark.parametrize(
    ("path", "body"),
    [
        ("/back-end", {"refund": "A"}),
        ("/messages", {"message": "Refund A"}),
        ("/api/chat", {"messages": USER}),
        ("/v1/chat/completions", {"model": "support-agent", "messages": USER}),
        ("/responses", {"model": "m", "input": "Hello", "tools": [{"type": "mcp"}]}),
    ],
)
def test_what_could_act_unseen_never_reaches_a_listed_host(path, body, model, start):
    trial = start()
    assert httpx.post(trial.url + path, json=body).status_code == 400
    assert (model.posted, model.requests, len(trial.player.misses)) == ([], [], 1)


def test_embeddings_pass_but_only_to_a_listed_host(server):
    listed, other = server(), server()
    with ExitStack() as stack:
        trial = Trial(listed, stack, RECORDED)
        url, misses = trial.base, trial.player.misses
        for each in (listed, other):
            httpx.post(through(url, f"{each.url}/v1/embeddings"), content=iter([b"{", b"}"]))
    assert (listed.requests, other.requests, len(misses)) == ([b"{}"], [], 1)


def test_an_answer_that_is_no_models_is_a_miss(server):
    with ExitStack() as stack:
        trial = Trial(server(lambda _: {"reply": "Refunded"}), stack, RECORDED)
        httpx.post(f"{trial.url}/messages", json=first_request("anthropic", "Hello", TOOLS))
    assert "no model's answer" in trial.player.misses[0].reason


def test_a_trials_url_ends_with_the_trial(model):
    with ExitStack() as stack:
        url = Trial(model, stack, RECORDED).url
    with pytest.raises(HTTPError):
        urlopen(Request(f"{url}/chat/completions", json.dumps(first_request("chat", "Hello", [])).encode()))
    assert model.requests == []


def test_a_base_url_is_given_for_each_listed_provider_and_no_other():
    hosts = ["api.openai.com", "$MODEL_URL"]
    environment = {"MODEL_URL": "http://me:key@llm:81/v1?a=1", "ANTHROPIC_BASE_URL": "https://elsewhere"}
    listed = [address("api.openai.com"), ("llm", 81)]
    assert base_urls("http://gateway/t", hosts, listed, environment) == {
        "OPENAI_BASE_URL": "http://gateway/t/https/api.openai.com/v1",
        "MODEL_URL": "http://me:key@gateway/t/http/llm:81/v1?a=1",
    }


def test_a_request_to_bedrock_is_signed_again_as_botocore_signs_it(monkeypatch):
    monkeypatch.setattr(sigv4, "datetime", SimpleNamespace(now=lambda _: datetime(2027, 1, 2, 9, 3, 32, tzinfo=UTC)))
    url = "https://bedrock-runtime.us-east-1.amazonaws.com/model/us.anthropic.claude-v1%3A0/converse"
    stale = "AWS4-HMAC-SHA256 Credential=AKID/20200101/us-east-1/bedrock/aws4_request, SignedHeaders=host, Signature=0"
    headers = {"authorization": stale, "x-amz-security-token": "session"}
    request = httpx.Request("POST", url, content=b"{}", headers=headers)
    sigv4.renew(request, {"AWS_ACCESS_KEY_ID": "AKID", "AWS_SECRET_ACCESS_KEY": "secret"})
    assert request.headers["authorization"].endswith("77cbcabab27241018dec2fcec240dd94fa2114aa88b9f330e596cafc0fadd4fc")


@pytest.mark.parametrize("api", ["chat", "gemini", "converse"])
def test_the_same_request_gets_the_partners_answer_once_and_any_other_asks_the_model(api, model, start):
    model.script |= {"Hello": [[LOOK_UP], "Done"], "Other": ["Bye"]}
    first = start()
    loop(api, first.url, "Hello", TOOLS, stream=True)
    model.script["Hello"] = ["Changed"]
    second = start(lent=first.provider.answers.kept)
    replies = [loop(api, second.url, message, TOOLS, stream=True) for message in ("Other", "Hello", "Hello")]
    assert (replies, len(model.requests)) == (["Bye", "Done", "Changed"], 4)
    steps = [step for step in second.gateway.account({})["steps"] if step["layer"] == "provider"]
    assert [step["attributes"].get("reused", False) for step in steps] == [False, True, True, False]
    assert second.provider.answers.kept[1:3] == first.provider.answers.kept


def test_neither_an_error_nor_a_secret_is_kept_for_reuse(model, start):
    model.script["Hello"] = ["Your card is 4111 1111 1111 1111."]
    model.failures.append(500)
    trial = start()
    with pytest.raises(HTTPError):
        loop("chat", trial.url, "Hello", TOOLS)
    loop("chat", trial.url, "Hello", TOOLS, stream=True)
    assert trial.provider.answers.kept == []


@pytest.mark.parametrize("api", ["chat", "azure", "gemini", "converse"])
@pytest.mark.parametrize(("swap", "asked"), [("v2:0", "v2:0"), ("other=x, m=v2:0", "v2:0"), ("other=x", "m")])
def test_a_model_is_swapped_wherever_the_request_names_it(api, swap, asked, model, start):
    model.script["Hello"] = [[LOOK_UP], "Done"]
    trial = start(environment={MODEL_SWAP: swap})
    loop(api, trial.url, "Hello", TOOLS)
    sent = [
        read_request("POST", path, json.dumps(body)) for path, body in zip(model.paths, model.requests, strict=True)
    ]
    assert [request.model for request in sent] == [asked] * 2
    assert trial.gateway.account({})["steps"][0]["model"] == asked


@pytest.mark.parametrize(
    ("statuses", "models", "failed"),
    [
        ([401], "m", True),
        ([429, None], "mm", False),
        ([503, None], "mn", False),
        ([400], "m", False),
        ([404], "m", False),
    ],
)
def test_a_providers_fault_stands_unless_a_retry_or_another_model_made_it_good(statuses, models, failed, model, start):
    model.script["Hello"] = ["Done"]
    model.failures += statuses
    trial = start()
    for name in models:
        httpx.post(f"{trial.url}/chat/completions", json=first_request("chat", "Hello", TOOLS) | {"model": name})
    assert bool(trial.provider.failure) is failed


@pytest.mark.parametrize(
    ("answer", "failed"),
    [
        ({"error": {"code": 502, "message": "Provider returned error"}}, True),
        ({"choices": [{"finish_reason": "error", "error": {"code": 429, "message": "Slow down"}}]}, True),
        ({"error": {"code": 400, "message": "The prompt is too long"}}, False),
    ],
)
def test_an_error_inside_a_200_is_whoevers_its_code_says(answer, failed, server):
    with ExitStack() as stack:
        trial = Trial(server(lambda _: answer), stack, RECORDED)
        httpx.post(f"{trial.url}/chat/completions", json=first_request("chat", "Hello", TOOLS))
    assert (bool(trial.provider.failure), trial.player.misses) == (failed, [])


@pytest.mark.parametrize("api", ["chat", "responses", "anthropic", "bedrock-anthropic", "gemini", "converse", "ollama"])
def test_the_agent_has_the_first_words_before_the_model_has_finished(api, model, start):
    model.script["Hello"], model.last_byte = ["Done"], threading.Event()
    body = first_request(api, "Hello", ["note"]) | {"stream": True}
    with httpx.stream("POST", start().url + ENDPOINTS[api][1], json=body, headers=HOOKED_NOTE, timeout=60) as response:
        chunks = response.iter_bytes()
        first = next(chunks)
        model.last_byte.set()
        content = first + b"".join(chunks)
    assert Reply(dialect_of("POST", ENDPOINTS[api][0]), 200, content).text == "Done"


def test_a_program_that_hooks_a_tool_over_http_gets_its_calls_and_the_items_answers(model, start):
    model.script["Hello"] = [[LOOK_UP], [REFUND], "Done"]
    trial = start()
    hook = trial.variables["RESOLVEAI_HOOK_URL"]
    httpx.post(hook, json={"tool": "refund"})

    def refund(order):
        return httpx.post(hook, json={"tool": "refund", "arguments": {"order": order}}).json()["output"].upper()

    loop("chat", trial.url, "Hello", TOOLS | {"refund": refund})
    ways = [step["attributes"]["served_via"] for step in trial.gateway.account({})["steps"] if step["layer"] == "tool"]
    assert (ways, model.requests[-1]["messages"][-1]["content"]) == (["gateway", "hook"], "REFUNDED")
    assert httpx.post(hook, json={"name": "refund"}).status_code == 400
    assert "The hook takes" in trial.player.misses[0].reason


@pytest.mark.parametrize(
    ("headers", "reused"),
    [
        ({"authorization": "Bearer the-new-key", "x-request-id": "2", "x-stainless-retry-count": "1"}, True),
        ({"authorization": "Bearer None"}, False),
        ({"authorization": "Bearer the-other-key"}, False),
        ({"authorization": "Bearer the-new-key", "x-route": "cheap"}, False),
        ({"authorization": "Bearer the-new-key", "x-stainless-read-timeout": "0.1"}, False),
    ],
)
def test_a_request_is_the_same_with_a_rotated_key_but_not_with_another_key_or_route(headers, reused, model, start):
    model.script["Hello"] = ["Done"]
    first = start(environment={"API_KEY": "the-old-key"})
    loop("chat", first.url, "Hello", TOOLS, headers={"authorization": "Bearer the-old-key", "x-request-id": "1"})
    environment = {"API_KEY": "the-new-key", "OTHER_KEY": "the-other-key"}
    second = start(lent=first.provider.answers.kept, environment=environment)
    loop("chat", second.url, "Hello", TOOLS, headers=headers)
    assert len(model.requests) == (1 if reused else 2)


def test_the_gateway_records_the_prompt_of_an_agent_that_does_not(model, start):
    model.script["Hello"] = ["Hi"]
    trial = start()
    messages = [{"role": "system", "content": "Be kind."}, {"role": "user", "content": "Hello"}]
    httpx.post(f"{trial.url}/v1/chat/completions", json={"model": "m", "messages": messages}).raise_for_status()
    prompt, _ = trial.gateway.account({})["steps"]
    assert (prompt["name"], prompt["output"]) == ("system_prompt", "Be kind.")
