"""A CI job's gate, against a live server."""

import json
import os
import re
import shutil
import subprocess
import sys
from collections import Counter
from pathlib import Path

import httpx
import pytest
import yaml
from msgspec.structs import replace
from rest_framework.test import APIClient

from kernel.accounts import create_token
from kernel.errors import Problem
from releases.bindings import staleness
from releases.ci import RemoteGate, Server
from releases.gate.policy import GatePolicy
from releases.requests import Checkout, Checkouts, GateRequest
from releases.services.standards import set_policy
from replay.models import Trial
from replay.runner.transcript import Transcript
from replay.sources.loader import fingerprint, load
from replay.sources.revisions import settings_of
from tests.releases.workshop import blocking, git


@pytest.fixture
def job(shop, live_server, member, operator, settings, tmp_path):
    """`job()` starts a gate on a copy of the agent's folder as it is then."""
    server = Server(live_server.url, create_token(member("runner", "ci"), by=operator, agent="support"))

    def start(*, server_has_source=False, **request):
        checkout = shutil.copytree(shop.folder, tmp_path / "checkout", dirs_exist_ok=True)
        settings.REPLAY_FILE = shop.folder / ("resolveai.toml" if server_has_source else "absent.toml")
        gate = RemoteGate(server, GateRequest("support", **request), checkout / "resolveai.toml")
        assert gate.release
        return gate

    return start


def trust(shop):
    set_policy(shop.agent, GatePolicy(trusted_runners=("ci",)), by=shop.desk.operator, reason="Our CI.")


def test_the_job_runs_the_trials_and_they_make_a_release_ready_only_once_it_is_trusted(shop, job):
    shop.edit("right")
    release, package = job().run()
    trials = [trial for item in package.record.facts.items for trial in item.baseline + item.candidate]
    assert (blocking(release), release.verdict.fixes[0].status) == ({"runners": "inconclusive"}, "fixed")
    assert (release.baseline.name, {trial.remote_user for trial in trials}) == ("v1 (from ci)", {"ci"})
    trust(shop)
    assert job().run()[0].state == "ready_for_approval"


def test_a_job_with_another_redaction_key_names_that_where_it_may_be_why_a_call_missed(shop, job, monkeypatch):
    monkeypatch.setattr("releases.ci.settings_mark", lambda: "of another key")
    shop.add_guard(order="4111111111111111")
    shop.edit("missing")
    job(routine=True).run()
    reasons = {miss.nearest[0].arguments["order"]: miss.reason for each in Trial.objects.all() for miss in each.misses}
    named = {order[:6]: "RESOLVEAI_REDACTION_KEY" in reason for order, reason in reasons.items()}
    assert named == {"A-1001": False, "400000": True}


def test_a_runner_can_claim_a_fix_and_read_its_own_verdict_and_no_other(shop, job, api, member):
    shop.edit("crashing")
    release, _ = job(fixes=(shop.case.pk,)).run()
    assert (blocking(release)["fix"], "ZeroDivisionError" in release.trial_errors[0]) == ("fail", True)
    own, other = APIClient(), api("runner")
    own.force_authenticate(member("runner", "ci"))
    at = f"/api/v1/releases/{release.id}/"
    assert [client.get(path).status_code for client in (own, other) for path in (at, f"{at}evidence/")] == [
        200,
        200,
        403,
        403,
    ]
    assert own.post(f"{at}update/").status_code == 403


def test_a_gate_on_the_operators_machines_reuses_nothing_from_an_untrusted_job(shop, job):
    job(server_has_source=True).run()
    assert shop.gate().comparison.reused.count() == 0


def test_held_out_items_never_reach_the_job(shop, job):
    shop.add_variants()
    shop.edit("right")
    trust(shop)
    release, package = job().run()
    assert (release.state, package, "only on the server's workers" in release.reasons[0]) == ("failed", None, True)

    for command in (["init", "-q"], ["add", "."], ["commit", "-qm", "Fix"]):
        git(shop.folder / "now", *command)
    release, _ = job(server_has_source=True).run()
    assert release.state == "ready_for_approval", release.reasons
    assert release.verdict.generalization == "held_out"
    assert set(Trial.objects.values_list("hidden", "batch__venue")) == {(False, "remote"), (True, "command")}


def test_only_the_job_that_started_a_gate_gets_its_trials_and_never_their_contracts(shop, job, api):
    gate = job()
    answer = api("engineer").post(
        f"/api/v1/releases/{shop.agent.releases.get().pk}/lease/", {"runner": "x", "limit": 1}
    )
    assert answer.json()["code"] == "not_your_gate"
    assert [hasattr(assignment.script, "contract") for assignment in gate.lease(2)] == [False, False]


