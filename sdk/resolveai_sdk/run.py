"""The run that is being recorded, and how code finds it."""

import os
import time
from contextvars import ContextVar
from datetime import datetime, timezone
from typing import TYPE_CHECKING, Literal, NamedTuple, NoReturn, TypeAlias

from resolveai_sdk.errors import ReplayMiss
from resolveai_sdk.parallel import Groups, Strand
from resolveai_sdk.values import Json

if TYPE_CHECKING:
    from resolveai_sdk.providers.traffic import Traffic

Layer: TypeAlias = Literal["context", "provider", "decision", "policy", "guard", "tool", "workflow", "outcome"]
Effect: TypeAlias = Literal["read", "write", "pure"]
Document: TypeAlias = dict[str, Json]
"""A run, or one of its steps, as `run-v1` has it."""

MAX_STEPS = 50_000


class Run:
    """A run in progress. Any thread may add to it until it is closed."""

    def __init__(self, agent: str, input: Json) -> None:
        self.fields: Document = {
            "id": os.urandom(16).hex(),
            "agent": agent,
            "input": input,
            "started_at": datetime.now(timezone.utc).isoformat(),
        }
        self.outcome: Document = {}
        self.steps: list[Document] = []
        self.prompts: set[str] = set()
        """The system prompts that are among the steps already."""
        self.sent: list[Document] = []
        """The messages of the latest model call."""
        self.groups = Groups()
        self.traffic: Traffic | None = None
        self.closed = False
        self._began = time.perf_counter()
        _open.add(self)

    def add(self, step: Document) -> None:
        if len(self.steps) < MAX_STEPS:
            self.steps.append(step)
        else:
            self.fields["partial"] = True

    def add_call(self, step: Document) -> Strand:
        with self.groups.lock:
            self.add(step)
            return self.groups.begin(step)

    def lacks(self, what: str) -> None:
        """Say why the run cannot be replayed."""
        if what not in (known := self.fields.setdefault("not_captured", [])):
            known.append(what)

    def snapshot(self) -> Json:
        """The state that this turn started from, for adapters to add to."""
        return self.fields.setdefault("snapshot", {})

    def close(self) -> Document:
        self.closed = True
        _open.discard(self)
        self.groups.mark()
        seen = self.traffic.complete(self.steps[:]) if self.traffic else self.steps
        # Copied, since a thread that the agent left behind may still be filling in its step.
        steps = [_detached(step) for step in seen[:MAX_STEPS]]
        outcome = {"outcome": self.outcome.copy()} if self.outcome else {}
        return {**self.fields, "duration_ms": milliseconds_since(self._began), "steps": steps, **outcome}


class ReadAttempt:
    """A read tool's body being tried in a replay. What the replay cannot allow ends the attempt, not the trial."""

    stopped = False

    def stop(self) -> NoReturn:
        self.stopped = True
        raise ReplayMiss("This tool cannot run in a replay.")


class Place(NamedTuple):
    """Where in a run the code now is."""

    run: Run | None
    tool: str | None = None
    """The tool whose body this is."""
    effect: Effect | None = None
    covered: bool = False
    """Inside a tool that a replay answers, so that nothing here would happen again."""
    failures: list[Exception] | None = None
    """Where a call of the same tool, beneath a framework, leaves an error that the framework takes for a result."""
    attempt: ReadAttempt | None = None


OUTSIDE = Place(None)
place: ContextVar[Place] = ContextVar("resolveai_place", default=OUTSIDE)

_open: set[Run] = set()


def here() -> Place:
    """Work that outlives its run belongs to none: the run that is open now may be another customer's."""
    found = place.get()
    return OUTSIDE if found.run and found.run.closed else found


def only_open_run() -> Place:
    runs = tuple(_open)
    return Place(runs[0]) if len(runs) == 1 else OUTSIDE


def _detached(step: Document) -> Document:
    copy = step.copy()
    if "attributes" in copy:
        copy["attributes"] = copy["attributes"].copy()
    return copy


def milliseconds_since(began: float) -> float:
    return round((time.perf_counter() - began) * 1000, 3)
