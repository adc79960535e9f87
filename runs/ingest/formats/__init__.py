"""Importers: one module a format, each a pure function from a record to runs or spans."""

import gzip
from collections.abc import Iterator
from pathlib import Path

from runs.ingest.formats import tau2_bench, tau_bench
from runs.ingest.formats.base import ImportedRun
from runs.ingest.records import Record, read_records

FORMATS = (tau_bench.FORMAT, tau2_bench.FORMAT)


def read_runs(path: Path, agent: str | None = None) -> Iterator[ImportedRun]:
    with gzip.open(path) as stream:
        for record in read_records(stream):
            if isinstance(record, Record):
                yield from next(each for each in FORMATS if each.recognises(record)).read(record, agent)