def test_a_bad_token_is_told_in_the_servers_words(shop, live_server):
    with pytest.raises(Problem, match="unknown, expired or revoked"):
        RemoteGate(Server(live_server.url, "rai_wrong"), GateRequest("support"), shop.folder / "resolveai.toml")


def test_the_gate_step_of_each_documented_pipeline_works(shop, live_server, member, operator, tmp_path):
    trust(shop)
    shop.edit("right")
    manual = (Path(__file__).parents[2] / "docs" / "ci.md").read_text()
    github, gitlab = map(yaml.safe_load, re.findall(r"```yaml\n(.*?)```", manual, re.DOTALL))
    (scratch := tmp_path / "scratch").mkdir()
    environment = {
        "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}",
        "RESOLVEAI_HOME": str(tmp_path / "job"),
        "TMPDIR": str(scratch),
        "DATABASE_URL": "mysql://the-projects-own/tests",
        "RESOLVEAI_SERVER": live_server.url,
        "RESOLVEAI_TOKEN": create_token(member("runner", "ci"), by=operator, agent="support"),
        "GITHUB_STEP_SUMMARY": str(tmp_path / "summary.md"),
        "CI_COMMIT_REF_NAME": "fix-tickets",
    }
    for step in (github["jobs"]["gate"]["steps"][-2]["run"], gitlab["gate"]["script"][-1]):
        subprocess.run(step, shell=True, cwd=shop.folder, env=environment, check=True)
    assert "Ready for approval" in (tmp_path / "summary.md").read_text()
    assert (shop.folder / gitlab["gate"]["artifacts"]["reports"]["junit"]).exists()
    assert set(shop.agent.releases.values_list("branch", flat=True)) == {"fix-tickets"}
    assert not (tmp_path / "job").exists()
    assert list(scratch.iterdir()) == []


def test_an_untrusted_job_cannot_attach_a_commit_to_source_that_the_server_gates_later(shop):
    shop.edit("right")
    settings = settings_of(shop.agent)
    source = replace(load(settings).source, commit="c" * 40)
    shop.gate(checkouts=Checkouts(Checkout(fingerprint(settings, source), source)))
    assert shop.gate(routine=True).evidence.package.record.revision.commit is None


@pytest.mark.parametrize("source", [{"tree": "\0"}, {"commit": "\ud800"}, {"commit": "main"}, {"ref": "\0"}])
def test_a_checkout_with_a_malformed_digest_or_name_is_refused(shop, api, source):
    candidate = {"fingerprint": "f" * 64, "source": {"tree": "e" * 64} | source}
    body = json.dumps({"agent": "support", "checkouts": {"candidate": candidate}})
    assert api("engineer").post("/api/v1/releases/", body, content_type="application/json").status_code == 400


def test_trials_whose_lease_never_reached_the_job_are_handed_out_again(shop, job, monkeypatch):
    gate, send, lost = job(), httpx.Client.request, []

    def lose_the_first_answer(*arguments, **options):
        response = send(*arguments, **options)
        if not lost:
            lost.extend(response.json()["assignments"])
            raise httpx.ReadError("reset")
        return response

    monkeypatch.setattr(httpx.Client, "request", lose_the_first_answer)
    gate.lease(2)
    gate.lease(0)
    assert Counter(Trial.objects.values_list("state", flat=True)) == {"replaced": 2, "pending": 2, "leased": 1}


def test_transcripts_that_together_pass_the_servers_limit_still_go_in(shop, job, settings):
    gate, settings.DATA_UPLOAD_MAX_MEMORY_SIZE = job(), 2**20
    gate.submit([Transcript(each.token, "not_started", error="x" * 2**19) for each in gate.lease(3)])
    assert Trial.objects.filter(state="lost").count() == 3


def test_an_untrusted_jobs_block_does_not_reopen_a_resolved_case(shop, ready, job):
    release, _ = job(fresh=True, branch="pr").run()
    assert (blocking(release), shop.case_state, staleness(ready)) == ({"runners": "inconclusive"}, "resolved", [])


def test_the_job_says_which_tools_changed_since_the_server_never_sees_its_source(shop, job):
    trust(shop)
    shop.edit("right")
    source = shop.folder / "now" / "agent.py"
    source.write_text(source.read_text().replace("def create_ticket(order): ...", "def create_ticket(order): 1 / 0"))
    blocked, _ = job().run()
    assert (blocked.state, "agent.py: create_ticket" in blocked.reasons[0]) == ("blocked", True)
    assert job(tested="By hand, on staging.").run()[0].state == "ready_for_approval"
