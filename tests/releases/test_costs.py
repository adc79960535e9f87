"""What a gate costs, counted at a scripted model server."""

import json

import pytest

from datasets.services.uploads import propose_written
from datasets.written_items import WrittenItem
from investigations.services.candidates import approve_candidates
from kernel.accounts import create_token
from kernel.console.responses import url_of
from kernel.documents import parse
from releases.gate.policy import GatePolicy
from releases.models import ReleaseCandidate
from releases.services.standards import pin_baseline, set_policy
from releases.trials import gather
from replay.models import Trial
from replay.sources.revisions import resolve_revision
from runs.services.identities import register_agent
from tests.releases.test_commands import run
from tests.releases.workshop import git
from tests.sdk.scripted_model import ScriptedModel

AGENT = """
import json, os
from urllib.request import urlopen

def handle(message):
    messages = [{"role": "system", "content": %s}, {"role": "user", "content": message}]
    body = json.dumps({"model": "gpt-4o", "messages": messages}).encode()
    return json.load(urlopen(os.environ["MODEL_URL"] + "/chat/completions", body))["choices"][0]["message"]["content"]
"""
TOML = '[agents.desk]\nentry = "agent:handle"\nmodel_hosts = ["$MODEL_URL"]'
QUESTIONS = [f"Question {letter}" for letter in "ABCDE"]


@pytest.fixture
def calls(transactional_db, desk, settings, tmp_path, monkeypatch):
    """`calls(prompt, *options)` gates the agent with that prompt, and gives its output and its model calls."""

    def gate(prompt, *options, expect=0):
        (folder / "agent.py").write_text(AGENT % prompt)
        model.requests.clear()
        return run("gate", "--agent", "desk", *options, expect=expect), len(model.requests)

    (folder := tmp_path / "agent").mkdir()
    settings.REPLAY_FILE = folder / "resolveai.toml"
    settings.REPLAY_FILE.write_text(TOML)
    (folder / "agent.py").write_text(AGENT % "'Help.'")
    agent, expect = register_agent("desk"), {"reply_facts": ["Yes"]}
    items = [parse({"title": each, "input": {"message": each}, "expect": expect}, WrittenItem) for each in QUESTIONS]
    approve_candidates(propose_written(agent, items, by=desk.qa), by=desk.qa)
    run("dataset", "publish", "--agent", "desk")
    pin_baseline(resolve_revision(agent, by=desk.operator), by=desk.operator, reason="It runs.")
    set_policy(agent, GatePolicy(trials=1, drop_to_catch=0.5), by=desk.operator, reason="A quick test.")
    with ScriptedModel() as model:
        monkeypatch.setenv("MODEL_URL", model.url)
        model.script |= {question: ["Yes"] for question in QUESTIONS}
        yield gate
        model.shutdown()


def test_only_the_requests_that_a_change_alters_reach_the_model(calls):
    assert calls("'Help!'")[1] == 10
    report, made = calls("'Help' + '.'")
    assert (made, "0 model calls. Reused 5 earlier trials and 5 model answers." in report) == (0, True)
    assert calls("'Help, please.' if message.endswith('A') else 'Help.'")[1] == 1
    assert calls("'Help' + '.'", "--fresh")[1] == 5


def test_an_estimate_runs_nothing_and_a_cap_ends_the_gate_without_a_verdict(calls):
    estimate, made = calls("'Help!'", "--estimate", "--json")
    assert (json.loads(estimate)["first_round"]["trials"], made, ReleaseCandidate.objects.count()) == (10, 0, 0)
    report, made = calls("'Help!'", "--max-cost", "0.0002", expect=2)
    assert ("under a cap of $0.000200" in report, 0 < made < 4) == (True, True)
    assert calls("'Help!'")[1] == 10 - made


def test_a_ci_job_reuses_answers_estimates_and_keeps_to_a_cap_at_its_own_prices(
    calls, desk, live_server, member, settings, monkeypatch
):
    policy = GatePolicy(trials=1, drop_to_catch=0.5, trusted_runners=("ci",))
    set_policy(register_agent("desk"), policy, by=desk.operator, reason="Our CI.")
    monkeypatch.setenv("RESOLVEAI_TOKEN", create_token(member("runner", "ci"), by=desk.operator, agent="desk"))
    settings.REPLAY_FILE.write_text(f"{TOML}\nprices.gpt-4o = {{ input = 1e6, output = 1e6 }}")
    for command in (["init", "-q"], ["add", "."], ["commit", "-qm", "Help"]):
        git(settings.REPLAY_FILE.parent, *command)
    pin_baseline(
        resolve_revision(register_agent("desk"), by=desk.operator, name="HEAD"), by=desk.operator, reason="Live."
    )
    job = "--server", live_server.url

    estimate, made = calls("'Help!'", *job, "--estimate", "--json")
    assert (json.loads(estimate)["first_round"]["trials"], made, ReleaseCandidate.objects.count()) == (10, 0, 0)
    report, capped = calls("'Help!'", *job, "--max-cost", "40", expect=2)
    assert ("under a cap of $40.00" in report, 0 < capped < 4) == (True, True)
    assert calls("'Help!'", *job)[1] == 10 - capped
    monkeypatch.setattr("resolveai.cli.local.notes.print", (noted := []).append)
    report, made = calls("'Help' + '.'", *job)
    assert (made, "5 model answers" in report) == (0, True)
    assert f"{live_server.url}{url_of(ReleaseCandidate.objects.latest('pk'))}" in noted[-1]
    assert set(Trial.objects.values_list("batch__venue", flat=True)) == {"remote"}


def test_a_trial_that_goes_on_to_another_call_after_the_same_answers_is_no_tie(calls, settings):
    then = "import resolveai_sdk\nasked = handle\ndef handle(message): return [asked(message), %s][0]"
    pure = "resolveai_sdk.tool(effect='pure', name='note')(lambda: 1)()"
    for added, tied in (("0", True), (pure, False)):
        (settings.REPLAY_FILE.parent / "agent.py").write_text(AGENT % "'Help.'" + then % added)
        run("gate", "--agent", "desk")
        facts = gather(ReleaseCandidate.objects.latest("pk").comparison)
        assert {item.ties for item in facts.items} == {tied}


def test_one_command_says_whether_other_models_are_safe_and_what_they_save(calls):
    command = "experiment", "--agent", "desk", "--model", "gpt-4o-mini", "--model", "o1-pro"
    mini, pro = json.loads(run(*command, "--json"))["models"]
    assert (mini["result"], round(mini["saving"], 2), round(pro["saving"])) == ("safe", 0.94, -59)
    assert (Trial.objects.count(), ReleaseCandidate.objects.count()) == (15, 0)
    assert "94%" in run(*command)
