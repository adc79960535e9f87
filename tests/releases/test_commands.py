"""The commands and the pytest plugin, as a newcomer uses them: a plain folder, edited in place."""

import json
import os
import shlex
import subprocess
import sys

from click.testing import CliRunner

from resolveai.cli import main
from tests.releases.workshop import AGENT, OPENS
from tests.support import TRUTH, bad_run


def run(*arguments, expect=0):
    result = CliRunner().invoke(main, [str(each) for each in arguments], catch_exceptions=False)
    assert result.exit_code == expect, result.output
    return result.stdout


def test_a_newcomers_gate_and_dataset_tests_fail_until_the_agent_is_fixed(cli, tmp_path):
    def dataset_tests():
        command = shlex.join([sys.executable, "-m", "resolveai"])
        inherited = {name: value for name, value in os.environ.items() if name not in ("DATABASE_URL", "REDIS_URL")}
        environment = inherited | {"RESOLVEAI_HOME": str(tmp_path / "home"), "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}
        options = ["-p", "resolveai_sdk.pytest_plugin", "--resolveai-agent=support", f"--resolveai-command={command}"]
        line = [sys.executable, "-m", "pytest", *options]
        return subprocess.run(line, cwd=folder, env=environment, capture_output=True, text=True).stdout

    folder = tmp_path / "agent"
    folder.mkdir()
    (folder / "resolveai.toml").write_text('[agents.support]\nentry = "agent:handle"')
    (folder / "agent.py").write_text(AGENT.format(opens=OPENS["buggy"], note=""))
    (tmp_path / "truth.yaml").write_text(json.dumps(TRUTH))
    (tmp_path / "run.json").write_text(json.dumps(bad_run()))
    cli("scenario", "apply", "truth.yaml")
    cli("import", "run.json")
    cli("investigation", "confirm", 1)
    cli("dataset", "publish", "--agent", "support")

    assert "Blocked: release 1" in cli("gate", "--agent", "support", cwd=folder, expect=1).stdout
    assert "FAILED resolveai::case-1" in dataset_tests()
    (folder / "agent.py").write_text(AGENT.format(opens=OPENS["right"], note=""))
    shown = json.loads(cli("gate", "--agent", "support", "--json", cwd=folder).stdout)
    assert (shown["state"], shown["reasons"], shown["affected_cases"]) == ("ready_for_approval", [], [])
    assert [fix["status"] for fix in shown["verdict"]["fixes"]] == ["not_reproduced"]
    assert "1 passed" in dataset_tests()


def test_the_gate_writes_each_report_and_its_evidence_verifies(shop, tmp_path):
    shop.edit("right")
    files = {name: tmp_path / "out" / name for name in ("evidence", "html", "junit", "markdown")}
    run("gate", "--agent", "support", *(f"--{name}={path}" for name, path in files.items()))
    (tmp_path / "key.pem").write_text(run("release", "key"))
    again = tmp_path / "again.html"
    assert "holds" in run("verify", files["evidence"], "--key", tmp_path / "key.pem", "--ready", "--html", again)
    assert again.read_text() == files["html"].read_text()
    assert all("Duplicate ticket" in files[name].read_text() for name in ("html", "junit", "markdown"))


def test_a_gate_that_cannot_start_exits_with_2_and_leaves_nothing(shop):
    for options in (["--agent", "nobody"], ["--agent=support", "--revision=gone"], ["--agent=support", "--fixes=99"]):
        assert list(json.loads(run("gate", "--json", *options, expect=2))) == ["error"]
    assert not shop.agent.releases.exists()


def test_the_gate_shows_why_trials_were_lost_or_could_not_be_judged(shop):
    shop.edit("missing")
    assert "another order" in run("gate", "--agent", "support", expect=1)
    (shop.folder / "now" / "agent.py").write_text("import nothing_of_the_kind")
    assert "nothing_of_the_kind" in run("gate", "--agent", "support", expect=1)


def test_the_release_commands_take_a_fix_to_production(shop, tmp_path):
    shop.edit("right")
    policy = tmp_path / "policy.yaml"
    policy.write_text(run("release", "policy", "--agent=support").replace("expiry_days: 14", "expiry_days: 2"))
    assert "# version 1" in run("release", "policy", policy, "--agent=support", "--reason=Shorter.")
    assert "v1" in run("release", "baseline", "--agent=support", "--revision=v1")
    remediation = json.loads(run("release", "propose", shop.case.pk, "--summary=Look first.", "--json"))
    assert "`verified`" in run("release", "verify", remediation["id"])
    first = json.loads(run("gate", "--agent=support", "--json"))
    release = json.loads(run("release", "update", first["id"], "--json"))
    run("release", "write-back", first["id"], "approval", "--digest", first["evidence_digest"], expect=2)
    run("release", "write-back", release["id"], "deployment", "--digest", release["evidence_digest"])
    assert "No approval was written back" in run("release", "show", release["id"])
    listed = json.loads(run("release", "list", "--json"))["releases"]
    assert [each["state"] for each in listed] == ["ready_for_approval", "superseded"]
