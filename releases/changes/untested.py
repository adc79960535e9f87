"""Which changes to tools no trial ran, and which of their effects no trial could show."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from contracts.activity import text_of
from contracts.run import RunDocument
from releases.changes.tokens import SUFFIXES
from releases.changes.units import CodeChanges, CodeUnit, reached, setter_of
from releases.gate.facts import Untested
from replay.runner.transcript import ToolUse


class Uses(NamedTuple):
    """One tool on one item, in each trial that called it."""

    baseline: list[ToolUse]
    revision: list[ToolUse]


def changed_names(changes: CodeChanges) -> list[str]:
    """What a model might call each unit that leads to a change."""
    return sorted({name for unit in changes.units for name in unit.names})


def ran_in_trials(uses: Iterable[ToolUse]) -> set[str]:
    """The tools that ran in a trial's own process, and not in a copy of the agent."""
    return {use.tool for use in uses if use.ran and use.via != "gateway"}


def unrun_code(
    changes: CodeChanges,
    tools: Mapping[str, Collection[str]],
    uses: Sequence[ToolUse],
    lines: Mapping[str, Collection[int]],
) -> Iterator[Untested]:
    """`uses` and `lines` are the new revision's.

    `tools` are those known from elsewhere than the source, each with its `same_fields`.
    """
    units, names = changes.units, {*tools, *changes.tools}
    roots: dict[str, list[int]] = defaultdict(list)
    for at, unit in enumerate(units):
        for name in names.intersection(unit.names):
            roots[name].append(at)

    def parts(tool: str) -> set[int]:
        shown = {setter_of(f".{field}") for field in tools.get(tool, ())}
        return reached(roots[tool], lambda at: (each for each in units[at].uses if units[each].name not in shown))

    used = {tool: parts(tool) for tool in roots}
    ran = ran_in_trials(uses)
    ran_in_copies = {use.tool for use in uses} - ran - {use.tool for use in uses if not use.ran}
    hooked = {use.tool for use in uses if use.via == "hook"}
    unaltered = ran - {use.tool for use in uses if use.differs}

    def entered(unit: CodeUnit, ranges: int | None = None) -> bool:
        seen = lines.get(unit.file, ())
        return all(any(first <= line <= last for line in seen) for first, last in unit.needs[:ranges])

    def looked_up(at: int, user: CodeUnit) -> bool:
        """True too where no line is known to name it, as for a file."""
        named = [line for each, line in user.mentions if each == at]
        return not named or any(line in lines.get(user.file, ()) for line in named)

    def tested(tool: str, at: int) -> bool:
        unit = units[at]
        if tool not in ran:
            shared = any(at in used.get(other, ()) for other in unaltered)
            return shared and entered(unit) if unit.kind == "function" else tool in ran_in_copies and _is_data(unit)
        # What makes a value ran when the agent was imported, and a server's lines are another process's.
        traced = tool in hooked and any(units[root].file in lines for root in roots[tool])
        called = reached(
            roots[tool], lambda by: units[by].uses if by in roots[tool] or units[by].kind != "value" else ()
        )
        if traced and unit.kind == "value":
            users = [by for by in used[tool] - {at} if at in units[by].uses]
            return not users or any(by not in called or looked_up(at, units[by]) for by in users)
        return entered(unit) or not traced or not (at in called or entered(unit, 1))

    for tool in sorted(used):
        changed = (at for at in sorted(used[tool]) if units[at].changed and not tested(tool, at))
        yield from (Untested("code", tool, units[at].file, units[at].name) for at in changed)
    if any(use.via == "gateway" for use in uses):
        skipped = _between(units, {at for start in roots.values() for at in start})
        yield from (Untested("code", "", unit.file, unit.name) for unit in skipped if unit.changed and not unit.raised)
    yield from (Untested("code", "", file, "the code that calls the entry point") for file in changes.callers)
    yield from (Untested("code", tool, "the removal of its function") for tool in sorted(names & {*changes.lost} - ran))
    yield from (Untested("code", "", file, f"{name}, which counts across requests") for file, name in changes.counters)
    if uses:
        yield from (Untested("code", "", file) for file in changes.unplaced)


def _between(units: Sequence[CodeUnit], tools: set[int]) -> list[CodeUnit]:
    """The code between the model and these tools. An entry of a table, as in `"refund": pay`, is its function."""
    entered = (each for at in tools if units[at].kind == "value" for each in units[at].uses)
    own = tools | {at for at in entered if units[at].kind == "function"}
    dispatches = (at for at, unit in enumerate(units) if unit.kind == "dispatch")
    return [units[at] for at in sorted(reached(dispatches, lambda at: set(units[at].uses) - own))]


