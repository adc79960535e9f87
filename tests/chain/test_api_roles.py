"""Every role against every operation of the API."""

import json
import re

import pytest
from django.db import transaction
from drf_spectacular.generators import SchemaGenerator
from rest_framework.test import APIClient

from datasets.services.batches import start_experiment
from evaluation.services.evaluators import JudgeSettings, define_judge
from kernel import ledger
from kernel.roles import Role
from releases.services.releases import create_release, evaluate_release
from releases.services.remediations import propose_remediation
from replay.sources.revisions import resolve_revision
from tests.support import TRUTH, good_run

QA, ENGINEER, MANAGER = {"qa_owner"}, {"engineer"}, {"release_manager"}
AGENT, INTEGRATION = {"agent"}, {"integration"}
REPLAYERS = QA | ENGINEER | MANAGER
ONLY_ITS_RUNNER = set()
PEOPLE = REPLAYERS | {"viewer"}

JSON = "application/json"
WHY = {"reason": "Because."}
SUPPORT = {"agent": "support"}
CHOSEN = WHY | {"ids": ["{item}"]}
MISS = {"kind": "recording", "reason": "", "tool": "get_order"}

WRITES = {
    "/v1/traces": (AGENT, {}),
    "/v1/logs": (AGENT, {}),
    "runs/": (AGENT, good_run("new")),
    "feedback/": (QA | INTEGRATION, {"run": "refund-paid", "name": "thumb", "value": True}),
    "losses/": (AGENT, SUPPORT | {"id": "spool", "runs": 3}),
    "erasures/": (QA, WHY | {"runs": ["refund-paid"]}),
    "scenarios/": (QA, TRUTH),
    "agents/": (QA, {"name": "support", "effects": {"get_order": "read"}}),
    "rules/try/": (PEOPLE, SUPPORT | {"policy": []}),
    "evaluators/": (QA, SUPPORT | {"name": "tone", "rubric": "Kind.", "model": "m"}),
    "evaluators/{evaluator}/activate/": (QA, {"version": 1}),
    "evaluators/{evaluator}/retire/": (QA, WHY),
    "labels/": (QA, {"run": "refund-paid", "failed": False}),
    "investigations/": (QA, WHY | {"run": "refund-paid"}),
    "investigations/{open}/review/": (QA, WHY | {"verdict": "false_positive"}),
    "investigations/{open}/request-facts/": (QA, WHY),
    "investigations/{open}/diagnoses/": (QA | ENGINEER, {}),
    "investigations/{confirmed}/correct/": (QA, WHY | {"verdict": "false_positive"}),
    "investigations/{confirmed}/reopen/": (QA, WHY),
    "investigations/{confirmed}/propose/": (QA, {}),
    "candidates/": (QA, SUPPORT | {"cases": [{"title": "New", "input": "Hi", "scenario": "refund-status"}]}),
    "candidates/sample/": (QA, SUPPORT),
    "candidates/approve/": (QA, WHY | {"ids": ["{candidate}"]}),
    "candidates/withdraw/": (QA, WHY | {"ids": ["{candidate}"]}),
    "candidates/preview/": (QA, SUPPORT | {"cases": [{"title": "New", "input": "Hi", "scenario": "refund-status"}]}),
    "investigations/{confirmed}/judges/": (QA, {}),
    "datasets/{dataset}/tighten/": (QA, {}),
    "datasets/{dataset}/publish/": (QA, {}),
    "items/revise/": (QA, CHOSEN | {"change": {"critical": True}}),
    "items/retire/": (QA, CHOSEN),
    "items/{item}/fill/": (QA, WHY | {"miss": MISS}),
    "items/{item}/reveal/": (QA, WHY),
    "dataset-versions/{version}/batches/": (REPLAYERS, {}),
    "dataset-versions/{version}/experiments/": (REPLAYERS, {"baseline": "duplicate-ticket", "revision": "right-fix"}),
    "remediations/": (ENGINEER, {"investigation": "{confirmed}", "summary": "A fix."}),
    "remediations/{remediation}/verify/": (ENGINEER, {}),
    "releases/": (ENGINEER | MANAGER, SUPPORT),
    "releases/{release}/update/": (ENGINEER | MANAGER, {}),
    "releases/{release}/lease/": (ONLY_ITS_RUNNER, {"runner": "ci", "limit": 1}),
    "releases/{release}/transcripts/": (ONLY_ITS_RUNNER, {"transcripts": []}),
    "releases/{release}/accept-replies/": (QA, WHY),
    "releases/{release}/reject/": (MANAGER, WHY),
    "releases/{release}/write-backs/": (INTEGRATION, {"kind": "deployment"}),
    "gate/estimate/": (ENGINEER | MANAGER, SUPPORT),
    "gate/baseline/": (MANAGER, SUPPORT | WHY | {"revision": "current"}),
    "gate/policy/": (MANAGER, SUPPORT | WHY | {"policy": {}}),
}

