"""OTLP JSON: export requests, the collector's file exporter, and Grafana Tempo's downloads."""

from collections.abc import Iterator

from resolveai.kernel.errors import Invalid
from runs.ingest.formats.base import Format, has
from runs.ingest.mapping.spans import Fragment
from runs.ingest.otlp.textual import GROUPS, SCOPES, read_traces
from runs.ingest.records import Record


def _recognises(record: Record) -> bool:
    return any(has(record.value, key) for key in (*SCOPES, *GROUPS))


def _read(record: Record, agent: str | None) -> Iterator[Fragment]:
    is_request = any(has(record.value, key) for key in GROUPS)
    export = read_traces(record.value if is_request else {GROUPS[0]: [record.value]})
    yield from export.fragments
    if export.rejected:
        raise Invalid("invalid_field", f"{export.rejected} of its spans were left out. {export.reason}")


FORMAT = Format("OTLP JSON", _recognises, _read)
