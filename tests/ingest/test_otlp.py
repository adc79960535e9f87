import errno
import gzip
import json
import random
import uuid
import zlib
from datetime import timedelta
from unittest.mock import Mock

import pytest
from django.utils import timezone
from google.protobuf import json_format
from google.rpc.error_details_pb2 import ErrorInfo
from google.rpc.status_pb2 import Status

from ingest.fragments import unpack
from ingest.models import Arrival
from ingest.services import traces
from ingest.services.traces import remap
from investigations.models import Investigation
from kernel.documents import dumps
from resolveai.cli.local import open_data
from runs.models import Agent, Run
from runs.selectors import current
from tests.ingest import traffic
from tests.ingest.spans import TRACE, calls, chat, pairs, refund, request, root, span, tool
from tests.runs.test_redaction import KEY
from tests.support import good_run

PROTOBUF, JSON = "application/x-protobuf", "application/json"
REFUND = [("refund", {"order": "A-1"}, {"ok": True})]


@pytest.mark.parametrize("variant", ["pydantic-ai", "openai-agents-openinference", "openai-otel-v2"])
@pytest.mark.parametrize("seed", [1, 2])
def test_real_captures_give_what_the_agent_did_in_any_order(shared, sender, settle, variant, seed):
    scenarios = json.loads(shared("otlp/expected.json").read_text())[variant].values()
    files = [name for scenario in scenarios for name in scenario["files"]]
    for name in random.Random(seed).sample(files, len(files)):
        assert sender.post("/v1/traces", shared(f"otlp/{name}").read_bytes(), content_type=PROTOBUF).status_code == 200
        if seed == 2:
            settle()
    settle()
    expected = {trace: facts for scenario in scenarios for trace, facts in scenario["traces"].items()}
    found = {run.key: run for run in current(Run.objects.all())}
    assert found.keys() == expected.keys()
    for trace, facts in expected.items():
        run = found[trace].document
        assert calls(run) == [(call["name"], call["arguments"], call.get("result")) for call in facts["tool_calls"]]
        errors = [step.error is not None for step in run.steps if step.layer == "tool"]
        assert errors == ["error" in call for call in facts["tool_calls"]]
        assert (run.input, run.outcome and run.outcome.reply) == (
            {"message": facts["user_input"]},
            facts["final_reply"],
        )
        assert found[trace].tokens == facts["input_tokens"] + facts["output_tokens"]
        assert (found[trace].verdict == "fail", found[trace].replayable) == (facts["failed"], True)
        assert facts["conversation_id"] in (None, run.case)


def test_gzipped_protobuf_is_answered_in_protobuf(sender, settle):
    body = gzip.compress(traffic.protobuf([1, 2]))
    response = sender.post("/v1/traces", body, content_type=PROTOBUF, headers={"Content-Encoding": "gzip"})
    assert (response.status_code, response["Content-Type"], response.content) == (200, PROTOBUF, b"")
    assert settle() == 2


def test_json_with_hex_ids_and_numbers_as_text_is_answered_in_json(send, settle):
    assert send([root({"ticket": 2**63 - 1}), chat(2, more={"gen_ai.usage.input_tokens": 7})]) == {}
    settle()
    run = Run.objects.get(key=TRACE, tokens=7)
    assert run.document.attributes["ticket"] == 2**63 - 1


def refusal(response):
    """As a sender reads it: strictly, in the encoding that the response names."""
    kind = response["Content-Type"]
    status = Status.FromString(response.content) if kind == PROTOBUF else json_format.Parse(response.content, Status())
    assert status.message
    return response.status_code, kind, ErrorInfo.FromString(status.details[0].value).reason


@pytest.mark.parametrize(
    ("body", "kind", "expected"),
    [
        (b"\xff\xff", PROTOBUF, (400, PROTOBUF, "INVALID_PROTOBUF")),
        (b'{"resourceSpans": [1]}', f"{JSON}; charset=utf-8", (400, JSON, "INVALID_FIELD")),
        (b'[{"traceId": "a"}]', JSON, (400, JSON, "INVALID_FIELD")),
        (b"x", "text/plain", (415, JSON, "UNSUPPORTED_MEDIA_TYPE")),
    ],
)
def test_a_refusal_is_a_status_in_the_requests_encoding(sender, body, kind, expected):
    assert refusal(sender.post("/v1/traces", body, content_type=kind)) == expected


