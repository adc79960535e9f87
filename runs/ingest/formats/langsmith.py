"""LangSmith's runs: finished ones, flat or nested, and the post and patch pairs that its client sends."""

from collections.abc import Iterator

from resolveai.kernel.documents import Json
from runs.ingest.formats.base import Format, described, fragment, has
from runs.ingest.mapping.scores import score_event
from runs.ingest.mapping.spans import Fragment, Span, identifier
from runs.ingest.mapping.values import as_object, dig, first, nanoseconds, unpacked
from runs.ingest.records import Record


def _recognises(record: Record) -> bool:
    return has(record.value, "run_type") or has(record.value, "id", "dotted_order")


def _read(record: Record, agent: str | None) -> Iterator[Fragment]:
    raw = record.value
    project = raw.get("session_name") or dig(raw, "extra", "metadata", "LANGSMITH_PROJECT")
    trace = first(raw, "trace_id") or (None if raw.get("parent_run_id") else first(raw, "id", "run_id"))
    yield fragment(trace, "langsmith", project, list(_spans(raw, None)))


def _spans(raw: dict[str, Json], parent: Json) -> Iterator[Span]:
    own, kind = first(raw, "id", "run_id"), raw.get("run_type")
    metadata = as_object(dig(raw, "extra", "metadata"))
    usage = _usage(raw) if kind in ("llm", None) else {}
    facts = {
        "llm.model_name": metadata.get("ls_model_name") if kind == "llm" else None,
        "llm.token_count.prompt": first(usage, "input_tokens", "prompt_tokens"),
        "llm.token_count.completion": first(usage, "output_tokens", "completion_tokens"),
        "tool_call_id": dig(raw, "extra", "tool_call_id"),
        "resolveai.revision": metadata.get("revision_id"),
        "tags": raw.get("tags") or None,
        "metadata": metadata or None,
    }
    votes = as_object(raw.get("feedback_stats"))
    yield Span(
        identifier(own),
        identifier(raw.get("parent_run_id") or parent),
        str(raw.get("name") or ""),
        nanoseconds(raw.get("start_time")),
        nanoseconds(raw.get("end_time")),
        described(kind, _bare(raw.get("inputs"), "input"), _bare(raw.get("outputs"), "output"), facts),
        str(raw.get("error") or "") if raw.get("error") or raw.get("status") == "error" else None,
        [score_event(name, dig(stats, "avg")) for name, stats in votes.items()],
    )
    for child in raw.get("child_runs") or ():
        yield from _spans(child, own)


def _bare(value: Json, wrapper: str) -> Json:
    """Inputs and outputs must be objects, so LangSmith wraps any other value."""
    return unpacked(value[wrapper]) if isinstance(value, dict) and value.keys() == {wrapper} else value


def _usage(raw: dict[str, Json]) -> dict[str, Json]:
    outputs = raw.get("outputs")
    stated = dig(outputs, "llm_output", "token_usage") or dig(outputs, "usage_metadata") or dig(outputs, "usage")
    return raw if raw.get("prompt_tokens") else as_object(stated or dig(raw, "extra", "metadata", "usage_metadata"))


FORMAT = Format("LangSmith", _recognises, _read, comes_as_csv=True)
