"""Lists of spans with plain attributes: the OpenTelemetry SDK's console output, and many tools' own dumps."""

from collections.abc import Iterator

from ingest.formats.base import Format, fragment, has
from ingest.mapping.spans import Fragment, Span, identifier
from ingest.mapping.traces import SERVICE
from ingest.mapping.values import as_object, dig, first, nanoseconds
from ingest.otlp.textual import MALFORMED, attributes, dropped, error_status, events
from ingest.records import Record
from kernel.documents import Json
from kernel.errors import Invalid

COLUMNS = (
    *("trace_id", "span_id", "parent_span_id", "parent_id", "context", "name", "attributes", "resource", "events"),
    *("span_events", "start_time", "end_time", "start_time_unix_nano", "end_time_unix_nano", "status", "status_code"),
    *("status_message", "dropped_attributes_count", "dropped_events_count"),
)


def read_span(raw: dict[str, Json]) -> Span:
    status = raw.get("status")
    said = status if isinstance(status, dict) else raw
    code = first(said, "code", "status_code", "statusCode", "status")
    return Span(
        identifier(_id(raw, "span")),
        identifier(first(raw, "parent_span_id", "parentSpanId", "parent_id", "parentId")),
        str(raw.get("name") or ""),
        nanoseconds(first(raw, "start_time", "startTime", "start_time_unix_nano", "startTimeUnixNano")),
        nanoseconds(first(raw, "end_time", "endTime", "end_time_unix_nano", "endTimeUnixNano")),
        attributes(raw.get("attributes")),
        error_status(code, first(said, "message", "description", "status_message")),
        events(first(raw, "events", "span_events")),
        dropped_attributes=dropped(raw, "attributes"),
        dropped_events=dropped(raw, "events"),
    )


def trace_of(raw: dict[str, Json]) -> Json:
    return _id(raw, "trace")


def _id(raw: dict[str, Json], of: str) -> Json:
    return first(raw, f"{of}_id", f"{of}Id", f"context.{of}_id") or dig(raw, "context", f"{of}_id")


def _spans(value: Json) -> list[Json]:
    return value["spans"] if has(value, "spans") and isinstance(value["spans"], list) else [value]


def _recognises(record: Record) -> bool:
    return any(isinstance(raw, dict) and _id(raw, "span") for raw in _spans(record.value)[:1])


def _read(record: Record, agent: str | None) -> Iterator[Fragment]:
    """A bad span is reported once the others of its list are in."""
    bad = []
    for index, raw in enumerate(_spans(record.value)):
        try:
            yield _fragment(raw, trace_of(record.value))
        except (*MALFORMED, Invalid) as error:
            bad.append(f"Span [{index}] is malformed: {str(error).removesuffix('.')}.")
    if bad:
        raise Invalid("invalid_field", f"{len(bad)} of its spans were left out. {bad[0]}")


def _fragment(raw: dict[str, Json], trace: Json) -> Fragment:
    resource = attributes(dig(raw, "resource", "attributes")) or as_object(raw.get("resource"))
    return fragment(trace_of(raw) or trace, "spans", resource.get(SERVICE), [read_span(raw)], resource)


FORMAT = Format("flat span lists", _recognises, _read, COLUMNS)