READ_BY_PEOPLE = """
    datasets/{dataset}/publish/
    agents/ runs/ runs/{run}/ scenarios/ evaluators/ labels/sample/ reports/calibration/ reports/reliability/
    investigations/ investigations/{open}/ investigations/{open}/contract/ investigations/{open}/evidence/
    investigations/{open}/diagnoses/ candidates/ datasets/ datasets/{dataset}/versions/ items/{item}/
    dataset-versions/{version}/items/ dataset-versions/{version}/diff/ experiments/{experiment}/
    experiments/{experiment}/items/{item}/ remediations/ remediations/{remediation}/ gate/policy/
"""
READ_BY_INTEGRATIONS_TOO = "releases/ releases/{release}/ releases/{release}/evidence/ gate/keys/"

TABLE = {
    **{("post", path): rule for path, rule in WRITES.items()},
    **{("get", path): (PEOPLE, SUPPORT) for path in READ_BY_PEOPLE.split()},
    **{("get", path): (PEOPLE | INTEGRATION, SUPPORT) for path in READ_BY_INTEGRATIONS_TOO.split()},
    ("get", "gate/baseline/"): (PEOPLE | {"runner"}, SUPPORT),
}


def address(path):
    return path if path.startswith("/") else f"/api/v1/{path}"


def test_the_table_has_every_operation(db):
    def shape(path):
        return re.sub(r"{\w+}", "{}", path)

    paths = SchemaGenerator().get_schema(public=True)["paths"]
    served = {(method, shape(path)) for path, operations in paths.items() for method in operations}
    assert served - {("get", "/api/v1/schema/")} == {(method, shape(address(path))) for method, path in TABLE}


@pytest.fixture
def ids(example, operator):
    agent, item = example.agent, example.items.get(role="original")
    faulty, fixed = (resolve_revision(agent, by=operator, name=name) for name in ("duplicate-ticket", "right-fix"))
    release = evaluate_release(create_release(fixed, by=operator, discover_fixes=False), by=operator)
    return {
        "run": "refund-paid",
        "open": agent.investigations.get(state="open").pk,
        "confirmed": item.investigation_id,
        "candidate": item.candidate_id,
        "dataset": example.dataset_id,
        "version": example.pk,
        "item": item.pk,
        "experiment": start_experiment(example, faulty, fixed, by=operator, trials=1).pk,
        "remediation": propose_remediation(item.investigation, fixed, by=operator, summary="A fix.").pk,
        "release": release.pk,
        "evaluator": define_judge(JudgeSettings("support", "policy", model="m"), by=operator).evaluator_id,
    }


def test_each_role_may_do_exactly_what_the_table_says(ids, api):
    clients = {role.value: api(role) for role in Role} | {"nobody": APIClient()}
    wrong = []
    for (method, path), (allowed, data) in TABLE.items():
        body = re.sub(r'"{(\w+)}"', lambda name: str(ids[name[1]]), json.dumps(data))
        url, before = address(path.format(**ids)), ledger.head()
        for role, client in clients.items():
            with transaction.atomic():
                response = client.get(url, data) if method == "get" else client.generic("POST", url, body, JSON)
                refused = response.status_code == (401 if role == "nobody" else 403) and ledger.head() == before
                transaction.set_rollback(True)
            # A 409 comes after the permission: the role may, but the state does not allow it.
            if not (response.status_code in {200, 201, 202, 204, 409} if role in allowed else refused):
                wrong.append(f"{role} {method} {path}: {response.status_code} {response.content[:200]}")
    assert not wrong, "\n".join(wrong)
