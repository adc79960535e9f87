"""Searches that a model words otherwise than the recorded run did."""

import shutil
from pathlib import Path

import pytest

from releases.changes.untested import Uses
from releases.untested import reworded
from replay.runner.player.searches import rewording, with_recorded_limit
from replay.runner.transcript import ToolUse
from tests.replay.items import read, write
from tests.sdk.scripted_model import ScriptedModel

AGENT = """
import os, sys
from urllib.request import urlopen
from loops import loop

def search(query):
    %s

def refund(order):
    open(%r, "w").close()

def handle(message):
    return loop(API, os.environ["MODEL_URL"], "Hello", {"search": search, "refund": refund}, stream=STREAM)
"""
LOCAL = 'return "Found " + " and ".join(word for word in ("dental", "travel") if word in query)'
DENTAL = read("search", "Found dental", query="dental")


@pytest.fixture
def replay(project, monkeypatch):
    """`replay(body, *turns)` gives the trial, and how each call was answered."""

    def play(body, *turns, steps=(DENTAL,), api="chat", stream=False, **options):
        model.script["Hello"] = [*turns, "Done"]
        project.write("", 'model_hosts = ["$MODEL_URL"]')
        shutil.copy(Path(__file__).parents[1] / "sdk/tool_loops.py", project.folder / "loops.py")
        source = AGENT % (body, str(project.marker)) + f"API, STREAM = {api!r}, {stream}"
        (project.folder / "agent.py").write_text(source)
        trial = project.one(project.spec(*steps, input={"message": "Is dental work covered?"}), **options)
        assert (trial.error, project.marker.exists()) == ("", False)
        calls = (step for step in trial.run.document.steps if step.layer == "tool")
        return trial, [(step.attributes["served_by"], step.output) for step in calls]

    with ScriptedModel() as model:
        monkeypatch.setenv("MODEL_URL", model.url)
        play.model = model
        yield play
        model.shutdown()


def search(query):
    return "search", {"query": query}


@pytest.mark.parametrize(
    ("api", "stream"),
    [("chat", True), ("responses", True), ("anthropic", False), ("converse", True), ("ollama", False)],
)
def test_a_read_with_no_hook_runs_for_real_beside_a_write_that_does_not(replay, api, stream):
    steps = DENTAL, write("refund", "Refunded", order="A")
    trial, served = replay(LOCAL, [search("travel"), ("refund", {"order": "A"})], steps=steps, api=api, stream=stream)
    assert (trial.verdict, served) == ("pass", [("real", "Found travel"), ("run", "Refunded")])
    assert len(replay.model.requests) == 2


def test_one_that_does_not_give_the_recorded_answer_is_not_trusted_and_no_recording_hides_what_it_showed(replay):
    trial, served = replay("return query.upper()", [search("dental work")])
    assert (trial.verdict, served) == ("inconclusive", [("miss", None)])
    assert "DENTAL WORK" in trial.misses[0].reason


def test_a_changed_one_is_trusted_if_the_baselines_gives_the_recorded_answer_and_what_that_cost_is_counted(
    replay, project
):
    replay.model.script["Rank"] = ["Found dental"]
    replay('return loop("chat", os.environ["MODEL_URL"], "Rank", {})')
    trial, served = replay('return "Nothing"', [search("dental work")], baseline=project.revision())
    assert (served, trial.spent.calls, trial.extra_spent.calls) == ([("real", "Nothing")], 2, 1)
    assert [(use.differs, use.ran) for use in trial.tool_uses] == [(True, True)]


def test_a_changed_one_that_has_become_the_baseline_still_runs_though_its_call_is_recorded(replay, project):
    replay(LOCAL)
    mended = 'return "Found more"', [search("dental")]
    assert replay(*mended, baseline=project.revision(), changed=["search"])[1] == [("real", "Found more")]
    assert replay(*mended, baseline=project.revision())[1] == [("real", "Found more")]


def test_an_agent_that_stops_waiting_for_a_slow_one_is_played_again_without_it(replay):
    body = "import time; time.sleep(0.5); return 'Found dental'\nimport socket; socket.setdefaulttimeout(0.4)"
    trial, served = replay(body, [search("dental work")])
    assert (trial.verdict, served) == ("pass", [("reworded", "Found dental")])


def test_one_that_needs_a_host_gets_the_recording_of_the_same_subject_and_of_no_other(replay, server):
    index = server()
    body = f"try: urlopen({index.url!r})\n    except OSError: return 'Found dental'"
    trial, served = replay(body, [search("Is dental work covered?")], [search("travel")])
    assert served == [("reworded", "Found dental"), ("miss", None)]
    assert ([miss.kind for miss in trial.misses], index.requests) == (["recording"], [])


def test_one_whose_effect_nobody_declared_never_runs_and_the_miss_says_how_to_declare_it(replay):
    trial, _ = replay("refund('A')", [search("dental work")], steps=[DENTAL | {"effect": None}])
    assert "`resolveai agent effect support read search`" in trial.misses[0].reason


