import itertools
import re
from types import SimpleNamespace

import pytest

from ingest.services.tools import learn_tools
from replay.runner.probes import Probes
from resolveai.cli.runs import print_run
from runs.services.agents import set_tool_effects
from tests.replay.items import read, run, write

STOCK = """
STOCK = {"A": 1, "B": 2}

@resolveai.tool(effect="read")
def stock(item):
    return STOCK[item]
"""


def test_a_read_with_no_recording_is_answered_by_the_tool_if_that_gives_the_recorded_answers(project):
    project.write(STOCK + 'def handle(message): return stock("B")')
    same, stale = project.replay(*(project.spec(read("stock", count, item="A")) for count in (1, 5)))
    assert (same.run.document.outcome.reply, same.verdict, same.counts_in_gate) == (2, "pass", True)
    assert (stale.verdict, stale.misses[0].tool) == ("inconclusive", "stock")


def test_the_time_taken_to_check_a_real_answer_is_not_the_agents(project, monkeypatch):
    hours = itertools.count(3600, 3600)
    monkeypatch.setattr("replay.runner.trial.time", SimpleNamespace(monotonic=lambda: next(hours)))
    project.write(STOCK + 'def handle(message): return stock("B")')
    assert project.one(project.spec(read("stock", 1, item="A"))).duration_ms == 0


def test_a_trusted_tools_own_error_reaches_the_agent(project):
    project.write(STOCK + 'def handle(message):\n try: stock("C")\n except KeyError: return "No such item."')
    assert project.replies(project.spec(read("stock", 1, item="A"))) == ["No such item."]


def test_a_trials_run_is_shown_with_its_miss_and_the_step_that_fills_it(project, capsys):
    project.write(STOCK + 'def handle(message): return stock("B")')
    print_run(project.one(project.spec(read("stock", 5, item="A"))).run)
    assert re.search("Miss: No recording of stock.*The real tool gave 2.*can fill it", capsys.readouterr().out)


def test_no_read_runs_after_a_write_that_the_sandbox_never_saw(project):
    project.write(STOCK + 'def handle(message): create_ticket("A"); return stock("B")')
    assert project.one(project.spec(read("stock", 1, item="A"), write(order="A"))).verdict == "inconclusive"


@pytest.mark.parametrize(
    "body",
    [
        "urlopen(URL)",
        "_thread.start_new_thread(urlopen, (URL,)); time.sleep(0.5)",
        "create_ticket('A')",
        "os._exit(3)",
    ],
)
def test_a_read_that_cannot_stay_in_the_sandbox_is_a_plain_miss(body, project, server):
    live = server()
    project.write(
        f"""
        import _thread
        from urllib.request import urlopen
        URL = {live.url!r}

        @resolveai.tool(effect="read")
        def rate():
            try:
                {body}
            except Exception:
                pass
            return "a fallback"

        def handle(message): return rate()
        """
    )
    trial = project.one()
    assert [(miss.kind, miss.tool) for miss in trial.misses] == [("recording", "rate")]
    assert (live.requests, project.marker.exists()) == ([], False)


@pytest.mark.parametrize("name", ["get_rate", "calculate_rate"])
def test_a_tool_whose_effect_was_guessed_runs_only_once_someone_confirms_it(name, project, operator):
    project.write(f"@resolveai.tool\ndef {name}(of): return of * 2\ndef handle(message): return {name}(4)")
    step = {"name": name, "input": {"of": 1}, "output": 2}
    learn_tools([run(step)])
    spec = project.spec(step)
    assert f"`resolveai agent effect support read {name}`" in project.one(spec).misses[0].reason
    set_tool_effects("support", {name: "read"}, by=operator)
    assert project.replies(spec) == [8]


@pytest.mark.parametrize(("name", "advised"), [("seat_map", True), ("update_seat", False)])
def test_a_miss_offers_to_declare_a_read_unless_the_tool_is_named_for_a_change(name, advised, project):
    project.write(f"@resolveai.tool\ndef {name}(seat): return seat\ndef handle(message): return {name}('9F')")
    assert ("declare(read=" in project.one().misses[0].reason) == advised


def test_a_search_runs_after_a_write_only_if_it_is_about_other_things(project):
    project.write(
        """
        @resolveai.tool(effect="read")
        def search(query): return [query.upper()]

        def handle(message): create_ticket("A-1"); return search(message)
        """
    )
    specs = (project.spec(write(order="A-1"), input={"message": text}) for text in ("wifi price", "news of A-1"))
    assert [trial.verdict for trial in project.replay(*specs)] == ["pass", "inconclusive"]


def test_a_probe_that_went_wrong_is_made_again_and_one_that_answered_is_not():
    probes, assignment = Probes(), SimpleNamespace(script="an item")
    outcomes = iter([None, None, None, {b"{}": "an answer"}])
    asked = [probes.answers(assignment, lambda tool: next(outcomes), "stock") for _ in range(3)]
    assert asked == [None, {b"{}": "an answer"}, {b"{}": "an answer"}]


def test_a_staging_host_is_open_to_reads_and_to_no_other_code(project, server):
    rates = server(lambda _: 7)
    project.write(
        f"""
        from urllib.request import urlopen

        @resolveai.tool(effect="read")
        def rate(): return urlopen({rates.url!r}).read().decode()

        def handle(message): return rate() if message == "Hello" else urlopen({rates.url!r}, b"pay").status
        """,
        f'staging.hosts = ["{rates.url}"]',
    )
    reading, stray = project.replay(project.spec(), project.spec(input={"message": "Pay"}))
    assert (reading.run.document.outcome.reply, reading.counts_in_gate) == ("7", True)
    assert ("staging host" in stray.misses[0].reason, rates.requests) == (True, [b""])


def test_a_pool_that_the_import_opens_spoils_no_trial_and_a_turns_own_connection_advises_staging(project, server):
    database = server()
    project.write(
        f"""
        import contextlib, threading, psycopg

        def connect():
            with contextlib.suppress(psycopg.Error):
                psycopg.connect(host="127.0.0.1", port={database.server_port})

        def keep_connecting():
            while True:
                connect()
                time.sleep(0.02)

        threading.Thread(target=keep_connecting, daemon=True).start()

        def handle(message):
            time.sleep(0.2) if message == "Hello" else connect()
            return "Done."
        """
    )
    idle, connecting = project.replay(project.spec(), project.spec(input={"message": "Connect"}))
    assert idle.misses == ()
    assert ("`staging.hosts`" in connecting.misses[0].reason, "model_hosts" in connecting.misses[0].reason) == (
        True,
        False,
    )


def test_an_effect_that_is_stated_after_an_item_was_frozen_counts_at_once(project, operator):
    project.write("@resolveai.tool\ndef status(of): ...\ndef handle(message): return [status(2), status(1)]")
    spec = project.spec(*({"name": "status", "input": {"of": number}, "output": number} for number in (1, 2)))
    assert project.one(spec).verdict == "inconclusive"
    set_tool_effects("support", {"status": "read"}, by=operator)
    assert project.replies(spec) == [[2, 1]]


@pytest.mark.parametrize(
    "expect",
    [
        {"actions": [{"name": "create_ticket", "arguments": {"order": "A-1"}}], "other_writes_allowed": True},
        {"forbidden": [{"name": "create_ticket"}]},
        {"actions": []},
    ],
)
def test_a_write_that_the_contract_rules_out_is_not_offered_as_a_miss_to_fill(expect, project):
    project.write('def handle(message): create_ticket("B-2")')
    told = str(project.one(project.spec(expect=expect)).misses[0])
    assert ("Mend the agent" in told, "fill" in told) == (True, False)
