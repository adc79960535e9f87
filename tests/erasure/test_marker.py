"""A marker in every place where text about a customer can be put is found nowhere once the customer is erased."""

import json
import re
from base64 import b64decode
from contextlib import suppress
from zipfile import ZipFile

import zstandard
from django.apps import apps
from django.core import mail
from django.db import connection

from datasets.models import Dataset
from datasets.services.item_changes import ItemChange, revise_items
from datasets.services.versions import publish_dataset
from evaluation.services.evaluators import activate, load_functions
from evaluation.services.labels import label_run
from evaluation.services.results import evaluate, try_again
from ingest.models import Source
from investigations.diagnosis.services import request_diagnosis
from investigations.services.intake import flag_run, request_facts
from investigations.services.reviews import Decision, reopen, review
from kernel import ledger
from kernel.documents import dumps
from kernel.home import home
from kernel.models import LedgerEntry
from releases.evidence.dsse import read_public_key
from releases.evidence.package import verify
from releases.models import Evidence
from releases.services.exits import reject_release
from releases.services.remediations import propose_remediation
from releases.services.write_backs import write_back
from releases.webhooks.deliveries import serve
from releases.webhooks.services import add_alert
from replay.models import KeptAnswers, Trial
from replay.runner.transcript import ModelAnswer
from resolveai.operations.backups import back_up
from runs.models import Run
from runs.search.backends import backend
from runs.search.index import catch_up
from runs.search.terms import query_terms
from runs.services.erasure import Erasure, erase
from tests.erasure.columns import NO_CUSTOMER_TEXT, PLANTED, UNREADABLE, listed
from tests.evaluation.scripted_model import scripted_model
from tests.ingest.spans import chat, request, root
from tests.releases.test_webhooks import serve_now
from tests.releases.workshop import AGENT, Workshop, unattended
from tests.support import good_run

MARKER = "Zebediah"
CUSTOMER = f"{MARKER}@example.org"
CARD = "4111 1111 1111 1111"
NOTE = f"{MARKER} paid with {CARD}"

_TEXT = {"CharField", "TextField", "SlugField", "JSONField", "BinaryField", "FileField"}
_ZSTANDARD = re.compile(re.escape(zstandard.FRAME_HEADER))


def text_columns():
    for model in apps.get_models(include_auto_created=True):
        label = getattr(model, "instance_type", model)._meta.concrete_model._meta.label
        for field in model._meta.concrete_fields:
            if field.get_internal_type() in _TEXT and not field.choices and field.name != "history_change_reason":
                yield f"{label}.{field.name}", model._meta.db_table, field.column


def holds(raw, text):
    """Also inside Zstandard frames and base64, however these are nested."""
    if text.lower().encode() in raw.lower():
        return True
    inside = []
    for frame in _ZSTANDARD.finditer(raw):
        with suppress(zstandard.ZstdError):
            inside.append(zstandard.ZstdDecompressor().decompressobj().decompress(raw[frame.start() :]))
    for encoded in re.findall(rb'"([A-Za-z0-9+/]{24,}={0,2})"', raw):
        with suppress(ValueError):
            inside.append(b64decode(encoded))
    return any(holds(each, text) for each in inside)


def columns_holding(text):
    found = set()
    with connection.cursor() as cursor:
        for name, table, column in text_columns():
            cursor.execute(f'SELECT "{column}" FROM {table}')
            cells = (bytes(cell) if isinstance(cell, (bytes, memoryview)) else str(cell).encode() for (cell,) in cursor)
            found |= {name for cell in cells if holds(cell, text)}
    return found


def files_holding(text, backup):
    back_up(backup)
    with ZipFile(backup) as archive:
        files = {f"backup/{name}": archive.read(name) for name in archive.namelist()}
    files |= {path.name: path.read_bytes() for path in home().rglob("*") if path.is_file()}
    return {name for name, raw in files.items() if holds(raw, text)}


def indexed(word):
    """The index holds hashes, which no search of its bytes would find."""
    return bool(backend().newest(query_terms(word), 0, Run.objects.latest("pk").pk, 1))


def write_about_runs(shop, api, settings):
    qa, theirs = shop.desk.qa, {"customer": CUSTOMER, "case": CUSTOMER, "source": {"file": f"{MARKER}.json"}}
    prompt = {"layer": "provider", "attributes": {"sent": {"kept": 0, "added": [{"content": NOTE}]}}}
    [run] = shop.desk.record(good_run("flagged", order=MARKER, steps=[prompt, *good_run()["steps"]], **theirs))
    flagged = flag_run(run, by=qa, reason=NOTE)
    request_facts(flagged, by=qa, reason=NOTE)
    review(flagged, Decision("false_positive", NOTE), by=qa)
    reopen(flagged, by=qa, reason=NOTE)
    label_run(run, failed=True, by=qa, reason=NOTE)
    feedback = {"run": run.key, "name": MARKER, "value": False, "comment": NOTE}
    assert api("qa_owner").post("/api/v1/feedback/", feedback).status_code == 201
    case = shop.desk.failure("theirs", order=MARKER, **theirs)
    with scripted_model(settings) as model:
        model.reply = {"explanation": NOTE, "abstain": True}
        request_diagnosis(case, by=qa)
    review(case, Decision("regression_candidate", NOTE, title=NOTE), by=qa)
    return case


