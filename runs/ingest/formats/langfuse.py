"""Langfuse: the API's traces with their observations, and the traces and observations that its pages export."""

import re
from collections.abc import Iterator

from resolveai.kernel.documents import Json
from runs.ingest.formats.base import Format, described, fragment
from runs.ingest.mapping.scores import score_event
from runs.ingest.mapping.spans import Event, Fragment, Span, identifier
from runs.ingest.mapping.traces import SERVICE
from runs.ingest.mapping.values import as_count, as_list, as_object, decoded, dig, first, nanoseconds
from runs.ingest.records import Record

_TRACE_SPAN = "trace"
_OWN_LISTS = re.compile(
    r"input|output|metadata|comments|observations|scores|(trace_?)?tags|tool_?call.*", re.IGNORECASE
)


def _is_observation(value: Json) -> bool:
    return all(_get(value, name) for name in ("id", "type", "startTime", "traceId"))


def _is_trace(value: Json) -> bool:
    marks = ("observations", "sessionId", "session_id", "bookmarked", "htmlPath")
    return bool(dig(value, "id") and dig(value, "timestamp")) and any(mark in value for mark in marks)


def _recognises(record: Record) -> bool:
    return _is_observation(record.value) or _is_trace(record.value) or _is_trace(dig(record.value, "trace"))


def _read(record: Record, agent: str | None) -> Iterator[Fragment]:
    raw = _unquoted(record.value)
    if _is_observation(raw):
        yield fragment(_get(raw, "traceId"), "langfuse", _service(raw), [_observation(raw)])
        return
    trace = raw if _is_trace(raw) else _unquoted(raw["trace"])
    listed = raw.get("observations") or trace.get("observations") or ()
    observations = [_observation(_unquoted(each)) for each in listed if isinstance(each, dict)]
    yield fragment(trace["id"], "langfuse", _service(trace), [_trace(trace, observations), *observations])


def _trace(raw: dict[str, Json], observations: list[Span]) -> Span:
    """A trace has an input and an output of its own, so it becomes a root beside its observations' root."""
    span = Span(_TRACE_SPAN, name=str(raw.get("name") or _TRACE_SPAN), events=_scores(raw))
    span.start = min([nanoseconds(raw["timestamp"]), *(each.start for each in observations)])
    span.end = max([span.start + int(float(raw.get("latency") or 0) * 1e9), *(each.end for each in observations)]) + 1
    span.attributes = described("CHAIN", raw.get("input"), raw.get("output"), _labels(raw))
    return span


def _observation(raw: dict[str, Json]) -> Span:
    usage = as_object(raw.get("usage")) or as_object(_get(raw, "usageDetails"))
    tokens = as_count(first(usage, "input") or _get(raw, "inputUsage") or _get(raw, "promptTokens"))
    generated = as_count(first(usage, "output") or _get(raw, "outputUsage") or _get(raw, "completionTokens"))
    facts = {
        "llm.model_name": raw.get("model") or _get(raw, "providedModelName"),
        "llm.token_count.prompt": tokens or None,
        "llm.token_count.completion": generated or None,
        "llm.cost.total": _get(raw, "calculatedTotalCost") or _get(raw, "totalCost") or None,
    }
    original = as_object(as_object(raw.get("metadata")).get("attributes"))
    return Span(
        identifier(raw["id"]),
        identifier(_get(raw, "parentObservationId")),
        str(raw.get("name") or raw["type"]),
        nanoseconds(_get(raw, "startTime")),
        nanoseconds(_get(raw, "endTime") or _get(raw, "startTime")),
        original | described(raw["type"], raw.get("input"), raw.get("output"), facts | _labels(raw)),
        str(_get(raw, "statusMessage") or "") if raw.get("level") == "ERROR" else None,
        _scores(raw),
    )


def _labels(raw: dict[str, Json]) -> dict[str, Json]:
    metadata = {key: value for key, value in as_object(raw.get("metadata")).items() if not isinstance(value, dict)}
    return {
        "session.id": _get(raw, "sessionId"),
        "user.id": _get(raw, "userId"),
        "langfuse.version": raw.get("version") or raw.get("release"),
        "deployment.environment.name": raw.get("environment"),
        "tags": raw.get("tags") or None,
        "metadata": metadata or None,
    }


def _scores(raw: dict[str, Json]) -> list[Event]:
    """The API lists them. The pages' exports have a column for each name, with a list of its values."""
    listed = [each for each in as_list(raw.get("scores")) if isinstance(each, dict)]
    columns = {name: each for name, each in raw.items() if isinstance(each, list) and not _OWN_LISTS.fullmatch(name)}
    return [score_event(each.get("name"), _score(each), each.get("comment")) for each in listed] + [
        score_event(name, value) for name, values in columns.items() for value in values if not isinstance(value, dict)
    ]


def _score(raw: dict[str, Json]) -> Json:
    """A category's number is only its position in a list."""
    return _get(raw, "stringValue") if _get(raw, "dataType") == "CATEGORICAL" else raw.get("value")


def _unquoted(raw: dict[str, Json]) -> dict[str, Json]:
    """The pages export some values as JSON text, so a time or a plain answer is in quotes."""
    quoted = {name: each for name, each in raw.items() if isinstance(each, str) and each.startswith('"')}
    return raw | {name: decoded(each) or None for name, each in quoted.items()}


def _service(raw: dict[str, Json]) -> Json:
    return dig(as_object(raw.get("metadata")), "resourceAttributes", SERVICE)


def _get(raw: Json, name: str) -> Json:
    """The API writes camelCase; the Python client and blob exports write snake_case."""
    snake = "".join(f"_{letter.lower()}" if letter.isupper() else letter for letter in name)
    return first(raw, name, snake) if isinstance(raw, dict) else None


FORMAT = Format("Langfuse", _recognises, _read, comes_as_csv=True)
