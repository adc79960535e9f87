"""Small files in each tool's shape, written from its source and documentation."""

import json

import pytest

from contracts.run import Usage
from investigations.models import Investigation
from runs.models import Run, Scenario
from tests.ingest.spans import TRACE, calls, mapped, refund

ORDER, DONE = {"order": "A-1"}, {"ok": True}
REFUND = [("refund", ORDER, DONE)]
WHOLE = ({"message": "Refund A-1"}, REFUND, "Done.")
ASKED, REPLIED = {"role": "user", "content": "Refund A-1"}, {"role": "assistant", "content": "Done."}
CALLED = {"role": "assistant", "tool_calls": [{"id": "1", "name": "refund", "args": ORDER}]}
CHAT = [ASKED, CALLED, {"role": "tool", "tool_call_id": "1", "content": json.dumps(DONE)}, REPLIED]


def told(run=None):
    run = run or Run.objects.get().document
    return run.input, calls(run), run.outcome.reply


def text(value, **options):
    return json.dumps(value, **options).encode()


def langfuse(*observations, **trace):
    listed = [
        {"id": f"o{n}", "traceId": "t", "startTime": f"2027-01-01T09:00:0{n}Z"} | each
        for n, each in enumerate(observations)
    ]
    return [{"id": "t", "timestamp": "2027-01-01T09:00:00Z", "observations": listed} | trace]


def generation(given, got, **more):
    return {"type": "GENERATION", "input": given, "output": got} | more


def test_langfuses_cached_tokens_are_part_of_the_input(imported):
    imported(langfuse(generation([ASKED], REPLIED, usageDetails={"input": 100, "input_cache_read": 900})))
    assert [step.usage for step in Run.objects.get().document.steps if step.usage] == [Usage(1000, cached_tokens=900)]


def test_a_result_whose_role_is_its_tools_name_is_that_tools_result(imported):
    result = {"role": "refund", "content": json.dumps(DONE), "additional_kwargs": {}}
    imported(langfuse(generation([ASKED], CALLED), generation([ASKED, CALLED, result], REPLIED)))
    assert told() == WHOLE


def test_a_strangers_words_in_a_prompt_are_not_the_input(imported):
    imported(langfuse(generation([ASKED, {"role": "critic", "content": "Be brief."}], REPLIED)))
    assert Run.objects.get().document.input == {"message": "Refund A-1"}


@pytest.mark.parametrize(("asked", "arguments"), [(None, ORDER), (ORDER, ORDER), ({"input": ORDER}, {"input": ORDER})])
def test_arguments_come_out_of_input_unless_the_model_named_one_so(imported, asked, arguments):
    model = [generation([ASKED], {"tool_calls": [{"name": "refund", "args": asked}]})] if asked else []
    imported(langfuse(*model, {"type": "TOOL", "name": "refund", "input": {"input": ORDER}, "output": DONE}))
    assert calls(Run.objects.get().document) == [("refund", arguments, DONE)]


@pytest.mark.parametrize("kind", ["SPAN", "GENERATION"])
def test_a_spans_own_kind_outranks_the_one_that_langfuse_guessed(imported, kind):
    own = {"openinference.span.kind": "AGENT", "tool.name": "refund", "llm.model_name": "m"}
    imported(langfuse({"type": kind, "metadata": {"attributes": own}}))
    assert Run.objects.get().document.steps == ()


@pytest.mark.parametrize("role", [{"role": "model"}, {}])
def test_a_trace_of_one_gemini_call_has_its_text_as_input_and_reply(imported, role):
    request = {"model": "gemini", "contents": "Refund A-1"}
    response = {"candidates": [{"content": {"parts": [{"text": "Done."}]} | role}]}
    imported(langfuse(generation(request, response), input=request, output=response))
    assert told() == ({"message": "Refund A-1"}, [], "Done.")


SCORE = {"id": "s", "traceId": "t", "sessionId": None, "timestamp": "2027-01-02T09:00:00Z", "name": "helpful"}
SCORE |= {"dataType": "NUMERIC", "value": 0, "comment": "It never refunded me."}


