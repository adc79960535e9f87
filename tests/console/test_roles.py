"""Every role against every action, through the console."""

import pytest
from django.apps import apps
from django.contrib import admin
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import transaction

from kernel.console.actions import ACTIONS
from kernel.console.responses import list_url, url_of
from kernel.ledger import head
from kernel.models import LedgerEntry
from kernel.roles import Role
from tests.console.pages import Page

QA, ENGINEER, MANAGER, VIEWER = "qa_owner", "engineer", "release_manager", "viewer"
WORKERS = {QA, ENGINEER, MANAGER}
WHY = {"reason": "Because."}
NOTHING_TO_DO = "The form comes back, since the row offers nothing to choose."
FIX = {"revision": "right-fix"}
CASES = b'{"title": "Asked again", "input": {"message": "A-1003?"}, "like": "asked-twice"}'

# The row of the world, or the model for a button on a list; the action; who may, besides an administrator;
# what is typed; and the event that it leaves in the ledger.
TABLE = [
    ("open", "review", {QA}, {"verdict": "regression_candidate"}, "investigation.confirmed"),
    ("open", "review", {QA}, {"verdict": "false_positive", **WHY}, "investigation.dismissed"),
    ("open", "preview", {QA}, {}, None),
    ("open", "assign", {QA}, {}, "investigation.assigned"),
    ("open", "severity", {QA}, {"severity": 4}, "investigation.severity_set"),
    ("open", "facts", {QA}, WHY, "investigation.facts_requested"),
    ("open", "diagnose", {QA, ENGINEER}, {}, "diagnosis.requested"),
    ("confirmed", "correct", {QA}, {"verdict": "false_positive", **WHY}, "investigation.corrected"),
    ("confirmed", "variants", {QA}, {}, None),
    ("confirmed", "remediate", {ENGINEER}, {"summary": "Look first.", **FIX}, "remediation.proposed"),
    ("dismissed", "reopen", {QA}, WHY, "investigation.reopened"),
    ("draft", "approve", {QA}, {}, "regression.candidate.approved"),
    ("draft", "withdraw", {QA}, WHY, "regression.candidate.withdrawn"),
    ("run", "flag", {QA}, WHY, "investigation.opened"),
    ("run", "label", {QA}, {"verdict": "pass"}, "run.labelled"),
    ("run", "check", {QA}, {}, None),
    ("run", "replay", WORKERS, FIX, "replay.batch.started"),
    ("run", "propose", {QA}, {}, "regression.candidate.proposed"),
    ("run", "erase", {QA}, WHY, "run.erased"),
    ("runs.Run", "erase-customer", {QA}, {"customer": "c-1", **WHY}, "run.erased"),
    ("scenario", "edit", {QA}, {"goal": "Another goal"}, "scenario.applied"),
    ("runs.Scenario", "add", {QA}, {"agent": "support", "name": "new", "contract-outcome": "x"}, "scenario.applied"),
    ("agent", "rules", {QA}, {"forbidden": "delete_account"}, "agent.rules_set"),
    ("agent", "policy-rules", {QA}, {}, None),
    ("confirmed", "similar", {QA}, {}, None),
    ("agent", "effect", {QA}, {"tool": "search", "effect": "read"}, "agent.tools_set"),
    ("agent", "remap", {QA}, {}, "traces.remapped"),
    ("agent", "baseline", {MANAGER}, FIX | WHY, "gate.baseline_pinned"),
    ("agent", "policy", {MANAGER}, {"trials": 5, **WHY}, "gate.policy_set"),
    ("evaluation.Evaluator", "add", {QA}, {"name": "polite"}, "evaluator.defined"),
    ("evaluator", "edit", {QA}, {"rubric": "Is it kind?"}, "evaluator.defined"),
    ("evaluator", "activate", {QA}, {}, None),
    ("evaluator", "try", {QA}, {}, None),
    ("evaluator", "retire", {QA}, {}, "evaluator.retired"),
    ("dataset", "publish", {QA}, {}, "regression.dataset.published"),
    ("dataset", "tighten", {QA}, {}, None),
    ("dataset", "schedule", {QA}, {"hours": 24}, "regression.dataset.scheduled"),
    ("dataset", "run", WORKERS, FIX, "replay.batch.started"),
    ("dataset", "experiment", WORKERS, {"baseline": "duplicate-ticket", **FIX}, "replay.batch.started"),
    ("datasets.Dataset", "sample", {QA}, {}, "regression.candidate.proposed"),
    ("datasets.Dataset", "upload", {QA}, {"file": CASES}, "regression.candidate.proposed"),
    (
        "datasets.Dataset",
        "write",
        {QA},
        {"title": "Again", "input": "message = A-1003?", "like": "asked-twice"},
        "regression.candidate.proposed",
    ),
    ("item", "contract", {QA}, {"contract-reply_facts": "A-1003", **WHY}, "regression.candidate.approved"),
    ("item", "revise", {QA}, {"critical": "yes", **WHY}, "regression.candidate.approved"),
    ("item", "quarantine", {QA}, {"until": "2999-01-01T00:00", **WHY}, "regression.candidate.approved"),
    ("item", "retire", {QA}, WHY, "regression.candidate.withdrawn"),
    ("held_out", "reveal", {QA}, WHY, "regression.dataset.published"),
    ("missed", "fill", {QA}, {"result": "shipped", **WHY}, "regression.candidate.approved"),
    ("running", "cancel", WORKERS, {}, "replay.batch.cancelled"),
    ("cancelled", "resume", WORKERS, {}, "replay.batch.resumed"),
    ("remediation", "verify", {ENGINEER}, {}, "remediation.verifying"),
    ("releases.ReleaseCandidate", "gate", {ENGINEER, MANAGER}, FIX, "release.evaluating"),
    ("releases.ReleaseCandidate", "rotate-key", set(), {}, "signing_key.added"),
    ("release", "evaluate", {ENGINEER, MANAGER}, {}, "release.evaluating"),
    ("release", "update", {ENGINEER, MANAGER}, {}, "release.evaluating"),
    ("release", "accept", {QA}, WHY, NOTHING_TO_DO),
    ("release", "reject", {MANAGER}, WHY, "release.rejected"),
    ("webhooks.Webhook", "add", {MANAGER}, lambda world: {"url": world.address}, "webhook.added"),
    ("webhooks.Webhook", "alert", {MANAGER}, lambda world: {"to": world.address}, "webhook.added"),
    ("webhook", "remove", {MANAGER}, {}, "webhook.removed"),
    ("delivery", "resend", {MANAGER}, {}, "webhook.resent"),
    ("kernel.LedgerEntry", "verify", {VIEWER, *WORKERS}, {}, None),
    ("kernel.User", "add", set(), {"name": "sam", "roles": "viewer", "password": "correct horse"}, "user.added"),
    ("person", "password", set(), {"password": "correct horse"}, "user.password_changed"),
    ("person", "access", set(), {"roles": "engineer"}, "user.roles_changed"),
    ("former", "reactivate", set(), {}, "user.reactivated"),
    ("robot", "deactivate", set(), {}, "user.deactivated"),
    ("kernel.Token", "create", set(), lambda world: {"holder": world.robot.pk}, "token.created"),
    ("token", "revoke", set(), {}, "token.revoked"),
]


