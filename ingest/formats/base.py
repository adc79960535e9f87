"""What an importer is, and what it gives."""

from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple, TypeAlias

from contracts.contract import Action, Contract, Truth
from contracts.run import RunDocument
from ingest.mapping.conventions import KIND
from ingest.mapping.effects import guess_effect
from ingest.mapping.scores import Score
from ingest.mapping.spans import Fragment, Span, identifier
from ingest.mapping.traces import SERVICE, UNKNOWN_SERVICE
from ingest.mapping.values import first, snake_case
from ingest.records import Record
from kernel.documents import Json, parse, plain
from kernel.errors import Invalid
from kernel.hashes import digest


class ImportedRun(NamedTuple):
    run: RunDocument
    truth: Truth | None = None
    """The scenario that the run names, where the source states one."""
    scores: Sequence[Score] = ()


Imported: TypeAlias = ImportedRun | Fragment


class Format(NamedTuple):
    title: str
    recognises: Callable[[Record], bool]
    read: Callable[[Record, str | None], Iterable[Imported]]
    """Takes a record, and the agent's name if the user gave one."""
    columns: Sequence[str] = ()
    """If it also comes as CSV: the columns that are read, in snake_case."""
    part_of: Callable[[Json], str | None] | None = None
    """If a record may be one part of a conversation: which one. The parts are then read as one list."""


def has(value: Json, *keys: str) -> bool:
    return isinstance(value, dict) and all(map(value.__contains__, keys))


def member(value: Json, camel_case: str) -> Json:
    """Many tools write a name in camelCase in one place and in snake_case in another."""
    return first(value, camel_case, snake_case(camel_case)) if isinstance(value, dict) else None


def fragment(trace: Json, source: str, service: Json, spans: list[Span], resource: Json = None) -> Fragment:
    """Exports seldom name a service. Their runs then go to an agent named after the format."""
    if not (trace := identifier(trace)):
        raise Invalid("invalid_field", "This record has no trace id.")
    if not spans:
        raise Invalid("invalid_field", f"The trace {trace} has no spans. Export it with them.")
    unnamed = not service or str(service).startswith(UNKNOWN_SERVICE)
    return Fragment(trace, source, (resource or {}) | {SERVICE: source if unnamed else service}, spans)


def described(kind: Json, given: Json, got: Json, others: dict[str, Json]) -> dict[str, Json]:
    """A span's attributes, in OpenInference's words."""
    attributes = {KIND: kind, "input.value": given, "output.value": got} | others
    return {key: value for key, value in attributes.items() if value is not None}


def content_id(prefix: str, *content: Json) -> str:
    """An id for something that has none, the same wherever its file lies and whatever it is called."""
    return f"{prefix[:150]}-{digest(content)[:12]}"


def task_truth(name: str, agent: str, expect: Contract, goal: str, source: str) -> Truth:
    """Task numbers recur across domains, splits and releases, so the name ends in a hash of the expectation."""
    truth = Truth(f"{name[:150]}-{digest(expect)[:6]}", agent, expect, goal, source=source)
    return parse(plain(truth), Truth)


def writes_and_others(actions: Sequence[Action]) -> tuple[tuple[Action, ...], tuple[Action, ...]]:
    """A task lists the reads of one good solution too. Only its writes are required."""
    writes = tuple(action for action in actions if guess_effect(action.name) == "write")
    return writes, tuple(action for action in actions if guess_effect(action.name) != "write")