def test_a_score_is_feedback_on_its_trace_whenever_that_is_there(imported):
    assert ([each.code for each in imported([SCORE]).rejected], Run.objects.count()) == (["unknown_run"], 0)
    imported(langfuse(generation([ASKED], REPLIED)))
    assert imported([SCORE], [SCORE]).rejected == []
    assert Investigation.objects.get().run == Run.objects.get()


@pytest.mark.parametrize("change", [{"value": "n/a"}, {"value": None}, {"traceId": None, "sessionId": "s"}])
def test_a_score_that_cannot_be_used_is_rejected(imported, change):
    assert [each.code for each in imported([SCORE | change]).rejected] == ["invalid_field"]


def test_a_health_check_in_an_export_is_counted_and_is_no_run(imported):
    tally = imported(langfuse({"type": "SPAN", "name": "GET /healthz", "level": "ERROR"}))
    assert (tally.runs, tally.without_agent) == (0, 1)


def jaeger(spans, trace=TRACE):
    def tags(attributes):
        return [{"key": key, "type": "string", "value": value} for key, value in attributes.items()]

    listed = [
        {"traceID": trace, "spanID": each.id.lstrip("0"), "operationName": each.name, "processID": "p1"}
        | {"references": [{"refType": "CHILD_OF", "traceID": trace, "spanID": each.parent}] if each.parent else []}
        | {"startTime": each.start // 1000, "duration": (each.end - each.start) // 1000}
        | {"tags": tags(each.attributes | ({"error": True} if each.error else {}))}
        | {"logs": [{"fields": tags({"event": "exception", "exception.message": each.error})}] if each.error else []}
        for each in spans
    ]
    return text({"data": [{"traceID": trace, "spans": listed, "processes": {"p1": {"serviceName": "support"}}}]})


def test_a_jaeger_trace_gives_the_run_that_its_spans_give(imported):
    spans = refund()
    spans[-1].error = "boom"
    imported(jaeger(spans))
    run = Run.objects.get(key=TRACE, agent__name="support").document
    assert (run.steps, run.error, run.partial) == (mapped(spans).steps, "boom", False)


def said(role, **part):
    return {"role": role, "parts": [part]}


USE, RESPONSE = {"id": "1", "name": "refund", "args": ORDER}, {"id": "1", "name": "refund", "response": DONE}
EVENTS = [{"content": said("model", functionCall=USE)}, {"content": said("user", functionResponse=RESPONSE)}]
TURN = {"user_content": said("user", text="Refund A-1"), "final_response": said(None, text="Done.")}
EARLIER_USE = {"tool_name": "refund", "tool_input": ORDER, "mock_tool_output": DONE}
EARLIER = [{"query": "Refund A-1", "expected_tool_use": [EARLIER_USE], "reference": "Done."}]


def eval_set(**work):
    return {
        "eval_set_id": "s",
        "eval_cases": [{"eval_id": "late", "conversation": [TURN | {"intermediate_data": work}]}],
    }


@pytest.mark.parametrize(
    "file",
    [
        eval_set(tool_uses=[USE], tool_responses=[RESPONSE]),
        eval_set(invocationEvents=EVENTS),
        EARLIER,
        [{"name": "late", "data": EARLIER}],
    ],
    ids=["tool uses", "events", "an earlier test file", "an earlier eval set"],
)
def test_an_adk_case_is_a_run_that_passes_the_scenario_that_it_states(imported, file):
    assert imported(text(file, indent=2)).rejected == []
    [expected] = Scenario.objects.get().current.truth.expect.actions
    assert (told(), Run.objects.get().verdict, expected.arguments) == (WHOLE, "pass", ORDER)


def test_an_adk_case_without_results_does_not_fail_and_cannot_be_replayed(imported):
    assert imported(text(eval_set(tool_uses=[USE]))).failed == 0
    assert not Run.objects.get().replayable


def entry(number, role, content, *, answer=None, tokens=1, **more):
    usage = {"input_tokens": 10, "cache_read_input_tokens": 90, "output_tokens": tokens}
    message = {"role": role, "content": content} | ({"id": answer, "model": "m", "usage": usage} if answer else {})
    ids = {"uuid": f"u{number}", "sessionId": "s-1", "timestamp": f"2027-01-01T09:00:0{number}Z"}
    return {"type": role, "message": message} | ids | more


SESSION = [
    {"type": "summary", "summary": "A refund", "leafUuid": "u6"},
    entry(0, "user", "Caveat: the messages below were generated by local commands.", isMeta=True),
    entry(1, "user", "Refund A-1"),
    {"type": "file-history-snapshot", "messageId": "u1", "snapshot": {}},
    entry(2, "assistant", [{"type": "thinking", "thinking": "Hm."}], answer="a"),
    entry(3, "assistant", [{"type": "tool_use", "id": "1", "name": "refund", "input": ORDER}], answer="a", tokens=7),
    {"type": "system", "subtype": "informational", "content": "Running a hook", "uuid": "n", "sessionId": "s-1"},
    entry(4, "user", [{"type": "tool_result", "tool_use_id": "1", "content": json.dumps(DONE)}]),
    entry(5, "assistant", [{"type": "text", "text": "Done."}], answer="b"),
    entry(6, "assistant", [{"type": "text", "text": "A subagent's report."}], isSidechain=True),
]


def test_a_claude_code_session_is_one_run_that_counts_each_answer_once(imported):
    tally = imported([*SESSION, *SESSION[2:6]])
    run = Run.objects.get(tokens=208, case__key="s-1", partial=False)
    assert (told(run.document), tally.rejected) == (WHOLE, [])


def test_a_claude_code_session_that_ends_in_an_api_error_crashed(imported):
    imported([*SESSION[:3], entry(2, "assistant", "API Error: 529", isApiErrorMessage=True)])
    assert Run.objects.get().document.error == "API Error: 529"


PART = {"type": "tool-refund", "toolCallId": "1", "state": "output-available", "input": ORDER, "output": DONE}
CHATS = {
    "a list": text(CHAT, indent=2),
    "a list of lists": text([CHAT]),
    "a message a line": CHAT,
    "other names": [{"messages": [{"sender": "customer", "text": "Refund A-1"}, *CHAT[1:]]}],
    "sharegpt": [{"conversations": [{"from": "human", "value": "Refund A-1"}, *CHAT[1:]]}],
    "the ai sdk": [{"messages": [ASKED, {"role": "assistant", "parts": [PART, {"type": "text", "text": "Done."}]}]}],
}


@pytest.mark.parametrize("form", CHATS)
def test_a_conversation_is_read_in_each_usual_form(imported, form):
    assert (imported(CHATS[form]).rejected, told(), Run.objects.get().partial) == ([], WHOLE, False)


@pytest.mark.parametrize(
    "lines",
    [[CHAT, CHAT[:1]], [each | {"session_id": name} for each in CHAT for name in "ab"]],
    ids=["a list a line", "interleaved"],
)
def test_conversations_in_one_file_stay_apart(imported, lines):
    assert (imported(lines).runs, told(Run.objects.earliest("pk").document)) == (2, WHOLE)


@pytest.mark.parametrize("wrap", [lambda listed: {"messages": listed}, list], ids=["wrapped", "bare"])
@pytest.mark.parametrize(
    "message",
    [
        {"role": "critic", "content": "Be brief.", "tool_calls": None},
        {"role": "assistant", "message": {"words": "Done."}},
        {"role": "assistant", "utterance": "Done."},
        {"role": "assistant", "content": [{"type": "tool_request", "tool": "refund"}]},
    ],
)
def test_a_conversation_with_a_message_that_cannot_be_read_is_refused(imported, wrap, message):
    tally = imported(text(wrap([ASKED, message])))
    assert (tally.runs, ["messages[1]" in each.message for each in tally.rejected]) == (0, [True])


def test_a_conversation_with_a_broken_line_is_partial(imported):
    tally = imported(b"\n".join([text(ASKED), text(CALLED)[:30], text(REPLIED)]))
    assert (tally.rejections, Run.objects.get().partial) == (1, True)


def test_messages_on_lines_share_one_records_limit(imported, monkeypatch):
    monkeypatch.setattr("ingest.files.MAX_RECORD", 100)
    assert [each.code for each in imported(CHAT).rejected] == ["record_too_large"]
