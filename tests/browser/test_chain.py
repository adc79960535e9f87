"""The whole chain, as the three people who walk it."""

import json
import re

from resolveai.cli.demo import EXAMPLE
from tests.browser.console import QUEUE, installed, serve
from tests.chain.test_real_failures import AGENT, SETTINGS


def remediate(engineer, case, revision, state):
    engineer.page.goto(case)
    engineer.act("Propose a remediation", {"Revision": revision, "What it changes": "The playbook."})
    engineer.act("Verify")
    engineer.shows(state, ".heading")


def gate_and_check(manager, deployment, folder):
    manager.open("")
    manager.follow("Verified fixes to gate")
    manager.follow(re.compile(r" for #\d"))
    manager.act("Gate this fix", submit="Gate a revision")
    manager.shows("Ready for approval", ".heading")
    assert manager.main.get_by_text("Waiting for an outside system").count() == 2
    manager.is_accessible()
    for name in ("Signed package", "Public key"):
        with manager.page.expect_download() as download:
            manager.main.get_by_role("link", name=name).click()
        download.value.save_as(folder / name)
    deployment.run("verify", folder / "Signed package", "--key", folder / "Public key")


def test_the_example_agents_failure_ends_in_a_release_that_is_ready(sign_in, tmp_path):
    with installed(tmp_path) as deployment:
        token = deployment.call("tests.browser.console:set_up", str(EXAMPLE / "scenarios"))
        server = serve(deployment, RESOLVEAI_TOML=str(EXAMPLE / "resolveai.toml"))
        agent = {"RESOLVEAI_URL": server.url, "RESOLVEAI_TOKEN": token, "RESOLVEAI_REVISION": "duplicate-ticket"}
        deployment.python("-B", "-m", "fixtures.support.helpdesk.traffic", SUPPORT_PLAYBOOK="always_open", **agent)

        qa = sign_in(server, "qa_owner")
        qa.is_accessible()
        qa.follow("Failures to review")
        qa.is_accessible()
        qa.press("d", leaves=True)  # dismissing takes two keys and a reason
        qa.page.keyboard.type("The bank is late, and the agent said so.")
        qa.press("Enter", leaves=True)
        qa.shows("Dismissed", ".heading")
        qa.follow("Edit the scenario")
        qa.is_accessible()
        qa.page.get_by_label("Outcome code").fill("")
        qa.submit("Write a new version")
        qa.shows("v1 → v2")

        qa.open(QUEUE)
        qa.press("c", leaves=True)  # confirming takes two keys
        qa.shows("The contract catches this failure")
        qa.is_accessible()
        qa.press("Enter", leaves=True)
        qa.shows("Confirmed", ".heading")
        case = qa.page.url
        qa.act("Propose variants and guards")
        qa.page.get_by_label("Tick all").check()
        qa.submit("Approve")
        qa.submit("Approve")
        qa.page.goto(case)
        qa.act("Publish the dataset")
        qa.shows("regressions v1", "h1")

        engineer = sign_in(server, "engineer", color_scheme="dark")
        remediate(engineer, case, "over-eager-fix", "Failed")
        engineer.shows("Where is my refund for A-1005?", "header + .conditions")
        engineer.is_accessible()
        engineer.follow("0/11")
        engineer.shows("create_ticket is required", ".checks >> nth=0")
        engineer.open("datasets/dataset/1/change/")
        engineer.act("Start an experiment", {"Baseline": "duplicate-ticket", "New revision": "right-fix"})
        engineer.shows("Finished", ".heading")
        engineer.follow("create_ticket")
        engineer.shows("create_ticket", ".aligned tbody")
        engineer.is_accessible()
        remediate(engineer, case, "right-fix", "Verified")

        gate_and_check(sign_in(server, "release_manager"), deployment, tmp_path)
        engineer.page.goto(case)
        engineer.shows("Ready for approval", ".chain")
        engineer.is_accessible()


def play_back(runs, folder):
    """Scripts an agent with a failing and a passing trial of one task. Returns the failing one's id."""
    passing = {run["scenario"]: run for run in runs if run["verdict"] == "pass"}
    bad = next(run for run in runs if run["verdict"] == "fail" and run["scenario"] in passing)
    for name, run in {"failing": bad, "passing": passing[bad["scenario"]]}.items():
        steps = [{"layer": "tool", "input": None, "output": None} | step for step in run["steps"]]
        script = {bad["input"]["message"]: [step for step in steps if step["layer"] in {"tool", "decision"}]}
        (folder / f"{name}.json").write_text(json.dumps(script))
    (folder / "agent.py").write_text(AGENT)
    (folder / "resolveai.toml").write_text(SETTINGS)
    return bad["id"]


def test_a_real_gpt_4o_failure_ends_in_a_release_that_is_ready(sign_in, shared, tmp_path):
    with installed(tmp_path) as deployment:
        deployment.run("import", shared("tau-bench/gpt-4o-airline.json.gz"), "--agent", "airline")
        (source := tmp_path / "agent").mkdir()
        failing = play_back([json.loads(line) for line in deployment.run("export", "runs").splitlines()], source)
        deployment.run("agent", "effect", "airline", "read", "get_reservation_details", "get_user_details")
        deployment.call("tests.browser.console:set_up", str(source))
        server = serve(deployment, RESOLVEAI_TOML=str(source / "resolveai.toml"))

        qa = sign_in(server, "qa_owner", color_scheme="dark")
        qa.is_accessible()
        qa.follow(re.compile("Failures to review.*116"))
        qa.press("/")
        qa.page.keyboard.type(failing)
        qa.press("Enter", leaves=True)
        qa.press("j")
        qa.press("Enter", leaves=True)
        case = qa.page.url
        qa.follow(re.compile("^All$"))
        qa.shows("The contract catches this failure")
        qa.is_accessible()
        qa.submit("Confirm")
        qa.act("Publish the dataset")

        manager = sign_in(server, "release_manager")
        for path in ("runs/run/", "runs/agent/1/policy/", "runs/agent/1/change/"):
            manager.open(path)
            manager.is_accessible()
        manager.act("Pin the baseline", {"Revision": "failing", "Reason": "What was recorded."})
        engineer = sign_in(server, "engineer")
        remediate(engineer, case, "passing", "Verified")
        gate_and_check(manager, deployment, tmp_path)
