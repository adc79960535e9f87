"""Jaeger's traces, as its pages download them and its query API lists them."""

from collections.abc import Iterator

from ingest.formats.base import Format, fragment, has
from ingest.mapping.spans import Event, Fragment, Span, identifier
from ingest.mapping.values import as_count, as_object, dig
from ingest.records import Record
from kernel.documents import Json


def _read(record: Record, agent: str | None) -> Iterator[Fragment]:
    trace, processes = record.value, as_object(record.value.get("processes"))
    by_process: dict[Json, list[Span]] = {}
    for raw in trace["spans"]:
        by_process.setdefault(raw.get("processID"), []).append(_span(raw))
    for key, spans in (by_process or {None: []}).items():
        service, tags = dig(processes.get(key), "serviceName"), _tags(dig(processes.get(key), "tags"))
        yield fragment(_id(trace["traceID"], 32), "jaeger", service, spans, tags)


def _span(raw: dict[str, Json]) -> Span:
    tags, start = _tags(raw.get("tags")), int(raw["startTime"]) * 1000
    failed = str(tags.pop("error", "")).lower() == "true" or tags.get("otel.status_code") == "ERROR"
    # A link to another trace is a reference too.
    references = [each for each in raw.get("references") or () if each.get("traceID") == raw.get("traceID")]
    parent: dict[str, Json] = min(references, key=lambda each: each.get("refType") != "CHILD_OF", default={})
    return Span(
        _id(raw["spanID"], 16),
        _id(parent.get("spanID") or raw.get("parentSpanID"), 16),
        str(raw.get("operationName") or ""),
        start,
        start + int(raw.get("duration") or 0) * 1000,
        tags,
        str(tags.get("otel.status_description") or "") if failed else None,
        [_event(_tags(log.get("fields"))) for log in raw.get("logs") or ()],
        dropped_attributes=as_count(tags.get("otel.dropped_attributes_count")),
        dropped_events=as_count(tags.get("otel.dropped_events_count")),
    )


def _event(fields: dict[str, Json]) -> Event:
    return Event(str(fields.pop("event", "")), fields)


def _tags(listed: Json) -> dict[str, Json]:
    return {str(tag["key"]): tag.get("value") for tag in listed or ()}


def _id(spelled: Json, digits: int) -> str:
    """Jaeger may leave leading zeros out."""
    return identifier(str(spelled or "").zfill(digits))


FORMAT = Format("Jaeger", lambda record: has(record.value, "traceID", "spans"), _read)