def test_a_fault_of_the_server_is_a_status_too(sender, monkeypatch):
    monkeypatch.setattr("ingest.receiver.receive", Mock(side_effect=OSError(errno.ENOSPC, "full")))
    sender.raise_request_exception = False
    response = sender.post("/v1/traces", traffic.protobuf([1]), content_type=PROTOBUF)
    assert (refusal(response), response["Retry-After"]) == ((503, PROTOBUF, "STORAGE_FULL"), "5")


def test_a_deflated_body_that_is_cut_off_is_refused(sender):
    body = zlib.compress(traffic.protobuf([1]))[:-4]
    response = sender.post("/v1/traces", body, content_type=PROTOBUF, headers={"Content-Encoding": "deflate"})
    assert refusal(response) == (400, PROTOBUF, "INVALID_ENCODING")


def test_a_span_without_ids_is_counted_and_the_rest_go_in(send, settle):
    assert send([*refund(), span(0, "nameless")])["partialSuccess"]["rejectedSpans"] == "1"
    assert settle() == 1


def test_a_trace_past_the_limit_is_rejected_with_the_cause(send, monkeypatch):
    monkeypatch.setattr("ingest.fragments.MAX_SPANS", 5)
    send(refund())
    assert "is past 5 spans" in send([span(8, "a"), span(9, "b")])["partialSuccess"]["errorMessage"]


def test_children_wait_for_their_root(send, settle):
    *children, last = refund()
    for child in children:
        send([child])
    assert settle(60) == 0
    send([last])
    assert (settle(0), settle()) == (0, 1)
    assert calls(Run.objects.get(partial=False).document) == REFUND
    assert not Arrival.objects.exists()


def test_a_trace_whose_root_never_comes_is_a_partial_run(send, settle, settings):
    send(refund()[:-1])
    settle(settings.TRACE_TIMEOUT + 1)
    assert calls(Run.objects.get(partial=True).document) == REFUND


def test_a_long_trace_waits_for_as_long_as_spans_keep_coming(send, settle, settings):
    long_ago = timezone.now() - timedelta(seconds=settings.TRACE_TIMEOUT + 1)
    send(refund()[:1])
    Arrival.objects.update(received_at=long_ago, due_at=timezone.now())
    send(refund()[1:2])
    assert settle(60) == 0
    send(refund()[2:])
    assert settle() == 1


def test_a_late_span_supersedes_the_run_and_a_repeated_one_does_not(send, settle):
    for spans in ([root(error="boom")], [root(error="boom")], refund()[:-1], refund()[:1]):
        send(spans)
        settle()
    first, second = Run.objects.order_by("pk")
    assert (calls(first.document), calls(second.document), second.supersedes) == ([], REFUND, first)
    assert Investigation.objects.get().run == second


def test_a_trace_id_with_dashes_is_the_same_trace(send, settle):
    send(refund()[:2], trace=str(uuid.UUID(TRACE)).upper())
    send(refund()[2:])
    settle()
    assert calls(Run.objects.get(key=TRACE).document) == REFUND


def test_turns_of_one_conversation_join_one_case(send, settle):
    for trace in ("a" * 32, "b" * 32):
        send([root({"gen_ai.conversation.id": "c-1"})], trace=trace)
    settle()
    assert [run.case.key for run in Run.objects.all()] == ["c-1", "c-1"]


def test_awkward_values_survive_in_spans(send, settle):
    awkward = ["\0\ud800", float("nan"), 2**64 + 1]
    send([root({"odd": "\0\ud800", "nan": float("nan")}), tool(2, "t\0\ud800", {"a": awkward}, awkward)])
    settle()
    assert dumps(calls(Run.objects.get().document)) == dumps([("t\0\ud800", {"a": awkward}, awkward)])


def test_neither_waiting_nor_kept_spans_hold_a_secret(send, settle):
    send([root(error=KEY, events=[("exception", {"exception.message": KEY})]), chat(2, taken=f"line\n{KEY}")])
    waiting = dumps(unpack(Arrival.objects.get().spans))
    settle()
    run = Run.objects.get()
    assert waiting.count("[redacted:") == 3
    assert KEY not in waiting + dumps([run.document, traces.kept_spans([run.pk])])


