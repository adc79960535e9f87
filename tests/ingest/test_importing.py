import gzip
import json
from collections import defaultdict
from math import comb

import pytest
from msgspec.structs import replace

from contracts.contract import Contract
from evaluation.selectors import reliability_of
from ingest.services import imports
from investigations.models import Investigation
from runs.models import Run, Scenario
from runs.services.scenarios import apply_scenarios
from runs.summaries import export
from tests.ingest.spans import TRACE, calls, refund, request
from tests.support import bad_run, good_run

REFUND = [("refund", {"order": "A-1"}, {"ok": True})]
TIMES = {"start_time": "2027-01-01T09:00:00Z", "end_time": "2027-01-01T09:00:01Z"}


def task(domain="Airline", made="cancel", expected="cancel", **fields):
    traj = [
        {"role": "system", "content": f"# {domain} Agent Policy"},
        {"role": "user", "content": "Cancel it"},
        {"role": "assistant", "tool_calls": [{"id": "1", "function": {"name": made, "arguments": "{}"}}]},
        {"role": "tool", "tool_call_id": "1", "content": "done"},
        {"role": "user", "content": "###STOP###"},
    ]
    actions = [{"name": "get_user", "kwargs": {}}, {"name": expected, "kwargs": {}}]
    return {"task_id": 0, "trial": 0, "traj": traj, "info": {"task": {"actions": actions}}} | fields


def test_real_tau_bench_runs_get_the_published_verdicts_from_our_own_checks(shared, imported):
    path = shared("tau-bench/gpt-4o-airline.json.gz")
    tally = imported(path)
    results = json.loads(gzip.decompress(path.read_bytes()))
    passed = {(each["task_id"], each["trial"]): each["reward"] == 1 for each in results}
    ours = {(run.source["task_id"], run.source["trial"]): run.verdict == "pass" for run in Run.objects.all()}
    assert sum(ours[key] == passed[key] for key in passed) >= 196
    assert not any(ours[key] and not passed[key] for key in passed)
    assert (tally.runs, Investigation.objects.count()) == (200, tally.failed)
    passes = defaultdict(int)
    for (task_id, _), good in ours.items():
        passes[task_id] += good
    pass_k = [sum(comb(count, k) / comb(4, k) for count in passes.values()) / 50 for k in (1, 2, 3, 4)]
    assert pass_k == pytest.approx([0.420, 0.273, 0.220, 0.200], abs=0.02)


@pytest.mark.parametrize(
    ("folder", "pattern", "runs", "tool_calls"),
    [
        ("exports/langfuse", "*.gz", 10, 31),
        ("exports/langsmith", "*.jsonl", 5, 15),
        ("exports/mlflow", "tr-*", 6, 71),
        ("exports/otlp-openinference", "*.json", 2, 2),
        ("exports/otlp-genai", "*.json", 1, 1),
        ("exports/flat-spans", "*.json", 2, 5),
        ("exports/openai-chat", "*.gz", 30, 175),
        ("exports/inspect", "[bp]*", 11, 4),
        ("otlp/pydantic-ai", "*/*.pb", 5, 10),
        ("tau2-bench", "gpt-4.1_airline*", 20, 148),
        ("agentrx", "failed-*", 15, 168),
    ],
)
def test_real_exports_give_their_runs_once(shared, imported, folder, pattern, runs, tool_calls):
    files = sorted(shared(folder).glob(pattern))
    first, again = imported(*files), imported(*reversed(files))
    assert (first.runs, first.rejected, again.runs, again.duplicates) == (runs, [], 0, runs)
    documents = [run.document for run in Run.objects.all()]
    assert sum(len(calls(run)) for run in documents) == tool_calls
    assert all(run.input for run in documents)
    assert imported(list(export(Run.objects.all()))).duplicates == runs


def test_the_files_reward_decides_nothing(imported):
    imported([task(reward=0), task(made="book", reward=1)])
    assert [run.verdict for run in Run.objects.order_by("pk")] == ["pass", "fail"]


