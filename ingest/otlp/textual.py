"""OTLP in JSON, as the specification has it and as protobuf's own encoder, Tempo and older releases write it."""

from collections.abc import Iterator
from contextlib import contextmanager

from ingest.mapping.spans import Event, Span, identifier
from ingest.mapping.values import as_count, dig, first
from ingest.otlp import PARENT_IS_REMOTE, STATUS_ERROR, Export
from kernel.documents import Json
from kernel.errors import Invalid

SCOPES = ("scopeSpans", "scope_spans", "instrumentationLibrarySpans")
GROUPS = ("resourceSpans", "resource_spans")

MALFORMED = (AttributeError, KeyError, TypeError, ValueError, OverflowError)


def read_traces(request: Json) -> Export:
    export = Export()
    with _well_formed("resourceSpans"):
        for group in request.get(GROUPS[0]) or request.get(GROUPS[1]) or ():
            export.begin(attributes(dig(group, "resource", "attributes")))
            for raw in (raw for scope in first(group, *SCOPES) or () for raw in scope.get("spans") or ()):
                try:
                    export.add(identifier(first(raw, "traceId", "trace_id")), _span(raw))
                except MALFORMED as error:
                    export.reject(1, f"The span {str(dig(raw, 'name'))[:100]!r} is malformed: {error}.")
    return export


def read_logs(request: Json) -> Export:
    export = Export()
    with _well_formed("resourceLogs"):
        for group in request.get("resourceLogs") or ():
            export.begin(attributes(dig(group, "resource", "attributes")))
            for log in (log for scope in group.get("scopeLogs") or () for log in scope.get("logRecords") or ()):
                ids = identifier(log.get("traceId")), identifier(log.get("spanId"))
                name, time = str(log.get("eventName") or ""), _time(log.get("observedTimeUnixNano"))
                export.add_log(*ids, name, time, attributes(log.get("attributes")), _value(log.get("body")))
    return export


def attributes(pairs: Json) -> dict[str, Json]:
    if isinstance(pairs, dict):  # as flat span lists have them
        return pairs
    return {str(pair["key"]): _value(pair.get("value")) for pair in pairs or ()}


def error_status(code: Json, message: Json) -> str | None:
    failed = str(code).upper().rpartition("_")[2].rpartition(".")[2] in (str(STATUS_ERROR), "ERROR")
    return str(message or "") if failed else None


def events(listed: Json) -> list[Event]:
    return [Event(str(first(each, "name", "event_name")), attributes(each.get("attributes"))) for each in listed or ()]


def dropped(span: dict[str, Json], what: str) -> int:
    """How many attributes or events the sender's limits cost a span."""
    return as_count(first(span, f"dropped{what.title()}Count", f"dropped_{what}_count"))


@contextmanager
def _well_formed(member: str) -> Iterator[None]:
    try:
        yield
    except MALFORMED:
        raise Invalid("invalid_field", f"OTLP JSON is an object with `{member}`, a list of objects.") from None


def _span(raw: dict[str, Json]) -> Span:
    return Span(
        identifier(first(raw, "spanId", "span_id")),
        identifier(first(raw, "parentSpanId", "parent_span_id")),
        str(raw.get("name") or ""),
        _time(first(raw, "startTimeUnixNano", "start_time_unix_nano")),
        _time(first(raw, "endTimeUnixNano", "end_time_unix_nano")),
        attributes(raw.get("attributes")),
        error_status(dig(raw, "status", "code"), dig(raw, "status", "message")),
        events(raw.get("events")),
        bool(int(raw.get("flags") or 0) & PARENT_IS_REMOTE),
        dropped(raw, "attributes"),
        dropped(raw, "events"),
    )


def _time(spelled: Json) -> int:
    if not 0 <= (time := int(spelled or 0)) < 2**64:
        raise ValueError(f"{time} is not a time in nanoseconds")
    return time


def _value(wrapped: Json) -> Json:
    for kind, value in (wrapped or {}).items():
        match None if value is None else kind:  # Phoenix writes out the kinds that are not set
            case "intValue" | "int_value":
                return int(value)
            case "doubleValue" | "double_value":
                return float(value)
            case "arrayValue" | "array_value":
                return [_value(item) for item in value.get("values") or ()]
            case "kvlistValue" | "kvlist_value":
                return attributes(value.get("values"))
            case "stringValue" | "string_value" | "boolValue" | "bool_value" | "bytesValue" | "bytes_value":
                return value
    return None
