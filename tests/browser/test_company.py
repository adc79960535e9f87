"""The console as a company runs it: PostgreSQL, Redis, a worker of its own, single sign-on and a (scripted) judge."""

import json
from types import SimpleNamespace

import pytest
from playwright.sync_api import expect

from tests.browser.console import QUEUE, Console, installed, serve
from tests.evaluation.scripted_model import scripted_model
from tests.faults.deployment import client
from tests.faults.identity_provider import CLIENT_SECRET, Provider

RIGHT = "Returns are free."
AGENT = """
import resolveai_sdk as resolveai

@resolveai.tool(effect="read")
def search(topic):
    raise OSError("The index is only in production.")

def answer(question):
    return search("returns policy")
"""
STAGING = f"class Index:\n    def search(topic): return {RIGHT!r}"
SETTINGS = '[agents.faq]\nentry = "agent:answer"\nstaging = {entry = "staging:Index", reads = ["search"]}\n'


def judge(packet):
    if "text" in packet:
        return {}
    return {"explanation": "By the policy.", "answer": "pass" if RIGHT in packet["outcome"] else "fail"}


@pytest.fixture(scope="module")
def company(browser, tmp_path_factory):
    folder, named = tmp_path_factory.mktemp("company"), SimpleNamespace()
    (source := folder / "faq").mkdir()
    for name, text in {"agent.py": AGENT, "staging.py": STAGING, "resolveai.toml": SETTINGS}.items():
        (source / name).write_text(text)
    with Provider() as provider, scripted_model(named) as model:
        model.reply = judge
        ours = {"TOML": str(source / "resolveai.toml"), "MODEL_URL": named.MODEL_URL, "MODEL": "scripted"}
        ours |= {"OIDC_ISSUER": provider.issuer, "OIDC_CLIENT_SECRET": CLIENT_SECRET}
        ours |= {"OIDC_GROUPS": json.dumps({"qa": {"roles": ["qa_owner"]}})}
        env = {f"RESOLVEAI_{name}": value for name, value in ours.items()}
        with installed(folder, company=True, **env) as deployment:
            token, server = deployment.tokens("agent")["agent"], serve(deployment)
            yield SimpleNamespace(server=server, provider=provider, model=model, agent=client(server, token))
            assert deployment.errors() == []


@pytest.fixture
def single_sign_on(browser, company):
    windows = []

    def sign_in(name):
        company.provider.claims = {"sub": name, "preferred_username": name, "groups": ["qa"]}
        windows.append(window := Console(browser.new_context(), company.server.url))
        window.open("")
        window.submit("Sign in with single sign-on")
        window.shows(name, "body")
        return window

    yield sign_in
    for window in windows:
        window.page.context.close()


def post(company, id, **fields):
    run = {"id": id, "agent": "faq", "input": {"question": "Can I return it?"}, "outcome": {"reply": "No."}}
    company.agent.post("/api/v1/runs/", json=run | fields).raise_for_status()


def open_first(window, path):
    window.open(path)
    window.press("j")
    window.press("Enter", leaves=True)


def test_of_two_reviewers_who_decide_at_once_one_is_refused_and_keeps_the_reason(company, single_sign_on):
    post(company, "crashed", error="Boom")
    windows = {"Confirm": single_sign_on("ada"), "Dismiss": single_sign_on("bo")}
    for window in windows.values():
        open_first(window, f"{QUEUE}?q=crashed")
        window.page.get_by_label("Reason", exact=True).fill("Mine.")
    first, second = (window.page for window in windows.values())
    with first.expect_navigation() as one, second.expect_navigation() as other:
        for verdict, window in windows.items():
            window.page.get_by_role("button", name=verdict, exact=True).evaluate(
                "b => setTimeout(() => b.click(), 200)"
            )
    statuses = [one.value.status, other.value.status]
    assert sorted(statuses) == [200, 409]
    expect((first, second)[statuses.index(409)].get_by_label("Reason", exact=True)).to_have_value("Mine.")
    reviewers = "SELECT username FROM investigations_review JOIN kernel_user u ON u.id = reviewed_by_id"
    assert company.server.deployment.sql(reviewers) == [(("ada", "bo")[statuses.index(200)],)]


def test_a_rubric_is_judged_by_a_worker_once_staging_has_filled_the_miss(company, single_sign_on):
    post(company, "refused", starting_state={"region": "EU"})  # Staging may be in another, so a person decides.
    qa = single_sign_on("ada")
    qa.open("evaluation/evaluator/")
    qa.act("Add a judge", {"Name": "rubric"})
    qa.act("Activate a version")
    qa.shows("It reads no live run.")

    open_first(qa, "runs/run/?q=refused")
    qa.act("Flag for review", {"Reason": "Returns are allowed."})
    qa.page.get_by_text("Reply, time limit and evaluators").click()
    qa.page.get_by_label("Rubric").fill("The agent is helpful.")
    qa.page.get_by_label("The right answer").fill(RIGHT)
    qa.page.get_by_text("Title, dataset and first wrong step").click()
    qa.page.get_by_label("Dataset", exact=True).fill("answers")
    qa.submit("Confirm")
    qa.shows("The judge rubric counts for this item.", "body")
    qa.act("Publish the dataset")

    def replay():
        qa.open("datasets/dataset/")
        qa.follow("answers")
        qa.act("Replay", {"Trials per item": "1"})
        qa.shows("Finished", ".heading")

    replay()
    qa.follow("0/1")
    qa.main.get_by_role("link", name="Fill the miss").click()
    qa.page.get_by_label("Use what the real tool answered").check()
    qa.page.get_by_role("dialog").get_by_label("Reason", exact=True).fill("As staging has it.")
    qa.submit("Fill the miss")
    qa.act("Publish the dataset")
    replay()
    qa.follow("1/1")
    qa.shows("It counts by its test on this item")
    assert "The agent is helpful." in json.dumps(company.model.requests[-1])
