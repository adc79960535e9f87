"""What frameworks put around, beside or in place of the conventions. Each shape was seen in a real one's spans."""

import json

import pytest

from contracts.assessment import Criteria, assess
from contracts.contract import Action, Contract
from ingest.mapping.conventions import KIND
from ingest.mapping.effects import guess_effect
from ingest.mapping.spans import Fragment
from ingest.mapping.traces import shows_an_agent
from ingest.otlp import Export
from tests.ingest.spans import TRACE, calls, chat, mapped, refund, root, span, tool

ORDER, DONE = {"order": "A-1"}, {"ok": True}
REFUND = [("refund", ORDER, DONE)]
ASKED = {"role": "user", "parts": [{"text": "Refund A-1"}]}


def traced(given, got, more=None):
    facts = {KIND: "TOOL", "tool.name": "refund", "input.value": json.dumps(given), "output.value": got}
    return span(3, "call", facts | (more or {}))


def told(number, *messages):
    return chat(number, says="Done.", more={"gen_ai.input.messages": json.dumps(messages)})


def failures(run):
    return [step.error for step in run.steps if step.layer == "tool"]


@pytest.mark.parametrize(
    "given",
    [
        {"kwargs": ORDER},
        {"args": [], "sanitize_inputs_outputs": True, "kwargs": ORDER},
        {"args": ["A-1"], "kwargs": {}},
    ],
    ids=["llamaindex", "smolagents", "positional"],
)
def test_arguments_come_out_of_the_frameworks_call(given):
    schema = {"tool.parameters": json.dumps({"order": {"type": "string"}})}
    assert calls(mapped([root(), traced(given, json.dumps(DONE), schema)])) == REFUND


@pytest.mark.parametrize(
    "got",
    [
        repr(DONE),
        json.dumps([{"text": json.dumps(DONE)}]),
        json.dumps([{"json": DONE}]),
        json.dumps({"id": "c", "name": "refund", "response": DONE}),
        json.dumps({"blocks": [], "tool_name": "refund", "raw_output": DONE}),
    ],
    ids=["repr", "text block", "json block", "adk", "llamaindex"],
)
def test_a_result_comes_out_of_its_wrapping(got):
    assert calls(mapped([root(), traced(ORDER, got)])) == REFUND


@pytest.mark.parametrize("got", [["T-0", "T-9"], [{"id": 1, "text": "Policy"}], {"content": "Policy", "page": 2}])
def test_a_result_that_looks_like_parts_of_a_message_is_kept_whole(got):
    answer = {"role": "tool", "tool_call_id": "c-refund", "content": got}
    assert calls(mapped([root(), chat(2, calls=[("refund", ORDER)]), told(4, answer)]))[0][2] == got
    assert calls(mapped([root(), tool(3, "refund", ORDER, got)]))[0][2] == got


@pytest.mark.parametrize(
    "message",
    [{"role": "tool"}, {"role": "tool", "content": {"type": "function", "function": {"name": "refund"}}}],
    ids=["no content", "a definition"],
)
def test_a_tool_message_without_a_result_answers_no_call(message):
    run = mapped([root(), chat(2, calls=[("refund", ORDER)]), told(4, message)])
    assert [step.unanswered for step in run.steps if step.layer == "tool"] == [True]
    assert run.not_captured


def test_a_tool_fails_by_its_own_status_attribute():
    assert failures(mapped([root(), traced(ORDER, "timed out", {"gen_ai.tool.status": "error"})])) == ["timed out"]


def test_a_tool_fails_if_only_the_inner_of_its_two_spans_says_so():
    inner = tool(4, "refund", ORDER, parent=3, at=(31, 32), error="timed out")
    assert failures(mapped([root(), traced(ORDER, "timed out"), inner])) == ["timed out"]


def test_a_call_whose_empty_arguments_were_left_out_can_be_replayed():
    asks = {"llm.output_messages.0.message.tool_calls.0.tool_call.function.name": "ping"}
    model = span(2, "llm", {KIND: "LLM", "input.value": "Ping"} | asks)
    run = mapped([root(), model, span(3, "ping", {KIND: "TOOL", "output.value": "pong"})])
    assert (calls(run), run.not_captured) == ([("ping", {}, "pong")], ())


