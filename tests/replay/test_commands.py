import json
import tomllib

import pytest
from click.testing import CliRunner

from datasets.models import Dataset
from datasets.selectors import items_of
from datasets.services.batches import start_regression_batch
from replay.sources.revisions import resolve_revision
from resolveai.cli.first_replay import LocalData
from resolveai.cli.init import init
from resolveai.cli.replay.batches import print_batch
from tests.support import bad_run

AGENT = """
import os
import resolveai_sdk as resolveai

NAME = "support"
URL = os.environ.get("MODEL_URL"), os.getenv("BILLING_URL"), os.getenv("LLM_API_KEY"), os.getenv("STRIPE_KEY")

@resolveai.tool(effect="read")
def list_tickets(order): ...

@resolveai.agent(NAME)
async def handle(message):
    return list_tickets(message[-4:-1])
"""


@pytest.fixture
def folder(tmp_path, monkeypatch, db):
    (tmp_path / "src/shop").mkdir(parents=True)
    (tmp_path / "src/shop/agent.py").write_text(AGENT)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("resolveai.cli.init._local_data", lambda: None)
    return tmp_path


def test_init_finds_the_agent_and_its_model_and_no_tools_credentials(folder):
    (folder / "resolveai.toml").write_text("# Ours\n")
    assert CliRunner().invoke(init).exit_code == 0
    text = (folder / "resolveai.toml").read_text()
    expected = {"source": ".", "entry": "shop.agent:handle", "model_hosts": ["$MODEL_URL"], "env": ["LLM_API_KEY"]}
    assert (tomllib.loads(text), text[:6]) == ({"agents": {"support": expected}}, "# Ours")
    assert CliRunner().invoke(init).exception.code == "already_configured"


def test_init_says_what_to_do_when_nothing_is_decorated(folder):
    assert "--entry" in str(CliRunner().invoke(init, ["--agent", "other"]).exception)
    CliRunner().invoke(init, ["--agent", "help desk", "--entry", "main:run"])
    assert tomllib.loads((folder / "resolveai.toml").read_text())["agents"]["help desk"]["entry"] == "main:run"


def test_recorded_runs_replay_after_init_with_no_scenario(folder, cli):
    unrecorded = bad_run("newer", "B-2", started_at="2027-01-02T00:00:00Z") | {"steps": []}
    lacking = bad_run("lacking", started_at="2027-01-01T12:00:00Z", not_captured=["A tool was not seen."])
    (folder / "runs.json").write_text(json.dumps([bad_run(started_at="2027-01-01T00:00:00Z"), unrecorded, lacking]))
    cli("import", "runs.json")
    CliRunner().invoke(init)
    printed = cli("replay", "--agent", "support", "--last", 5, "--trials", 2, "--json")
    assert "lacking. A tool was not seen." in " ".join(printed.stderr.split())
    assert f"/admin/replay/batch/{json.loads(printed.stdout)['batch']}/change/" in printed.stderr
    trials = json.loads(printed.stdout)["trials"]
    assert [(trial["verdict"], len(trial["misses"])) for trial in trials] == [
        *[("inconclusive", 1)] * 2,
        *[("unknown", 0)] * 2,
    ]
    (folder / "src/shop/agent.py").write_text("import missing")
    failed = cli("replay", "--agent", "support", "--run", "bad", "--json", expect=2)
    assert "No module named 'missing'" in failed.stderr
    assert len(json.loads(failed.stdout)["trials"]) == 1


def test_a_dataset_trial_that_did_not_pass_is_listed_under_its_items_key(example, capsys):
    version = Dataset.objects.get().active
    revision = resolve_revision(version.agent, by=None, name="duplicate-ticket")
    print_batch(start_regression_batch(version, revision, by=version.published_by).batch)
    assert items_of(version)[0].key in capsys.readouterr().out


@pytest.mark.parametrize(("reply", "told"), [(None, True), ("Done.", False)])
def test_init_says_if_the_recorded_runs_have_no_reply(folder, desk, monkeypatch, reply, told):
    data = LocalData()  # First, since PostgreSQL builds no index in a transaction that has stored a run.
    desk.record(bad_run() | {"outcome": {"reply": reply}})
    monkeypatch.delenv("DATABASE_URL", raising=False)  # `init` takes it for the agent's own.
    monkeypatch.setattr("resolveai.cli.init._local_data", lambda: data)
    printed = " ".join(CliRunner().invoke(init, ["--no-try"], catch_exceptions=False).output.split())
    assert ("resolveai.outcome(reply=...)" in printed) == told


def test_init_leaves_the_agents_own_database_alone(folder, cli):
    cli("init", cwd=folder, env={"DATABASE_URL": "sqlite:///app.db"})
    assert (folder / "resolveai.toml").exists()
    assert not (folder / "app.db").exists()
