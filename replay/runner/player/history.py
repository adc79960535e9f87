"""Where a trial stands among an item's recorded histories, and which recordings hold there."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from typing import NamedTuple

from contracts.arguments import UNDECLARED, Signature, essential, with_defaults, without_rewording
from kernel.documents import Json
from replay.items.recordings import fingerprint_of
from replay.items.spec import ItemSpec, Recording, Script, Write


class Question(NamedTuple):
    tool: str
    arguments: Json
    signature: Signature = UNDECLARED
    is_write: bool = False
    """It is known to be one. The free text of a read is its question, so there any other wording is another call."""

    def is_same(self, recorded: Json) -> bool:
        ours, theirs = (
            essential(with_defaults(each, self.signature), self.signature.volatile)
            for each in (recorded, self.arguments)
        )
        if self.is_write:
            ours, theirs = without_rewording(ours, theirs)
        return fingerprint_of(ours) == fingerprint_of(theirs)


class _Place(NamedTuple):
    node: int | None
    pending: frozenset[int] = frozenset()
    """Midway through a group of writes: those that are still to come."""


class History:
    """A trial can be in several places at once, since volatile arguments make different writes the same."""

    def __init__(self, spec: ItemSpec | Script) -> None:
        self._writes = spec.writes
        self._harmless: set[str] = set()
        self._places = {_Place(None)}
        self._next: dict[int | None, list[int]] = defaultdict(list)
        self._members: dict[int, list[int]] = defaultdict(list)
        for index, write in enumerate(spec.writes):
            self._next[write.after].append(index)
            self._members[self._end(index)].append(index)
        self._write_after = _Index((write.after, write) for write in spec.writes)
        self._recorded_after = _Index((each.after, each) for each in spec.recordings)
        self._recorded_during = _Index((each.during, each) for each in spec.recordings)

    @property
    def nodes(self) -> set[int | None]:
        """The recorded histories that equal the trial's, each by its last write."""
        return {place.node for place in self._places if not place.pending}

    def recordings(self, question: Question) -> list[int]:
        groups = {place.node for place in self._places} - {None}
        return self._recorded_after.find(self.nodes, question) or self._recorded_during.find(groups, question)

    def write(self, question: Question) -> None:
        self._move_to([reached for place in self._places for reached in self._steps(place, question)])

    def would_settle(self, question: Question) -> bool:
        """Whether this write would leave no other of its group to come."""
        return any(not reached.pending for place in self._places for reached in self._steps(place, question))

    def skip(self, tools: Collection[str]) -> None:
        """Pass over the calls of these tools, which were taken for writes and are not."""
        self._harmless.update(tools)
        self._move_to(self._places)

    def _steps(self, place: _Place, question: Question) -> Iterator[_Place]:
        if place.node is not None and place.pending:
            fitting = self._write_after.find([self._writes[place.node].after], question)
            if member := place.pending.intersection(fitting):
                yield _Place(place.node, place.pending - {min(member)})
            return
        firsts = {self._end(index): index for index in reversed(self._write_after.find([place.node], question))}
        yield from (_Place(end, self._due(end) - {index}) for end, index in firsts.items())

    def _move_to(self, places: Iterable[_Place]) -> None:
        reached, self._places = list(places), set()
        while reached:
            if (place := reached.pop()) not in self._places:
                self._places.add(place)
                ends = {self._end(index) for index in self._next[place.node]} if self._harmless else set()
                reached += [_Place(end) for end in ends if not place.pending and not self._due(end)]

    def _due(self, end: int) -> frozenset[int]:
        return frozenset(index for index in self._members[end] if self._writes[index].tool not in self._harmless)

    def _end(self, index: int) -> int:
        group = self._writes[index].group
        return index if group is None else group


class _Index:
    """Finds entries by node and call. Keys are made on demand, since a revision may declare more as volatile."""

    def __init__(self, entries: Iterable[tuple[int | None, Recording | Write]]) -> None:
        self._by_place: dict[tuple[str, int | None], list[tuple[int, Json]]] = defaultdict(list)
        for index, (node, entry) in enumerate(entries):
            self._by_place[entry.tool, node].append((index, entry.arguments))
        self._keyed: dict[tuple[str, int | None, frozenset[str]], dict[bytes, list[int]]] = {}

    def find(self, nodes: Collection[int | None], question: Question) -> list[int]:
        """Those with the very same arguments, or else those that are the same call spelt otherwise."""
        volatile = frozenset(question.signature.volatile)
        wanted = fingerprint_of(question.arguments, volatile)
        found = [index for node in nodes for index in self._keys(question.tool, node, volatile).get(wanted, ())]
        here = (entry for node in nodes for entry in self._by_place.get((question.tool, node), ()))
        return sorted(found or (index for index, recorded in here if question.is_same(recorded)))

    def _keys(self, tool: str, node: int | None, volatile: frozenset[str]) -> dict[bytes, list[int]]:
        if (keyed := self._keyed.get((tool, node, volatile))) is None:
            keyed = self._keyed[tool, node, volatile] = {}
            for index, recorded in self._by_place.get((tool, node), ()):
                keyed.setdefault(fingerprint_of(recorded, volatile), []).append(index)
        return keyed