def _is_data(unit: CodeUnit) -> bool:
    """All that a read with no hook can test. Its copy makes one call, and shows no lines and no state that it keeps."""
    return unit.kind == "value" and not unit.name and not unit.file.endswith((".py", *SUFFIXES))


def same_fields(items: Collection[Uses]) -> set[str]:
    """The fields of a tool's context that had one value in all trials of an item. What sets them has been tested."""
    both = [item.baseline + item.revision for item in items if item.baseline and item.revision]
    paths = {path for uses in both for path in uses[0].marks}
    unlike = {path for path in paths for uses in both if len({use.marks.get(path) for use in uses}) > 1}
    opaque = {path for path in paths for uses in both if "object" in uses[0].marks.get(path, ())}
    return {path.rpartition(".")[2] for path in paths} - {path.rpartition(".")[2] for path in unlike | opaque}


def other_context(tool: str, items: Sequence[Uses], fields: Collection[str] | None) -> Iterator[Untested]:
    """The fields that were always filled and no longer are, or that settled on another value.

    `fields` are those that the tool may read, if its source was found.
    """
    unrun = [item for item in items if item.baseline and item.revision and not any(use.ran for use in item.revision)]
    paths = {
        path for item in unrun for use in item.baseline for path in use.marks if not path.startswith(ToolUse.ANSWER)
    }
    for path in sorted(paths):
        if fields is not None and path.rpartition(".")[2] not in fields:
            continue
        absent = () if fields is None else ("",)
        always_filled = all(all(use.marks.get(path, ("",))) for item in items for use in item.baseline)
        empty = [[use.marks.get(path, absent) == ("",) for use in item.revision] for item in unrun]
        # A model may, once in a while, call a tool before whatever fills its context.
        emptied = all(map(all, empty)) or any(all(trials) and len(trials) > 1 for trials in empty)
        if (always_filled and emptied) or (fields is not None and _settled_apart(path, items, unrun)):
            yield Untested("context", tool, name=path)


def answers_apart(items: Sequence[Uses], among: Iterable[Uses]) -> bool:
    """Whether, on one of these items, the two revisions' tools steadily answer the same call differently."""
    among = list(among)
    paths = {path for item in among for use in item.baseline for path in use.marks if path.startswith(ToolUse.ANSWER)}
    return any(_settled_apart(path, items, among) for path in paths)


def answers_differ(item: Uses) -> bool:
    """Whether the agent got another answer from the new revision's tool than it would from the baseline's."""
    if any(use.differs for use in item.revision) and not any(use.differs for use in item.baseline):
        return True
    old, new = ({path: marks for use in side for path, marks in use.marks.items()} for side in item)
    return any(path.startswith(ToolUse.ANSWER) and old[path] != new[path] for path in old.keys() & new.keys())


def reaches_the_reply(tool: str, baseline: Sequence[RunDocument], revision: Sequence[RunDocument]) -> bool:
    """Whether the replies lost or gained a word that all of one side's have.

    A model puts an answer in its own words, so any such word counts, unless the answer has only grown.
    """
    before, after = ([set(_words(run.outcome and run.outcome.reply)) for run in runs] for runs in (baseline, revision))
    old, new = (
        _words([step.error or step.output for step in runs[0].steps if step.name == tool])
        for runs in (baseline, revision)
    )
    lost, gained = set.intersection(*before).difference(*after), set.intersection(*after).difference(*before)
    remaining = iter(new)
    only_grew = all(word in remaining for word in old)
    return bool(gained.intersection(new).difference(old) if only_grew else gained | lost)


def _settled_apart(path: str, items: Sequence[Uses], among: Sequence[Uses]) -> bool:
    """A value counts only if it is the same in every trial of an item, and some item had several."""

    def marks(uses: Sequence[ToolUse]) -> list[tuple[str, ...]]:
        return [use.marks[path] for use in uses if path in use.marks]

    sides = [marks(side) for item in items for side in item]
    steady = all(len(set(side)) <= 1 for side in sides) and any(len(side) > 1 for side in sides)
    pairs = ((marks(item.baseline), marks(item.revision)) for item in among)
    return steady and any(old and new and set(old[0]).isdisjoint(new[0]) for old, new in pairs)


def _words(value: object) -> list[str]:
    return re.findall(r"\d+|[^\W\d_]+", text_of(value).replace("\\n", " ").casefold())