def test_a_span_that_is_labelled_as_a_call_and_makes_none_is_no_step():
    merged = span(5, "execute_tool (merged)", {"gen_ai.operation.name": "execute_tool"})
    prepared = span(6, "OpenAI._prepare_chat_with_tools", {KIND: "LLM"}, at=(11, 12))
    assert mapped([*refund(), merged, prepared]).steps == mapped(refund()).steps


def test_answering_through_a_tool_is_no_write():
    assert (guess_effect("final_answer"), guess_effect("final_payment")) == ("pure", "write")


@pytest.mark.parametrize(
    "given",
    [
        {"input.value": {"task": "Refund A-1", "reset": True, "additional_args": None}},
        {"input.value": {"session_id": "s", "new_message": ASKED}},
        {"input.value": {"ctx": "<workflows.Context object at 0x7f>", "steps": 3}},
        {"traceloop.entity.input": json.dumps({"args": ["Refund A-1"], "kwargs": {}})},
        {"ai.prompt": json.dumps({"system": "Help.", "prompt": "Refund A-1"})},
    ],
    ids=["smolagents", "adk", "llamaindex", "openllmetry", "vercel"],
)
def test_a_frameworks_own_arguments_are_not_the_input(given):
    assert mapped([root(given), chat(2, says="Done.")]).input == {"message": "Refund A-1"}


def test_the_agents_own_arguments_are_the_input_even_with_a_history_among_them():
    given = {"question": "Refund A-1", "urgent": True, "history": [{"role": "user", "content": "Hello"}]}
    assert mapped([root({"input.value": given}), chat(2, says="Done.")]).input == given


@pytest.mark.parametrize(
    "got",
    [
        "StopEvent(result=AgentOutput(response=...",
        {"author": "support", "content": {"role": "model", "parts": [{"text": "Done."}]}},
        {"raw": "Done.", "json_dict": None, "tasks_output": []},
    ],
    ids=["llamaindex", "adk", "crewai"],
)
def test_a_frameworks_own_result_is_not_the_reply(got):
    assert mapped([root({"output.value": got}), chat(2, says="Done.")]).outcome.reply == "Done."


def test_the_reply_is_that_of_the_last_agent_to_speak():
    triage, billing = span(2, "triage", {"output.value": "billing"}), span(4, "billing", {"output.value": "Done."})
    assert mapped([root(), triage, chat(3, parent=2), billing, chat(5, parent=4)]).outcome.reply == "Done."


def test_a_blank_answer_that_the_agent_went_on_from_may_hide_a_call():
    run = mapped([root(), chat(2), chat(3, says="Done.")])
    assert assess(run, Criteria(Contract(forbidden=(Action("refund"),)))).verdict == "unknown"
    assert "A model's answer is not in the trace" in run.not_captured[0]


ASKS = {"role": "assistant", "parts": [{"type": "tool_call", "id": "1", "name": "refund", "arguments": ORDER}]}
ANSWER = {"role": "tool", "tool_call_id": "1", "content": json.dumps(DONE)}


@pytest.mark.parametrize(
    "earlier",
    [[chat(2)], [], [chat(2, calls=[("refund", ORDER)])]],
    ids=["a blank answer", "the trace starts in mid-turn", "another id"],
)
def test_the_next_model_calls_input_fills_in_a_call(earlier):
    run = mapped([root(), *earlier, told(4, ASKED, ASKS, ANSWER)])
    assert (calls(run), run.snapshot, run.not_captured) == (REFUND, None, ())


def test_a_call_of_an_earlier_turn_is_history():
    run = mapped([root(), told(4, ASKED, ASKS, ANSWER, ASKED)])
    assert (calls(run), len(run.snapshot["history"])) == ([], 3)


@pytest.mark.parametrize(("response", "model_calls"), [("r-1", 1), ("r-2", 2)])
def test_a_model_call_with_two_spans_side_by_side_counts_once(response, model_calls):
    outer = chat(2, says="Done.", more={"gen_ai.response.id": "r-1"})
    inner = span(3, "create", {"gen_ai.operation.name": "chat", "gen_ai.response.id": response}, at=(21, 22))
    assert sum(step.layer == "provider" for step in mapped([root(), outer, inner]).steps) == model_calls


