"""What a new user types between a first run and a first dataset."""

import json

import pytest
from click.testing import CliRunner
from msgspec.structs import replace

from datasets.models import Item
from investigations.models import Candidate, Investigation
from kernel.home import home_path
from kernel.models import User
from replay.items.spec import asked_in
from resolveai.cli import main
from tests.replay.items import item
from tests.support import bad_run, good_run

pytestmark = pytest.mark.django_db


@pytest.fixture(autouse=True)
def _data_is_set_up(monkeypatch):
    monkeypatch.setattr("resolveai.cli.local.ensure_database", lambda: None)
    monkeypatch.delenv("RESOLVEAI_PASSWORD", raising=False)


def run(*arguments, expect=0, typed=None):
    result = CliRunner().invoke(main, arguments, input=typed, catch_exceptions=False)
    assert result.exit_code == expect, result.output
    return result


@pytest.fixture
def flagged(desk):
    """A framework agent's run: no scenario, and no tool declares an effect."""
    steps = [{"name": "forecast", "output": {"rain_mm": 22}}, {"name": "open_valve", "input": {"bed": "north"}}]
    desk.record({"id": "wet", "agent": "garden", "input": {"bed": "north"}, "steps": steps})
    run("investigation", "flag", "wet", "--reason", "Rain was coming")
    return str(Investigation.objects.get().pk)


def test_runs_are_listed_newest_first_with_whole_ids(desk):
    desk.record(good_run("a" * 120))
    desk.record(bad_run("second"))
    assert run("run", "list", "-q").stdout.split() == ["second", "a" * 120]
    assert "a" * 120 in run("run", "list", "--verdict", "pass").stdout
    assert [each["id"] for each in json.loads(run("run", "list", "--limit", "1", "--json").stdout)["runs"]] == [
        "second"
    ]


def test_a_run_cannot_steer_the_terminal(desk):
    desk.record(good_run(input="\x1b[2J\x9b[bold]"))
    shown = run("run", "show", "good").stdout
    assert "[bold]" in shown
    assert not {"\x1b", "\x9b"} & set(shown)


def test_an_empty_queue_says_how_to_flag_a_run():
    assert "resolveai run list" in run("investigation", "list").stdout


def test_an_investigation_shows_its_reason_its_calls_and_the_effects_that_are_assumed(flagged):
    shown = run("investigation", "show", flagged).stdout
    assert "Rain was coming" in shown
    assert '{"rain_mm": 22}' in shown
    assert "no effect is declared: forecast, open_valve." in shown


@pytest.mark.parametrize(
    ("options", "advice"),
    [
        ((), "--forbid"),
        (("--forbid", "open_valv"), "It called: forecast, open_valve."),
        (("--require", "notify", "--forbid", "open_valve"), "no effect is declared: forecast."),
    ],
)
def test_a_contract_that_cannot_tell_the_bad_run_from_a_fix_is_refused(flagged, options, advice):
    assert advice in run("investigation", "confirm", flagged, *options, expect=2).stderr
    assert Investigation.objects.get().state == "open"


def test_a_call_can_be_required_once_the_reads_are_declared(flagged):
    run("agent", "effect", "garden", "read", "forecast")
    run("investigation", "confirm", flagged, "--require", "notify", "--forbid", "open_valve", "--title", "Dry")
    assert Candidate.objects.get().title == "Dry"


def test_a_structured_reply_can_be_held_to_its_fields(desk):
    desk.record({"id": "calm", "agent": "desk", "input": "Fire!", "outcome": {"reply": {"urgent": False}}})
    run("investigation", "flag", "calm", "--reason", "It was urgent")
    confirm = "investigation", "confirm", str(Investigation.objects.get().pk), "--reply-field"
    assert "NAME=VALUE" in run(*confirm, "urgent", expect=2).stderr
    run(*confirm, "urgent=true", "--reply-field", "queue=fire")
    assert Candidate.objects.get().frozen.spec.contract.reply.fields == {"urgent": True, "queue": "fire"}