def test_content_may_come_as_log_events(send, sender, settle):
    send([root(), span(2, "chat", {"gen_ai.operation.name": "chat"})])
    body = {"kvlistValue": {"values": pairs({"content": "Hello"})}}
    events = [{"traceId": TRACE, "spanId": f"{2:016x}", "eventName": "gen_ai.user.message", "body": body}]
    logs = {"resourceLogs": [{"scopeLogs": [{"logRecords": [*events, {"body": {"stringValue": "noise"}}]}]}]}
    assert sender.post("/v1/logs", logs).status_code == 200
    settle()
    assert Run.objects.get().document.input == {"message": "Hello"}


def test_a_token_for_one_agent_touches_no_other_agents_trace(send, settle, api):
    billing = api("agent", agent="billing")
    send(refund())
    settle()
    assert billing.post("/v1/traces", request(refund())).status_code == 403
    send([root()], client=billing, trace="a" * 32, service="unknown_service:python")
    settle()
    assert [run.agent.name for run in Run.objects.order_by("pk")] == ["support", "billing"]


@pytest.mark.parametrize("wait", [0, 1])
def test_two_agents_with_tokens_of_their_own_get_a_run_each_from_one_trace(send, settle, api, wait):
    send([root(), tool(8, "charge", {}, [1])], client=api("agent", agent="billing"), service="billing")
    settle(wait)
    support = api("agent", agent="support")
    for each in refund():
        assert send([each], client=support) == {}
    settle()
    found = {run.agent.name: calls(run.document) for run in Run.objects.all()}
    assert found == {"billing": [("charge", {}, [1])], "support": REFUND}


def test_building_an_agent_is_no_run_unless_it_fails(send, settle):
    built = {"gen_ai.operation.name": "create_agent"}
    send([span(1, "create_agent support", built)], trace="a" * 32)
    send([span(1, "create_agent support", built, error="boom")])
    settle()
    assert Run.objects.get().key == TRACE


def test_a_trace_with_no_agent_in_it_is_no_run_and_is_dropped_after_the_timeout(send, settle, settings):
    send([span(1, "GET /healthz", {"http.route": "/healthz"}, error="503"), span(2, "SELECT", {"db.system": "x"})])
    settle()
    settle(settings.TRACE_TIMEOUT + 5)
    assert (Run.objects.count(), Arrival.objects.count()) == (0, 0)


def test_an_agent_that_works_on_after_its_request_has_ended_keeps_that_root(send, settle):
    send([span(1, "POST /chat", {"session.id": "c-1"})])
    settle()
    send(refund()[:-1])
    settle()
    run = Run.objects.get().document
    assert (run.case, run.partial, Arrival.objects.count()) == ("c-1", False, 0)


def test_a_trace_never_supersedes_a_run_that_only_shares_its_id(send, settle, desk):
    desk.record(good_run(TRACE))
    send(refund())
    settle()
    assert sorted(current(Run.objects.all()).values_list("key", flat=True)) == [TRACE, f"{TRACE}-trace"]


def test_a_server_that_is_behind_asks_senders_to_wait(send, sender, settings):
    settings.INGEST_MAX_BACKLOG = settings.TRACE_TIMEOUT = 0
    send(refund()[:1])
    response = sender.post("/v1/traces", traffic.protobuf([1]), content_type=PROTOBUF)
    assert (response.status_code, response["Retry-After"]) == (503, "5")


def test_a_trace_that_breaks_the_mapping_is_kept_for_a_better_one(send, settle, operator, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(traces, "trace_run", lambda *_: 1 / 0)
        send(refund())
        settle()
    assert not Run.objects.get(partial=True).replayable
    assert [remap(Agent.objects.get(), by=operator) for _ in range(2)] == [(1, 1), (1, 0)]
    assert calls(current(Run.objects.all()).get().document) == REFUND


def test_a_command_finds_the_traces_that_a_stopped_server_acknowledged(send, settings):
    settings.REDIS_URL = ""
    send(refund())
    long_ago = timezone.now() - timedelta(seconds=2)
    Arrival.objects.update(received_at=long_ago, due_at=long_ago)
    open_data()
    assert Run.objects.get().key == TRACE


@pytest.mark.parametrize(
    "values", [["plain", KEY, KEY], [KEY, "plain", KEY], ['{"api_key":null,"password":"hunter2-x"}'] * 2], ids=range(3)
)
def test_a_secret_goes_from_every_span_that_repeats_it(send, values):
    send([chat(number, more={"app.note": value}) for number, value in enumerate(values, 2)])
    stored = dumps(unpack(Arrival.objects.get().spans))
    assert (KEY in stored, "hunter2" in stored) == (False, False)
    assert stored.count("[redacted:") == len(values) - values.count("plain")