def test_a_trial_that_crashed_stays_in_the_denominator(imported, operator):
    crashed = {"traj": [], "info": {"error": "RateLimitError"}}
    trials = [task(**crashed), task(trial=1), task(task_id=1, **crashed)]
    assert (imported(trials).runs, imported(trials).duplicates) == (3, 3)
    tallies = [(each.agent, each.runs, each.passed) for each in reliability_of(operator).scenarios]
    assert tallies == [("tau-bench-airline", 2, 1), ("tau-bench-airline", 1, 0)]


def test_tasks_of_two_domains_with_one_number_stay_apart(imported):
    tally = imported([task(), task("Retail", "return_item", "return_item")], agent="one")
    assert (tally.runs, tally.failed, Scenario.objects.count()) == (2, 0, 2)


def test_importing_again_keeps_a_qa_owners_edit(imported, operator):
    imported([task()])
    apply_scenarios([replace(Scenario.objects.get().current.truth, expect=Contract(outcome="other"))], by=operator)
    imported([task()])
    assert Scenario.objects.get().current.number == 2


def test_langfuse_pages_export_traces_and_observations_apart(imported):
    trace = {"id": "t", "timestamp": TIMES["start_time"], "sessionId": "s", "input": '"Refund"', "latency": 1}
    trace["scores"] = [{"name": "thumbs", "value": 0}]
    seen = {"id": "o", "traceId": "t", "type": "TOOL", "name": "refund", "startTime": TIMES["start_time"]}
    imported([seen | {"input": '{"order": "A-1"}', "output": '{"ok": true}'}], [trace])
    run = Investigation.objects.get().run.document
    assert (calls(run), run.input, run.case) == (REFUND, {"message": "Refund"}, "s")


def test_langsmith_runs_may_be_nested(imported):
    child = {"id": "2", "run_type": "tool", "name": "refund", "inputs": {"order": "A-1"}, "outputs": {"ok": True}}
    imported([{"id": "1", "run_type": "chain", "error": "KeyError", "child_runs": [child | TIMES], **TIMES}])
    run = Run.objects.get(verdict="fail").document
    assert (calls(run), run.error) == (REFUND, "KeyError")


@pytest.mark.parametrize(
    "facts",
    [
        {"attributes": {"tool": {"name": "refund"}, "input.value": '{"order": "A-1"}', "output.value": '{"ok": true}'}},
        {"attributes.tool.name": "refund", "attributes.input.value": '{"order": "A-1"}'}
        | {"attributes.output.value": '{"ok": true}', "attributes.llm.input_messages": None},
        {
            "attributes": [
                {"key": key, "value": {"array_value": None, "string_value": value}}
                for key, value in refund()[1].attributes.items()
            ]
        },
    ],
    ids=["api", "data frame", "otlp"],
)
def test_phoenix_spans_are_read_in_each_shape(imported, facts):
    imported([{"context": {"trace_id": TRACE, "span_id": "a" * 16}, "span_kind": "TOOL", **TIMES, **facts}])
    assert calls(Run.objects.get().document) == REFUND


def test_a_trace_that_came_live_is_not_imported_again(imported, send, settle):
    send(refund())
    settle()
    assert imported([request(refund()[:2])], [request(refund()[2:])]).duplicates == 1


def test_an_exported_replay_does_not_come_back_as_real_traffic(imported):
    imported([bad_run(source={"format": "replay", "batch": 1}, error="boom")])
    assert (Run.objects.get().origin, Investigation.objects.count()) == ("replay", 0)


def test_a_bad_record_is_reported_with_its_position_and_the_rest_go_in(imported):
    lines = [json.dumps(good_run("1")), "{oops", json.dumps(good_run("3", steps=3)), json.dumps(bad_run("1")), "{}"]
    tally = imported("\n".join([*lines, json.dumps(good_run("6"))]).encode())
    assert tally.runs == 2
    assert sorted((each.position, each.code) for each in tally.rejected) == [
        ("line 2", "invalid_json"),
        ("line 3", "invalid_field"),
        ("line 4", "run_conflict"),
        ("line 5", "unknown_format"),
    ]


