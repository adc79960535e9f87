"""From the steps of runs to recordings, each keyed by tool, arguments and the writes before it."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from itertools import groupby
from typing import Literal, TypeAlias

from contracts.activity import is_call, may_have_acted
from contracts.arguments import essential
from contracts.run import Effect, Step
from kernel.documents import Json
from kernel.hashes import canonical
from replay.items.spec import Recording, ToolError, Write

Key: TypeAlias = tuple[int | None, str, bytes]


def fingerprint_of(arguments: Json, volatile: Collection[str] = ()) -> bytes:
    """A key that is equal for calls that ask the same. A volatile name is left out at any depth."""
    return canonical({} if arguments is None else essential(arguments, volatile))


class Tape:
    """Collects the recordings of an item."""

    def __init__(
        self, effects: Mapping[str, Effect], recordings: Iterable[Recording] = (), writes: Iterable[Write] = ()
    ) -> None:
        self._effects = effects
        self.recordings = list(recordings)
        self.writes = list(writes)
        self._nodes = {_key(write): index for index, write in enumerate(self.writes) if write.group is None}

    def changes_world(self, step: Step) -> bool:
        is_write = is_call(step) and self._effects.get(step.name, "write") == "write"
        return is_write and (step.unanswered or may_have_acted(step.error))

    def add(self, steps: Iterable[Step], origin: Literal["run", "pooled"]) -> range:
        """Add the calls of one run, and return their positions. What is known already stands."""
        known, first = {_key(recording) for recording in self.recordings}, len(self.recordings)
        after = None
        for group in _groups(filter(is_call, steps)):
            written = [step for step in group if self.changes_world(step)]
            parallel = len(group) > 1 and bool(written)
            if origin == "pooled" and (parallel or any(step.unanswered or is_chance(step.error) for step in written)):
                break
            during = len(self.writes) + len(written) - 1 if parallel else None
            for step in group:
                types = step.attributes.get("types")
                recording = Recording(step.name, step.input, step.output, step.error, after, origin, types, during)
                if not (step.unanswered or _key(recording) in known or (origin == "pooled" and is_chance(step.error))):
                    self.recordings.append(recording)
            if parallel:
                self.writes += [Write(step.name, step.input, after, during) for step in written]
                after = during
            elif written:
                after = self.node(written[0].name, written[0].input, after)
        return range(first, len(self.recordings))

    def node(self, tool: str, arguments: Json, after: int | None) -> int:
        write = Write(tool, arguments, after)
        index = self._nodes.setdefault(_key(write), len(self.writes))
        if index == len(self.writes):
            self.writes.append(write)
        return index

    def following(self, steps: Sequence[Step], earlier: Sequence[Step]) -> Sequence[Step]:
        """The steps from the point at which just the writes among `earlier` had been made, if there is one."""
        due = [(step.name, fingerprint_of(step.input)) for step in reversed(earlier) if self.changes_world(step)]
        for position, step in enumerate(steps):
            if not due:
                return steps[position:]
            if self.changes_world(step) and due.pop() != (step.name, fingerprint_of(step.input)):
                break
        return ()


def _groups(calls: Iterable[Step]) -> Iterator[list[Step]]:
    """The SDK marks the calls that were made in parallel. Any other call is a group of one."""
    return (list(group) for _, group in groupby(calls, lambda step: step.attributes.get("together") or object()))


def is_chance(error: ToolError | None) -> bool:
    """Whether it is a timeout or the like: one run's bad luck, which says nothing of the tool."""
    return error is not None and may_have_acted(error)


def _key(call: Recording | Write) -> Key:
    return call.after, call.tool, fingerprint_of(call.arguments)
