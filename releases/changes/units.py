"""The parts that a source is cut into, and the graph of those that lead to a change."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal, TypeAlias, TypeVar

from kernel.documents import Document

T = TypeVar("T")
Kind: TypeAlias = Literal["function", "value", "dispatch", "caller"]
"""A `value` is a constant, file, package or setting. A `dispatch` hands the model's calls to the tools."""
Key: TypeAlias = tuple[str, str]
"""A file, and a name in it. The name is empty for the whole file."""
Lines: TypeAlias = tuple[int, int]

DISPATCH = "the code that calls the tools"
TOOL_CALL = re.compile(r"tool_?(call|use|result)|function_?call|^arguments$", re.IGNORECASE)
"""What the providers' formats call a model's request for a tool."""

TURN_LIMIT = re.compile(r"max_?(turns|steps|rounds|iter\w*)|stop_?when|recursion_?limit", re.IGNORECASE)
TIME_LIMIT = re.compile(r"time_?out|deadline|wait_for|fail_after|move_on_after|^alarm$|abort_?signal", re.IGNORECASE)
SETS_UP = re.compile(r"_?(init|set|configure|load|boot|connect|prepare|register|ensure|seed|start_?up)", re.IGNORECASE)
"""Functions that fill in what other code uses. To call one is part of that, wherever the call is."""
FOR_THE_MODEL = re.compile(r"prompt$|^(instructions?|messages|history)$")
"""Arguments that only a model reads, which every trial tests."""

_TEST = re.compile(r"(^|/)(tests?|__tests__|spec)/|(^|/)(test_[^/]*|conftest\.py)$|[._](test|spec)\.\w+$")


@dataclass
class Unit:
    kind: Kind
    digest: str
    """Of what it does. Comments, layout, documentation and the names of local variables are left out."""
    uses: set[Key] = field(default_factory=set)
    names: dict[str, int] = field(default_factory=dict)
    """What a model might call it, each with how plainly the source says so. The plainest claim to a name wins."""
    words: set[str] = field(default_factory=set)
    """The names of the fields that it may read."""
    entries: dict[str, set[str]] = field(default_factory=dict)
    """For such a field, the entries that it takes of it, as in `["model"]["name"]`. An empty one is the whole."""
    searched: set[Key] = field(default_factory=set)
    """Those of its uses in which it looks something up by a computed key."""
    mentions: dict[Key, list[int]] = field(default_factory=dict)
    """The lines of a function's body that name each unit."""
    spelling: Sequence[object] = ()
    """The words that its digest is of."""
    span: Lines = (0, 0)
    statements: list[tuple[str, Lines]] = field(default_factory=list)


@dataclass
class Outline:
    units: dict[Key, Unit] = field(default_factory=dict)
    tools: set[str] = field(default_factory=set)
    """The names that the source itself shows to be tools'."""
    counters: set[Key] = field(default_factory=set)
    """Variables that count across requests, and that a condition reads. Each trial finds them at their start."""
    entry: set[Key] = field(default_factory=set)
    callers: set[Key] = field(default_factory=set)
    """The functions that lead to the entry point. What counts of each is a unit of its own, a `caller`."""


class CodeUnit(Document):
    file: str
    name: str
    kind: Kind
    changed: bool = False
    uses: tuple[int, ...] = ()
    """Positions among the units."""
    names: tuple[str, ...] = ()
    """A tool by one of these names is this unit."""
    needs: tuple[Lines, ...] = ()
    """For a changed function to have run, a line in each of these ranges must have."""
    mentions: tuple[tuple[int, int], ...] = ()
    """Pairs of a unit's position, and a line of this function that names it."""
    raised: bool = False
    """Its only change is a higher limit on turns. The gateway's own loop has none, so the trials did test that."""


class CodeChanges(Document):
    """It holds names and line numbers, and no source, so a CI job can send it."""

    units: tuple[CodeUnit, ...] = ()
    tools: dict[str, tuple[str, ...]] = {}
    """The tools that the source shows, each with the names of the fields that it may read."""
    packages: dict[str, tuple[str, ...]] = {}
    """What each of those tools imports, and under no name, what the code that calls the tools reaches."""
    unplaced: tuple[str, ...] = ()
    """Changed source files of an agent in which no tool could be found. Any of them may hold one."""
    callers: tuple[str, ...] = ()
    """Files that call the entry point, and have changed what they do to its input or its reply."""
    lost: tuple[str, ...] = ()
    """Names that had a function and have none now, though a schema or some other text still gives them."""
    counters: tuple[Key, ...] = ()
    """Those that the baseline lacks."""

    @property
    def moves_a_time_limit(self) -> bool:
        return any(TIME_LIMIT.search(unit.name) for unit in self.units)

    def __post_init__(self) -> None:
        if any(not 0 <= used < len(self.units) for unit in self.units for used in unit.uses):
            raise ValueError("`uses` must hold positions among `units`")


def is_test(file: str) -> bool:
    return _TEST.search(file) is not None


def reached(start: Iterable[T], following: Callable[[T], Iterable[T]]) -> set[T]:
    found, due = set(), list(start)
    while due:
        if (each := due.pop()) not in found:
            found.add(each)
            due += following(each)
    return found


def users_of(units: Mapping[Key, Unit]) -> dict[Key, list[Key]]:
    users = defaultdict(list)
    for key, unit in units.items():
        for used in unit.uses:
            users[used].append(key)
    return users


def setter_of(field: str) -> str:
    """The name of the unit that holds every statement which sets it."""
    return f"the code that sets {field}"


def calls_of(function: str) -> str:
    return f"the calls of {function}"