def address(world, target, slug):
    if "." in target:
        return f"{list_url(apps.get_model(target))}do/{slug}/"
    return url_of(getattr(world, target), slug)


def attempt(visitor, world, target, slug, typed):
    """The status of posting the action, and what it recorded. Nothing of it is kept."""
    url, before = address(world, target, slug), head().sequence
    typed = typed(world) if callable(typed) else typed
    typed = {k: SimpleUploadedFile("cases.jsonl", v) if isinstance(v, bytes) else v for k, v in typed.items()}
    with transaction.atomic():
        form = visitor.client.get(url)
        shown = Page(form).fields if form.status_code == 200 else {}
        status = visitor.client.post(url, shown | typed).status_code
        events = list(LedgerEntry.objects.filter(sequence__gt=before).values_list("actor", "event"))
        transaction.set_rollback(True)
    return status, events


@pytest.mark.parametrize("role", [VIEWER, QA, ENGINEER, MANAGER, "admin"])
def test_a_role_can_do_its_own_actions_and_no_other(role, visit, world):
    visitor, wrong = visit(role), []
    for target, slug, allowed, typed, event in TABLE:
        status, events = attempt(visitor, world, target, slug, typed)
        if role in {*allowed, "admin"} and event == NOTHING_TO_DO:
            right = (status, events) == (400, [])
        elif role in {*allowed, "admin"}:
            right = status in {200, 302} and (event is None or (visitor.user.username, event) in events)
        else:
            right = (status, events) == (403, [])
        wrong += [] if right else [(target, slug, status, events)]
    assert not wrong


@pytest.mark.parametrize("role", [Role.AGENT, Role.INTEGRATION])
def test_a_machines_account_is_sent_to_sign_in_whatever_it_posts(role, visit, world):
    visitor, before = visit(role), head()
    answers = [visitor.client.post(address(world, target, slug), WHY) for target, slug, *_ in TABLE]
    assert {answer.url.partition("?")[0] for answer in answers} == {"/admin/login/"}
    assert head() == before


def test_the_table_holds_every_action(world):
    admin.site.get_urls()
    model = {t: apps.get_model(t) if "." in t else type(getattr(world, t)) for t, *_ in TABLE}
    listed = {(model[target], slug) for target, slug, *_ in TABLE}
    assert listed == {(model, slug) for model, actions in ACTIONS.items() for slug in actions}


def test_djangos_own_adding_changing_and_deleting_are_not_there(visit, world):
    client, before = visit("admin").client, head()
    rows = [row for row in vars(world).values() if admin.site.is_registered(type(row))]
    for row in rows:
        assert client.post(url_of(row), {"state": "resolved"}).status_code == 405
        assert client.post(url_of(row, "delete"), {"post": "yes"}).status_code == 404
        assert client.post(f"{list_url(type(row))}add/").status_code == 404
        assert client.post(list_url(type(row)), {"action": "delete_selected"}).status_code == 405
    assert len(rows) > 15
    assert client.get("/admin/auth/group/").status_code == client.get("/admin/autocomplete/").status_code == 404
    assert head() == before
