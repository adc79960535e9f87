"""Damaged files, through every importer to the database, and through the reader of written items."""

import csv
import gzip
import json
import logging
from collections import defaultdict
from io import BytesIO, StringIO
from unittest.mock import patch
from zipfile import ZipFile

from django.db import transaction
from google.protobuf.json_format import MessageToDict
from openpyxl import Workbook
from opentelemetry.proto.collector.trace.v1.trace_service_pb2 import ExportTraceServiceRequest

from datasets.written_items import read_items
from ingest.files import read_file
from ingest.formats import FORMATS
from ingest.services.imports import Import
from kernel.errors import Problem
from resolveai.cli.local import open_data
from runs.models import Run
from tests.faults.deployment import ROOT
from tests.faults.fuzzing.damage import damage_values, damaged_bytes
from tests.ingest import test_formats as written
from tests.ingest.spans import TRACE, refund
from tests.support import TRUTH, bad_run

PUBLIC = ROOT.parent / "shared" / "data"
PHOENIX = {"context.span_id": "1" * 16, "context.trace_id": TRACE, "name": "chat", "span_kind": "LLM", "events": []}
PHOENIX |= {"start_time": "2027-01-01T09:00:00Z", "attributes.llm.token_count.prompt": 7}
PHOENIX |= {"attributes.llm.input_messages": [{"message.role": "user", "message.content": "Refund A-1"}]}
WRITTEN = [
    *(json.loads(written.jaeger(refund())), [PHOENIX], written.SESSION, [written.CHAT], written.EARLIER),
    written.eval_set(tool_uses=[written.USE], tool_responses=[written.RESPONSE]),
    written.eval_set(invocationEvents=written.EVENTS),
    [*written.langfuse(written.generation([written.ASKED], written.REPLIED)), written.SCORE],
    [bad_run(truth=TRUTH, checks=[{"kind": "feedback", "name": "stars", "value": 1, "status": "fail"}])],
    *(written.CHATS[form] for form in ("a message a line", "other names", "sharegpt", "the ai sdk")),
]
"""For the formats and shapes that the public data lacks."""


class Importers:
    def __init__(self):
        self.operator, self.by_format = open_data(), defaultdict(list)
        logging.getLogger().addHandler(Reraise())
        files = [file for name in ("exports", "otlp") for file in sorted((PUBLIC / name).rglob("*"))]
        files += [PUBLIC / "tau-bench/gpt-4o-airline.json.gz", PUBLIC / "tau2-bench/gpt-4.1_airline.json.gz"]
        self.binary = [file.read_bytes() for file in files if file.suffix in {".pb", ".eval"}]
        for value in (*WRITTEN, *_documents(files)):
            for title in _formats_of(value):
                self.by_format[title].append(json.dumps(value))
        missing = {each.title for each in FORMATS} - self.by_format.keys()
        assert not missing, f"No sample is in the format of {missing}."

    def __call__(self, chance):
        with transaction.atomic():
            importing = Import(by=self.operator)
            importing.read("input", BytesIO(self._damaged(chance)))
            list(importing.assemble())
            read_back = [(run.document, list(run.assessments.all())) for run in Run.objects.all()]
            transaction.set_rollback(True)  # so that each input meets an empty store
        return "stored" if read_back else "refused"

    def _damaged(self, chance):
        if chance.random() < 0.08:
            return _damaged_file(chance.choice(self.binary), chance)
        chosen = chance.choice(FORMATS)
        value = json.loads(chance.choice(self.by_format[chosen.title]))
        content = _written(value, [as_json, as_lines, *([as_csv, as_workbook] if chosen.columns else [])], chance)
        return _damaged_file(gzip.compress(content, 1, mtime=0), chance) if chance.random() < 0.02 else content


class WrittenItems:
    ROW = {"title": "Asked twice", "input.order": "A-1", "input.amount": 12.5, "role": "guard", "critical": "yes"}
    ROW |= {"actions": "list_tickets|refund", "reply_facts": "A-1", "tags": "a, b", "outcome": "paid", "like": "r"}
    ITEM = {"title": "Asked", "input": {"order": "A-1"}, "expect": TRUTH["expect"], "steps": bad_run()["steps"]}

    def __call__(self, chance):
        row, forms = chance.choice([(self.ROW, [as_csv, as_workbook]), (self.ITEM, [as_json, as_lines])])
        try:
            read_items(_written(json.loads(json.dumps([row, row])), forms, chance))
        except Problem:
            return "refused"
        return "read"


class Reraise(logging.Handler):
    """The product logs a trace that it cannot map, and goes on. Here that is a finding."""

    def emit(self, record):
        if record.exc_info:
            raise record.exc_info[1]


def as_json(value):
    return json.dumps(value).encode()


def as_lines(value):
    return b"\n".join(map(as_json, value if isinstance(value, list) else [value]))


def as_csv(value):
    csv.writer(table := StringIO()).writerows(_rows(value))
    return table.getvalue().encode(errors="backslashreplace")


def as_workbook(value):
    book = Workbook(write_only=True)
    sheet = book.create_sheet()
    for row in _rows(value):
        sheet.append([each if type(each) in (bool, float) else ascii(str(each))[1:-1] for each in row])
    book.save(file := BytesIO())
    return file.getvalue()


def _rows(value):
    """Records as a table, with JSON in a cell where the value is a list or an object."""
    records = [each for each in (value if isinstance(value, list) else [value]) if isinstance(each, dict)]
    yield (names := list(dict.fromkeys(name for each in records for name in each)))
    for record in records:
        cells = ("" if record.get(name) is None else record[name] for name in names)
        yield [json.dumps(cell) if isinstance(cell, (list, dict)) else cell for cell in cells]


def _written(value, forms, chance):
    write = chance.choice(forms)
    return write(damage_values(value, chance)) if chance.random() < 0.85 else _damaged_file(write(value), chance)


def _damaged_file(content, chance):
    """An archive's checksums would refuse most damage, so half of it is done to a member."""
    if not content.startswith(b"PK") or chance.random() < 0.5:
        return damaged_bytes(content, chance)
    with ZipFile(BytesIO(content)) as sound, ZipFile(file := BytesIO(), "w") as archive:
        hit = chance.choice(sound.namelist())
        for name in sound.namelist():
            archive.writestr(name, damaged_bytes(sound.read(name), chance) if name == hit else sound.read(name))
    return file.getvalue()


def _formats_of(value):
    with patch("ingest.files.read_record", return_value=()) as read:
        list(read_file(BytesIO(as_json(value)), None))
    records = (call.args[0] for call in read.call_args_list)
    return {next((each.title for each in FORMATS if each.recognises(record)), None) for record in records}


def _documents(files):
    """Those that are JSON, with long lists of records cut short, and each folder of protobuf as JSON."""
    for file in (each for each in files if ".json" in each.name):
        text = gzip.decompress(file.read_bytes()) if file.suffix == ".gz" else file.read_bytes()
        try:
            yield _shortened(json.loads(text))
        except ValueError:
            yield _shortened([json.loads(line) for line in text.splitlines()])
    for folder in sorted({file.parent for file in files if file.suffix == ".pb"}):
        parts = (file.read_bytes() for file in sorted(folder.glob("*.pb")))
        yield MessageToDict(ExportTraceServiceRequest.FromString(b"".join(parts)))


def _shortened(value):
    if isinstance(value, list):
        return value[: 2 if len(json.dumps(value)) > 300_000 else None]
    lists = {"simulations", "tasks", "samples"} & set(value)
    return value | {name: value[name][:2] for name in lists if value[name]}