def test_one_that_the_item_has_no_recording_of_is_a_miss_since_its_failure_would_pass_for_a_result(replay):
    trial, _ = replay("return 'Error: no key'", [search("dental")], steps=[read("lookup", 1)])
    assert trial.verdict == "inconclusive"


def test_a_hooked_search_that_cannot_run_gets_the_recording_too(project):
    project.write(
        """
        @resolveai.tool(effect="read")
        def search(query): os._exit(3)

        def handle(message): return search("the dental policy")
        """
    )
    assert project.replies(project.spec(DENTAL)) == ["Found dental"]


def test_the_model_calls_of_a_try_that_is_repeated_count_towards_the_cap(project, monkeypatch):
    with ScriptedModel() as model:
        monkeypatch.setenv("MODEL_URL", model.url)
        model.script["Hello"] = ["Done"]
        source = """
        from loops import loop

        @resolveai.tool(effect="read")
        def search(query): os._exit(3)

        def handle(message): return [loop("chat", os.environ["MODEL_URL"], message, {}), search("dental work")]
        """
        loops = (Path(__file__).parents[1] / "sdk/tool_loops.py").read_text()
        project.write(source, 'model_hosts = ["$MODEL_URL"]', loops=loops)
        batch = project.start(project.spec(DENTAL))
        model.shutdown()
    assert (len(model.requests), batch.tokens, batch.trials.get().tokens) == (2, 2 * 18, 18)


CONTEXT = ["Is dental work covered in Paris, or in Rome? Not on plan B. It is 2 teeth.", "Only after an accident."]


@pytest.mark.parametrize(
    ("recorded", "asked", "same"),
    [
        ("dental cover", "Is dental work covered?", True),
        ("dental coverage", "cover for dental accidents", True),
        ("refund policy", "information about refunds", True),
        ("dental cover", "travel cover", False),
        ("dental cover", "dental implants cover", False),
        ("dental cover in Paris", "dental cover in Rome", False),
        ("dental cover in Paris", "dental cover", False),
        ("dental cover", "dental not covered", False),
        ("dental cover", "dental cover 2", False),
        ("insurance cover", "insulin cover", False),
        ("therapy cover", "cover", False),
        ("plan A", "plan B", False),
        ("Paris to Rome", "Rome to Paris", False),
        ("2 adults 3 children", "3 adults 2 children", False),
        ("select teeth from plans", "select teeth from dental plans", False),
        ("the policy", "dental policy", False),
    ],
)
def test_a_query_is_the_same_only_if_it_keeps_every_word_of_substance(recorded, asked, same):
    assert (rewording("search_docs", {"query": recorded}, {"query": asked}, CONTEXT) is not None) == same


@pytest.mark.parametrize("other", [{"query": "dental work", "limit": 9}, {"query": "dental", "limit": 3, "x": 1}])
def test_no_other_argument_may_differ(other):
    assert rewording("search", {"query": "dental", "limit": 3}, other, CONTEXT) is None
    assert rewording("get_city", {"name": "Paris"}, {"name": "Paris, Rome"}, CONTEXT) is None


@pytest.mark.parametrize(
    ("before", "now", "kinds"),
    [
        ("00000000", "00000000", []),
        ("01201201", "21021012", ["reworded"]),
        ("01010101", "555656565565", ["other wording"]),
    ],
)
def test_a_gate_says_that_recordings_answered_and_stops_if_only_the_new_revision_strays_from_them(before, now, kinds):
    item = Uses(*([ToolUse("search", reworded=int(words)) for words in side] for side in (before, now)))
    assert [each.kind for each in reworded("search", [item])] == kinds


@pytest.mark.parametrize(
    ("recorded", "limit", "found", "answers"),
    [
        ({"limit": 3}, 20, ["a", "b"], True),
        ({"limit": 3}, 20, "[]", True),
        ({"limit": 3, "page": 1}, 20, {"rows": ["a", "b"], "total": 2, "next": None}, True),
        ({"limit": 2}, 20, ["a", "b"], False),
        ({"limit": 3}, 1, ["a", "b"], False),
        ({"limit": 3}, 20, "a, b, c", False),
        ({"limit": 3}, 20, {"rows": ["a"], "has_more": True}, False),
        ({"limit": 3}, 20, {"rows": ["a"], "limit": 3}, False),
        ({"limit": 3, "page": 2}, 20, ["a"], False),
    ],
)
def test_only_a_recording_that_holds_every_row_answers_a_higher_limit(recorded, limit, found, answers):
    assert (with_recorded_limit(recorded, recorded | {"limit": limit}, found) == recorded) == answers


def test_a_higher_limit_is_answered_as_recorded_and_is_no_rewording(project):
    project.write(
        """
        @resolveai.tool(effect="read")
        def search(query, limit): raise OSError

        def handle(message): return str(search("dental", 20))
        """
    )
    trial = project.one(project.spec(read("search", ["Covered"], query="dental", limit=10)))
    [call] = (step for step in trial.run.document.steps if step.layer == "tool")
    assert (call.attributes["served_by"], call.output, trial.misses) == ("run", ["Covered"], ())