def gate_their_case(shop, case):
    qa, operator, dataset = shop.desk.qa, shop.desk.operator, Dataset.objects.get()
    version = publish_dataset(dataset, by=qa, note=NOTE)
    revise_items([version.items.get(investigation=case)], ItemChange(add_tags=(MARKER,)), by=qa, reason=NOTE)
    publish_dataset(dataset, by=qa, note=NOTE)
    for quotes_the_order in ("list_tickets(order * 2)", "int(order)"):
        (shop.folder / "now" / "agent.py").write_text(AGENT.format(opens=quotes_the_order, note=""))
        propose_remediation(case, shop.revision(), by=shop.engineer, summary=NOTE)
        release = shop.gate(fixes=(case.pk,))
    # This agent calls no model, whose answers would be kept.
    answer = ModelAnswer("request", "text/plain", MARKER, 1)
    KeptAnswers.objects.create(trial=Trial.objects.filter(item__sources=case.run).last(), answers=(answer,))
    write_back(release, "rejection", by=operator, evidence_digest=release.evidence.digest, reason=NOTE)
    shop.edit("right")
    propose_remediation(case, shop.revision(), by=shop.engineer, summary=NOTE)
    reject_release(unattended(shop, fixes=(case.pk,)), by=operator, reason=NOTE)


def add_quoting_evaluator(shop, settings):
    (shop.folder / "checks.py").write_text("def quotes(run):\n    return True, str(run)\n")
    with settings.REPLAY_FILE.open("a") as file:
        file.write('[evaluators.quotes]\nagent = "support"\nentry = "checks:quotes"\n')
    [version] = load_functions(settings.REPLAY_FILE, by=shop.desk.qa)
    try_again(version, by=shop.desk.qa)
    activate(version, by=shop.desk.qa)
    return version


def send_trace(api):
    spans = request([root({"user.id": CUSTOMER}), chat(2, taken=NOTE)])
    assert api("agent").post("/v1/traces", json.dumps(spans), content_type="application/json").status_code == 200


def test_every_text_column_is_known_to_the_marker_test():
    """For a new column: make erasure reach it and plant the marker in it, or list it as holding no customer's text."""
    assert {name for name, _, _ in text_columns()} == listed(PLANTED, UNREADABLE, NO_CUSTOMER_TEXT)


def test_an_erased_customer_is_in_no_table_file_or_backup(transactional_db, desk, member, api, settings, tmp_path):
    shop = Workshop(tmp_path / "agent", desk, member("engineer"))
    settings.REPLAY_FILE = shop.folder / "resolveai.toml"
    settings.EMAIL_HOST = "127.0.0.1"
    alert = add_alert("qa@example.com", by=desk.operator)
    evaluator = add_quoting_evaluator(shop, settings)
    gate_their_case(shop, write_about_runs(shop, api, settings))
    evaluate(evaluator, [Run.objects.get(key="flagged").pk])
    send_trace(api)
    request_facts(desk.failure("another"), by=desk.qa, reason=f"Is this {CUSTOMER} again?")
    catch_up()
    serve(alert)
    serve_now(alert)
    assert [MARKER in str(each.message()) for each in mail.outbox] == [False]
    assert indexed(MARKER)
    assert columns_holding(MARKER) == listed(PLANTED)
    assert columns_holding(CARD) == set()
    assert "backup/tables/runs_payload.jsonl" in files_holding(MARKER, tmp_path / "before.zip")

    erase(Erasure("Request 7", customer=CUSTOMER), by=desk.qa)

    assert columns_holding(MARKER) == set()
    assert files_holding(MARKER, tmp_path / "after.zip") == set()
    assert not indexed(MARKER)
    assert not Source.objects.exists()
    assert ledger.verify() == ledger.head()
    assert LedgerEntry.objects.filter(reason="Request 7").exists()
    for evidence in Evidence.objects.all():
        key = read_public_key(evidence.key.public_pem.encode())
        record = verify(dumps(evidence.package.envelope).encode(), [key]).record
        assert {item.title.split()[0] for item in record.facts.items} == {"Duplicate", "[erased"}
