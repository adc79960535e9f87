"""Traces that say a thing twice, say less than they were given, or call a stop an error."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace
from opentelemetry.exporter.otlp.proto.common.trace_encoder import encode_spans
from opentelemetry.sdk.trace import TracerProvider
from opentelemetry.sdk.trace.export import SimpleSpanProcessor
from opentelemetry.sdk.trace.export.in_memory_span_exporter import InMemorySpanExporter

from contracts.assessment import Criteria, assess
from ingest.mapping.conventions import KIND
from ingest.mapping.values import moment
from ingest.otlp import binary, textual
from tests.ingest.spans import calls, chat, mapped, refund, request, root, span, tool

ORDER, DONE = {"order": "A-1"}, {"ok": True}
TWO = [("get", {"n": 1}), ("get", {"n": 2})]


def model_calls(run):
    return sum(step.layer == "provider" for step in run.steps)


def renamed(traced, name):
    return replace(traced, name=name)


@pytest.mark.parametrize("parent", [1, 9], ids=["siblings", "cousins"])
def test_a_model_call_that_two_instrumentations_trace_gives_its_tool_calls_once(parent):
    both = [chat(2, calls=TWO, parent=parent), renamed(chat(3, calls=TWO, at=(21, 24)), "ChatCompletion")]
    ran = [tool(4, "get", {"n": 1}, [1]), tool(5, "get", {"n": 2}, [2])]
    run = mapped([root(), span(9, "node", at=(15, 29)), *both, *ran])
    assert (calls(run), model_calls(run)) == ([("get", {"n": 1}, [1]), ("get", {"n": 2}, [2])], 1)


@pytest.mark.parametrize(
    "other",
    [chat(3, says="Yes", at=(21, 24)), renamed(chat(3, taken="Other", says="Yes", at=(21, 24)), "judge")],
    ids=["one instrumentation", "another question"],
)
def test_model_calls_in_parallel_stay_two(other):
    assert model_calls(mapped([root(), chat(2, says="Yes"), other])) == 2


def test_like_calls_in_parallel_that_are_each_traced_twice_are_two():
    outer = [chat(number, says="Yes", at=(start, 90)) for number, start in ((2, 10), (4, 12))]
    inner = [renamed(chat(number, says="Yes", at=(start, 80)), "client") for number, start in ((3, 11), (5, 13))]
    assert model_calls(mapped([root(), *outer, *inner])) == 2


@pytest.mark.parametrize(("name", "count"), [("refund", 1), ("execute_tool refund", 2)])
def test_tool_spans_side_by_side_are_one_call_only_if_two_instrumentations_made_them(name, count):
    second = renamed(tool(3, "refund", ORDER, DONE, at=(21, 24)), name)
    assert len(calls(mapped([root(), tool(2, "refund", ORDER, DONE), second]))) == count


def long_chat(*whole_under):
    """Eighty earlier messages, flattened, through the real SDK with its default limits."""
    said = [{"role": role, "content": f"{role} {n}"} for n in range(40) for role in ("user", "assistant")]
    said.append({"role": "user", "content": "Refund A-1"})
    flat = {f"llm.input_messages.{n}.message.{key}": each[key] for n, each in enumerate(said) for key in each}
    provider, exporter = TracerProvider(shutdown_on_exit=False), InMemorySpanExporter()
    provider.add_span_processor(SimpleSpanProcessor(exporter))
    whole = {key: json.dumps({"messages": said}) for key in whole_under}
    attributes = {KIND: "LLM", "output.value": "Done."} | whole | flat
    provider.get_tracer("test").start_span("chat", attributes=attributes).end()
    [sent] = binary.read_traces(encode_spans(exporter.get_finished_spans()).SerializeToString()).fragments
    return mapped(sent.spans)


def test_an_old_question_is_not_the_input_when_attributes_were_dropped():
    run = long_chat()
    assert (run.input, run.snapshot) == (None, None)
    assert "OTEL_SPAN_ATTRIBUTE_COUNT_LIMIT" in run.not_captured[0]


def test_dropped_messages_are_read_from_the_request_if_that_is_whole():
    run = long_chat("input.value")
    assert (run.input, len(run.snapshot["history"]), run.not_captured) == ({"message": "Refund A-1"}, 80, ())


def test_a_run_whose_earlier_turns_were_dropped_cannot_be_replayed_though_its_input_is_known():
    sent = request([root({"input.value": "Refund"}), span(2, "chat", {KIND: "LLM", "output.value": "Done."})])
    sent["resourceSpans"][0]["scopeSpans"][0]["spans"][1]["droppedAttributesCount"] = 9
    assert "whole input" in mapped(textual.read_traces(sent).fragments[0].spans).not_captured[0]


@given(st.integers(64, 330))
def test_under_any_length_limit_a_run_is_whole_or_cannot_be_replayed(limit):
    question, found = "Where is my order? " * 6, {"items": [{"sku": n} for n in range(20)]}
    spans = [root({"input.value": json.dumps({"question": question})}), tool(3, "get", ORDER, found)]
    spans += [chat(2, taken=question, calls=[("get", ORDER)]), chat(4, taken=question, says="Here.")]
    run = mapped(replace(s, attributes={key: text[:limit] for key, text in s.attributes.items()}) for s in spans)
    assert run.not_captured or (run.input, calls(run)) == ({"question": question}, [("get", ORDER, found)])
    assert all(result in (None, found) for _, _, result in calls(run))


def test_json_that_the_tool_itself_cut_short_is_its_result():
    text = '{"items": [1, 2'
    heard = json.dumps([{"role": "tool", "tool_call_id": "c-get", "content": text}])
    ran = span(3, "get", {KIND: "TOOL", "input.value": json.dumps(ORDER), "output.value": text})
    run = mapped([root(), chat(2, calls=[("get", ORDER)]), ran, chat(4, more={"gen_ai.input.messages": heard})])
    assert (calls(run), run.not_captured) == ([("get", ORDER, text)], ())


def raising(kind, message=""):
    return {"error": message, "events": [("exception", {"exception.type": kind, "exception.message": message})]}


PAUSE = raising("langgraph.errors.GraphInterrupt", "(Interrupt(value='Refund?'),)")
ASKS = chat(2, calls=[("refund", ORDER)])
STOPS = {
    "interrupt": [root(), ASKS, span(3, "refund", {KIND: "TOOL"}, **PAUSE)],
    "interrupt, by its message": [root(), ASKS, span(3, "refund", {KIND: "TOOL"}, error=PAUSE["error"])],
    "hand-off": [root(), ASKS, span(3, "refund", {KIND: "TOOL"}, error="ParentCommand(Command(goto='billing'))")],
    "closed": [root(error="GeneratorExit()Traceback (most recent call last):"), ASKS],
    "closed in a model call": [root(**raising("GeneratorExit")), chat(2, **raising("GeneratorExit"))],
    "cancelled": [root(**raising("asyncio.exceptions.CancelledError")), ASKS],
    "closed, under langfuse": [root({"langfuse.observation.status_message": ""}, error=""), ASKS],
}


@pytest.mark.parametrize("stop", STOPS)
def test_a_stop_is_no_failure(stop):
    run = mapped(STOPS[stop])
    assert [run.error, *(step.error for step in run.steps)] == [None] * (len(run.steps) + 1)
    assert (assess(run, Criteria(None)).failed, run.partial) == ((), stop.startswith(("closed", "cancelled")))


@pytest.mark.parametrize(
    "spans",
    [
        [root(**raising("ValueError", "GraphInterrupt needs a checkpointer")), ASKS],
        [root(**raising("TimeoutError")), chat(2, **raising("CancelledError"))],
        [root({"langfuse.observation.status_message": ""}, error=""), ASKS, span(3, "node", error="")],
    ],
    ids=["only mentioned", "a timeout", "a bare exception"],
)
def test_a_crash_that_resembles_a_stop_is_a_crash(spans):
    assert mapped(spans).error


LOG_LINE = "Error: disk full at 03:00"
SAID = {"type": "tool", "tool_call_id": "c-refund", "content": LOG_LINE}


@pytest.mark.parametrize("output", [{"output.value": json.dumps(SAID)}, {}], ids=["in its span", "in the next prompt"])
def test_a_tool_whose_span_did_not_fail_did_not_fail_whatever_it_says(output):
    heard = chat(4, says="Done.", more={"gen_ai.input.messages": json.dumps([SAID])})
    assert calls(mapped([root(), ASKS, span(3, "refund", {KIND: "TOOL"} | output), heard]))[0][2] == LOG_LINE


def test_beeais_events_are_put_together_as_calls():
    asks = [{"role": "assistant", "content": [{"type": "tool-call", "tool_name": "RefundTool", "args": ORDER}]}]
    events = [
        ("backend.openai.chat.start-1", {KIND: "LLM", "input.value": "Refund A-1"}),
        ("backend.openai.chat.success-1", {KIND: "LLM", "output.value": json.dumps(asks)}),
        ("backend.openai.chat.finish-1", {KIND: "LLM"}),
        ("tool.shop.refund.start-1", {KIND: "TOOL", "tool.parameters": json.dumps(ORDER)}),
        ("tool.shop.refund.success-1", {KIND: "TOOL", "tool.parameters": json.dumps(ORDER), "output.value": "ok"}),
        ("tool.shop.refund.finish-1", {KIND: "TOOL"}),
        ("agent.react.update-1", {"tool.name": "RefundTool"}),
    ]
    run = mapped([root(), *(span(n, name, facts, at=(n, 900)) for n, (name, facts) in enumerate(events, 2))])
    assert (calls(run), model_calls(run)) == ([("RefundTool", ORDER, "ok")], 1)


def test_a_beeai_event_inside_a_call_is_no_call():
    token = span(7, "new_token", {KIND: "LLM", "metadata.path": "backend.openai.chat.new_token"}, parent=4, at=(41, 41))
    retry = span(8, "retry", {KIND: "TOOL", "metadata.path": "tool.custom.refund.retry"}, parent=3, at=(31, 31))
    assert mapped([*refund(), token, retry]).steps == mapped(refund()).steps


def test_a_duration_too_long_for_a_float_is_capped():
    assert mapped([root(), chat(2, says="Done.", at=(0, 10**400))]).duration_ms == 1e12


def test_a_start_past_the_calendars_end_is_unknown():
    assert (moment(10**30), moment(10**18).year) == (None, 2001)