@pytest.mark.parametrize("raw", [b"id,name\n1,x\n", b'{"what": 1}\n' * 5000, b"", b"[]"], ids=range(4))
def test_an_unknown_format_gets_one_message_that_lists_the_known_ones(imported, raw):
    [rejected] = imported(raw).rejected
    assert all(name in rejected.message for name in ("Langfuse", "LangSmith", "MLflow", "Phoenix", "Inspect"))


def test_a_damaged_gzip_file_is_reported(imported):
    [rejected] = imported(gzip.compress(json.dumps(good_run()).encode())[:-9]).rejected
    assert rejected.code == "unreadable_file"


def test_an_interrupted_import_can_be_run_again(imported, monkeypatch):
    runs, record = [good_run(str(number)) for number in range(5)], imports.record_runs
    with monkeypatch.context() as patch:
        patch.setattr(imports, "_BATCH_RUNS", 2)
        patch.setattr(imports, "record_runs", lambda *a, **k: 1 / 0 if Run.objects.exists() else record(*a, **k))
        with pytest.raises(ZeroDivisionError):
            imported(runs)
    tally = imported(runs)
    assert tally.duplicates > 0
    assert tally.runs + tally.duplicates == Run.objects.count() == 5


def test_the_commands_apply_import_export_and_erase(cli, tmp_path):
    (tmp_path / "s.yaml").write_text("{name: refund-timeout, agent: support, expect: {outcome: waiting_on_ticket}}")
    (tmp_path / "runs.jsonl").write_text(f"{json.dumps(good_run(customer='u'))}\n{json.dumps(bad_run())}\nnonsense\n")
    cli("scenario", "apply", "s.yaml")
    report = json.loads(cli("import", "runs.jsonl", "--json", expect=1).stdout)
    assert report | {"rejected": 1} == {"runs": 2, "duplicates": 0, "failed": 1, "investigations": 1, "rejected": 1}
    assert report["rejected"][0]["position"] == "line 3"
    assert json.loads(cli("erase", "--customer", "u", "--reason", "Asked", "--json").stdout) == {"runs": 1}
    line = json.loads(cli("export", "runs").stdout)
    assert (line["id"], line["verdict"], line["replayable"]) == ("bad", "fail", True)


def test_an_export_brings_the_scenario_that_judges_it(imported):
    imported([task(), task(made="book", trial=1)])
    imported([run | {"id": f"copy-{run['id']}"} for run in export(Run.objects.all())], agent="elsewhere")
    assert [run.verdict for run in Run.objects.filter(agent__name="elsewhere").order_by("pk")] == ["pass", "fail"]


@pytest.mark.parametrize("time", ["0001-01-01T00:00:00+01:00", "9999-12-31T23:59:59-14:00"])
def test_a_time_at_the_end_of_the_calendar_costs_only_its_own_record(imported, time):
    tally = imported([good_run("1", started_at=time), good_run("2")])
    assert (tally.runs, ["started_at" in each.message for each in tally.rejected]) == (1, [True])


def test_an_agents_name_that_no_person_could_type_does_not_end_an_import_with_scenarios(imported):
    truth = {"name": "paid", "expect": {"outcome": "paid"}}
    agents = ("shop", "Shop", "shop, Oslo")
    tally = imported([{"id": name, "agent": name, "input": "", "truth": truth | {"agent": name}} for name in agents])
    assert (tally.runs, tally.rejected) == (3, [])


def test_a_run_whose_scenario_checks_nothing_is_rejected_alone(imported):
    sound = {"id": "sound", "agent": "shop", "input": "", "steps": []}
    tally = imported([sound | {"id": "empty", "truth": {"name": "none", "agent": "shop", "expect": {}}}, sound])
    assert (tally.runs, [each.code for each in tally.rejected]) == (1, ["empty_contract"])