@pytest.mark.parametrize(
    ("given", "words"),
    [
        ({"user": "u-1", "system_prompt": "Be kind", "message": "Where is it?"}, "Where is it?"),
        ({"id": 1, "messages": [{"role": "system", "content": "Be kind"}, {"role": "user", "content": "Hi"}]}, "Hi"),
        ([{"role": "user", "content": [{"type": "text", "text": "Hi"}]}], "Hi"),
        ({"agent": "Triage", "items": [{"role": "user", "content": "Hi"}], "context": {}}, "Hi"),
        ({"bed": "north", "litres": 2}, '{"bed": "north", "litres": 2}'),
    ],
)
def test_a_guard_is_shown_by_the_customers_words(given, words):
    assert asked_in(item(input=given)) == words


def test_two_turns_of_one_case_are_shown_apart():
    history = ({"role": "user", "content": "Move me to 9F."}, {"role": "assistant", "content": "Your booking?"})
    assert asked_in(replace(item(input="It is QW77ER."), history=history)) == "Move me to 9F. / It is QW77ER."


def test_a_case_with_no_guard_says_how_to_add_one(flagged):
    run("investigation", "confirm", flagged, "--forbid", "open_valve")
    assert "--role guard" in run("dataset", "propose", flagged).stderr


@pytest.mark.parametrize("drafted_first", [False, True])
def test_the_printed_next_step_publishes_a_failure_with_its_guard(desk, flagged, drafted_first):
    steps = [{"name": "open_valve", "input": {"bed": "south"}}]
    desk.record({"id": "dry", "agent": "garden", "input": {"bed": "south"}, "steps": steps})
    advice = run("investigation", "confirm", flagged, "--forbid", "open_valve").stdout
    if drafted_first:
        run("dataset", "propose", flagged)
    printed = run(*advice.partition("resolveai ")[2].split())
    assert sorted(Item.objects.values_list("role", flat=True)) == ["guard", "original"]
    assert ": south" in printed.stderr
    assert f"resolveai gate --agent garden --fixes {flagged}" in printed.stderr


def test_a_script_that_gives_no_password_adds_a_user_who_cannot_sign_in():
    assert "only tokens work" in run("user", "add", "ci", "--role", "engineer").stderr
    assert not User.objects.get(username="ci").has_usable_password()
    assert "No password" in run("user", "password", "ci", expect=2).stderr
    run("user", "password", "ci", typed="piped in\n")
    assert User.objects.get(username="ci").check_password("piped in")


def test_a_reviewed_investigation_shows_what_its_contract_finds(flagged):
    run("investigation", "confirm", flagged, "--forbid", "open_valve")
    shown = run("investigation", "show", flagged).stdout
    assert all(part in shown for part in ("Forbidden action: open_valve", "forbidden_action", "divergence: step 1"))


@pytest.mark.parametrize(
    "command",
    ["investigation list", "scenario list", "run list", "release list", "export runs", "erase --case=c --reason=Asked"],
)
def test_a_misspelt_agent_is_refused_with_the_known_ones_and_the_data_folder(flagged, command):
    refusal = run(*command.split(), "--agent", "gardn", expect=2).stderr
    assert "garden" in refusal
    assert str(home_path()) in refusal


@pytest.mark.parametrize("command", ["user add ci --role runner", "token create a_qa_owner"])
def test_a_limit_to_an_agent_that_is_not_known_yet_is_noted(flagged, command):
    assert "There is no agent 'gardn'" in run(*command.split(), "--agent", "gardn").stderr


def test_a_limit_to_a_known_agent_needs_no_note(flagged):
    assert not run("user", "add", "bot", "--role", "agent", "--agent", "garden").stderr


def test_the_start_of_a_runs_id_is_enough_if_no_other_shares_it(desk):
    desk.record(good_run("ed8e"), good_run("ed8e9335aa"), good_run("ed8e9336bb"))
    assert json.loads(run("run", "show", "ed8e", "--json").stdout)["id"] == "ed8e"
    assert "ed8e9335aa, ed8e9336bb" in run("run", "show", "ed8e933", expect=2).stderr
    run("investigation", "flag", "ed8e9335", "--reason", "Rude")
    assert Investigation.objects.get().run.key == "ed8e9335aa"


def test_the_start_of_an_id_erases_nothing(desk):
    desk.record(good_run("order-100"))
    answer = run("erase", "--run", "order-10", "--reason", "Asked")
    assert answer.stdout == "Runs erased: 0.\n"
    assert "whole id" in answer.stderr
