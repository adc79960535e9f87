"""Our own format, with or without what an export adds."""

from collections.abc import Iterator

from runs.format import parse_run
from runs.ingest.formats.base import Format, ImportedRun, has
from runs.ingest.records import Record


def _recognises(record: Record) -> bool:
    """Generously, so that a run with a field missing is told which."""
    value = record.value
    return (has(value, "agent") and not has(value, "messages")) or has(value, "id", "input", "steps")


def _read(record: Record, agent: str | None) -> Iterator[ImportedRun]:
    yield ImportedRun(parse_run(record.value | ({"agent": agent} if agent else {})))


FORMAT = Format("run-v1", _recognises, _read)
