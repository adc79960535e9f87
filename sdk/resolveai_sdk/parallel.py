"""Telling which tool calls ran side by side. Their order is chance, so a replay must not insist on it.

A run's tasks and threads form a tree of strands, with its calls as the leaves. Where strands of one parent overlap in
time, all of their calls are one group.
"""

import itertools
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any

from resolveai_sdk.values import Json

Step = dict[str, Json]

_now = itertools.count(1).__next__
_wave: ContextVar[object] = ContextVar("resolveai_wave", default=None)
_of_task: ContextVar["Strand | None"] = ContextVar("resolveai_strand", default=None)


class _OfThread(threading.local):
    """A thread's strand. A context variable would not do: a pool's work often runs in its submitter's context."""

    strand: "Strand | None" = None


_of_thread = _OfThread()


@contextmanager
def wave(key: object) -> Iterator[None]:
    """Calls under equal keys were started together, even if a quick one is over before the next begins."""
    token = _wave.set(key)
    try:
        yield
    finally:
        _wave.reset(token)


def annotate(step: Step, **attributes: Json) -> None:
    step.setdefault("attributes", {}).update(attributes)


class Strand:
    """A call, an asyncio task, or work that was handed to a thread."""

    def __init__(self, parent: "Strand | None", task: object = None) -> None:
        self.ancestors: tuple[Strand, ...] = (parent, *parent.ancestors) if parent else ()
        self.task = task
        self.began = self.ended = _now()
        self.calls = range(0)
        """Positions among the run's calls, from its first to its last."""
        self.children: list[Strand] = []

    def extend(self) -> None:
        """Note that it has lasted until now."""
        now = _now()
        for strand in (self, *self.ancestors):
            strand.ended = now

    def overlaps(self) -> Iterator[range]:
        """The calls of each two children that overlap."""
        longest = None
        for child in sorted(self.children, key=lambda child: child.began):
            if longest and child.began < longest.ended:
                both = longest.calls, child.calls
                yield range(min(each.start for each in both), max(each.stop for each in both))
            if not longest or child.ended > longest.ended:
                longest = child


def work_as(strand: Strand | None) -> Strand | None:
    """Give this thread its strand, and return the one that it had."""
    before, _of_thread.strand = _of_thread.strand, strand
    return before


class Groups:
    """Gives the steps of each group one number, as `attributes.together`."""

    def __init__(self) -> None:
        self.lock = threading.RLock()
        """Held while a call is added, so that calls are in the same order here as in the run."""
        self._root = Strand(None)
        self._parents = {self._root}
        self._steps: list[Step] = []
        self._wave: object = None
        self._waves: list[range] = []

    def branch(self) -> Strand:
        """A new strand, under that of the task or thread which asks."""
        parent = self._root
        for known in (_of_task.get(), _of_thread.strand):
            if known and known.ancestors[-1] is self._root and len(known.ancestors) > len(parent.ancestors):
                parent = known
        if (task := _current_task()) and task is not parent.task:
            _of_task.set(parent := Strand(parent, task))
        return Strand(parent)

    def begin(self, step: Step) -> Strand:
        call, position = self.branch(), len(self._steps)
        self._steps.append(step)
        for strand, parent in itertools.pairwise((call, *call.ancestors)):
            if not strand.calls:
                parent.children.append(strand)
                self._parents.add(parent)
                if strand.task:  # When it was made is not known.
                    strand.began = call.began
            strand.calls = range(strand.calls.start if strand.calls else position, position + 1)
        call.extend()
        if _wave.get() is not None and _wave.get() == self._wave:
            self._waves.append(range(position - 1, position + 1))
        self._wave = _wave.get()
        return call

    def mark(self) -> None:
        with self.lock:
            found = [*self._waves, *(calls for parent in self._parents for calls in parent.overlaps())]
        number = marked = 0
        for calls in sorted(found, key=lambda calls: calls.start):
            number += calls.start >= marked
            for step in self._steps[max(calls.start, marked) : calls.stop]:
                annotate(step, together=number)
            marked = max(marked, calls.stop)


def _current_task() -> object:
    """Without importing asyncio, and without the exception that it raises where no loop runs."""
    asyncio: Any = sys.modules.get("asyncio")
    return asyncio.current_task() if hasattr(asyncio, "current_task") and asyncio._get_running_loop() else None