def test_what_stands_in_for_withheld_content_is_no_content():
    said = [("gen_ai.user.message", {"content": "<elided>"})]
    blanked = {"gen_ai.tool.name": "refund", "gcp.vertex.agent.tool_call_args": "{}"}
    spans = [span(2, "chat", {"gen_ai.operation.name": "chat"}, events=said)]
    run = mapped([root(), *spans, span(3, "tool", blanked | {"gcp.vertex.agent.tool_response": "{}"})])
    assert (run.input, calls(run)) == (None, [("refund", None, None)])


def test_a_log_events_body_may_be_json_text():
    export = Export()
    export.add_log(TRACE, f"{2:016x}", "gen_ai.user.message", 1, {}, json.dumps({"content": "Hello"}))
    spans = [root(), span(2, "chat", {"gen_ai.operation.name": "chat"}), *export.fragments[0].spans]
    assert mapped(spans).input == {"message": "Hello"}


def test_a_tool_that_the_provider_ran_is_a_call():
    parts = [
        {"type": "server_tool_call", "id": "1", "name": "refund", "server_tool_call": ORDER},
        {"type": "server_tool_call_response", "id": "1", "server_tool_call_response": DONE},
    ]
    answer = {"gen_ai.output.messages": json.dumps([{"role": "assistant", "parts": parts}])}
    assert calls(mapped([root(), chat(2, more=answer)])) == REFUND


@pytest.mark.parametrize(
    "facts",
    [
        {"gen_ai.retrieval.query.text": "refunds", "gen_ai.retrieval.documents": '[{"id": "p-4"}]'},
        {"input.value": "refunds", "retrieval.documents.0.document.id": "p-4"},
    ],
)
def test_a_retrieval_has_its_query_and_its_documents(facts):
    [step] = mapped([root(), span(2, "search", facts | {"gen_ai.operation.name": "retrieval"})]).steps
    assert (step.input, step.output) == ("refunds", [{"id": "p-4"}])


def test_langfuses_metadata_names_the_case():
    assert mapped([root({"langfuse.trace.metadata.thread_id": '"t-1"'})]).case == "t-1"


def test_haystacks_own_spans_give_the_whole_run():
    def step(number, name, given, got):
        return span(number, name, {f"{name}.input": json.dumps(given), f"{name}.output": json.dumps(got)})

    call, llm = {"tool_name": "refund", "arguments": ORDER, "id": "1"}, "haystack.agent.step.llm"
    result = {"role": "tool", "content": [{"tool_call_result": {"result": repr(DONE), "origin": call, "error": False}}]}
    asks = step(2, llm, {"messages": [ASKED]}, {"replies": [{"role": "assistant", "content": [{"tool_call": call}]}]})
    says = step(4, llm, {"messages": [result]}, {"replies": [{"role": "assistant", "content": [{"text": "Done."}]}]})
    ran = step(3, "haystack.agent.step.tool", ORDER, DONE)
    ran.attributes["haystack.tool.name"] = "refund"
    for spans in ([asks, says], [asks, ran, says]):
        run = mapped([span(1, "haystack.agent.run"), *spans])
        assert (run.input, calls(run), run.outcome.reply) == ({"message": "Refund A-1"}, REFUND, "Done.")


def test_haystacks_probe_for_a_tracer_is_no_run():
    assert not shows_an_agent(
        [Fragment(TRACE, "otlp", {}, [span(1, "haystack.tracing.auto_enable", error="ImportError")])]
    )


@pytest.mark.parametrize(
    ("marks", "setting"),
    [
        ({"gen_ai.provider.name": "microsoft.agent_framework"}, "ENABLE_SENSITIVE_DATA"),
        ({"gcp.vertex.agent.llm_request": "{}"}, "ADK_CAPTURE_MESSAGE_CONTENT_IN_SPANS"),
        ({"gcp.vertex.agent.event_id": "e"}, "OTEL_INSTRUMENTATION_GENAI_CAPTURE_MESSAGE_CONTENT"),
        ({"haystack.agent.max_steps": 9}, "HAYSTACK_CONTENT_TRACING_ENABLED"),
    ],
)
def test_a_framework_with_a_switch_of_its_own_is_told_that_one(marks, setting):
    assert setting in mapped([root(marks)]).not_captured[0]
