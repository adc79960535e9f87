"""From two revisions' sources to the units that changed, and the ways by which a tool reaches them."""

import functools
import re
from collections import defaultdict
from collections.abc import Callable, Iterable
from contextlib import suppress

from releases.changes.modules import Modules
from releases.changes.python import PythonOutline
from releases.changes.refactors import Refactors
from releases.changes.refactors.syntax import syntax_of
from releases.changes.resources import PACKAGES, Resources
from releases.changes.settings import split_settings
from releases.changes.tokens import SUFFIXES, TokenOutline
from releases.changes.units import (
    TURN_LIMIT,
    CodeChanges,
    CodeUnit,
    Key,
    Lines,
    Outline,
    Unit,
    is_test,
    reached,
    setter_of,
    users_of,
)
from replay.sources.loader import Loaded

_QUOTED = re.compile(rb"""(?:["']|name: )(\w+)(?=["'\n])""")


def code_changes(baseline: Loaded, revision: Loaded) -> CodeChanges:
    entry = revision.source.entry or ""
    parse = functools.cache(syntax_of)  # Reading the baseline rewrites the trees, so that comes last.
    new, is_python = _outline(revision, entry, refactors := Refactors(parse))
    same = (baseline.source.tree, baseline.source.config) == (revision.source.tree, revision.source.config)
    with suppress(RecursionError):
        refactors = Refactors(parse, baseline.tree.files, revision.tree.files)
    old = new if same else _outline(baseline, baseline.source.entry or entry, refactors)[0]
    twins = _twins(old, new)
    changed = {key for key, unit in new.units.items() if _differs(unit, old.units.get(twins[key]), twins)}
    gone = old.units.keys() - twins.values()
    for key in new.units.keys() - changed:
        # What an unchanged unit used, and is no longer there, such as a data file.
        for lost in old.units[twins[key]].uses & gone:
            new.units[key].uses.add(lost)
            new.units[lost] = Unit("value", "")
            changed.add(lost)
    users = users_of(new.units)
    place = {key: position for position, key in enumerate(sorted(reached(changed, users.__getitem__)))}
    claims = _claims(new)

    def described(key: Key) -> CodeUnit:
        unit = new.units[key]
        uses = tuple(sorted(place[used] for used in unit.uses if used in place))
        names = tuple(name for name in unit.names if key in claims[name])
        needs = _needs(unit, key, old, twins) if key in changed and unit.kind == "function" else ()
        mentions = tuple(
            (place[used], line) for used, lines in unit.mentions.items() if used in place for line in lines
        )
        raised = key in changed and _raises_limit(key[1], unit, old.units.get(twins.get(key, key)))
        return CodeUnit(*key, unit.kind, key in changed, uses, names, needs, mentions, raised)

    def uses(key: Key) -> Iterable[Key]:
        return (used for used in new.units[key].uses if used in new.units)

    parts = {tool: reached(claims[tool], uses) for tool in sorted(new.tools) if claims[tool]}
    tools = {
        tool: tuple(sorted({word for key in keys for word in new.units[key].words})) for tool, keys in parts.items()
    }
    parts[""] = reached((key for key, unit in new.units.items() if unit.kind == "dispatch"), uses)
    packages = {tool: tuple(sorted(name for file, name in keys if file == PACKAGES)) for tool, keys in parts.items()}
    whole = (file for file, name in sorted(changed) if not name and file.endswith(SUFFIXES))
    lost_sight = not (is_python or tools or any(unit.kind == "dispatch" for unit in new.units.values()))
    unplaced = tuple(whole) if lost_sight else ()
    claimed = {name for name, keys in claims.items() if keys}
    bodiless = _still_named({*_claims(old), *refactors.renamed} - claimed, revision)
    counters = tuple(sorted(key for key in new.counters if key[1] not in {name for _, name in old.counters}))
    # A further caller leaves the others as they were, unless it takes the place of one.
    is_replaced = any(old.units[key].kind == "caller" for key in gone)
    serving = (key for key in place if new.units[key].kind == "caller" and (twins[key] in old.units or is_replaced))
    callers = tuple(sorted({key[0] for key in serving if changed & _outside_the_agent(key, new, uses)}))
    return CodeChanges(tuple(map(described, place)), tools, packages, unplaced, callers, bodiless, counters)


def _outside_the_agent(caller: Key, outline: Outline, uses: Callable[[Key], Iterable[Key]]) -> set[Key]:
    """What it uses. Members and fields go by name alone, so those that the agent has too are left to the trials."""
    members = {key for key in reached(outline.entry & outline.units.keys(), uses) if "." in key[1]}
    shared = {(file, name) for file, name in outline.units if file == PACKAGES or name.startswith(setter_of("."))}
    ends = members | shared | outline.entry | outline.callers
    return reached([caller], lambda key: {*uses(key)} - ends)


def _outline(revision: Loaded, entry: str, refactors: Refactors) -> tuple[Outline, bool]:
    """With whether its entry point is Python. Other languages then count only as a server that the agent names."""
    resources = Resources(revision.tree.files, revision.source.config)
    modules = Modules(resources, entry, refactors)
    others = [name for name in resources.files if name.endswith(SUFFIXES) and not is_test(name)]
    if modules.has_entry and resources.named.isdisjoint(others):
        others = []
    try:
        parsed, unreadable = PythonOutline(modules, resources).outline, modules.unreadable
    except RecursionError:
        parsed, unreadable = Outline(), {*modules.unreadable, *modules.scopes}
    scanned = TokenOutline([*others, *sorted(unreadable)], resources).outline
    units = resources.units | scanned.units | parsed.units
    tools, counters = parsed.tools | scanned.tools, parsed.counters | scanned.counters
    split_settings(outline := Outline(units, tools, counters, parsed.entry, parsed.callers), resources)
    return outline, modules.has_entry


def _still_named(names: set[str], revision: Loaded) -> tuple[str, ...]:
    texts = (file.content for file in revision.tree.files if names and not is_test(file.name))
    quoted = {name.decode() for text in texts for name in _QUOTED.findall(text)}
    return tuple(sorted(names & quoted))


def _twins(old: Outline, new: Outline) -> dict[Key, Key]:
    """Each new unit's counterpart, which is in another file if it has only moved."""
    moved = {name: (file, name) for file, name in old.units.keys() - new.units.keys() if name}
    return {key: key if key in old.units else moved.get(key[1], key) for key in new.units}


def _differs(unit: Unit, twin: Unit | None, twins: dict[Key, Key]) -> bool:
    if twin is None or twin.digest != unit.digest:
        return bool(twin or unit.digest or unit.kind != "function")
    before = {name: file for file, name in twin.uses if name}
    return any(before.get(key[1], key[0]) != key[0] and twins.get(key) not in twin.uses for key in unit.uses)


def _raises_limit(name: str, unit: Unit, twin: Unit | None) -> bool:
    if twin is None or len(twin.spelling) != len(unit.spelling) or unit.kind == "function":
        return False
    old, new = ([str(word).strip("'") for word in each.spelling] for each in (twin, unit))

    def is_higher(at: int) -> bool:
        lead = new[at - 2] if at > 1 and unit.kind == "dispatch" else ""
        is_limit = lead == "range" or TURN_LIMIT.search(f"{name} {lead}")
        return bool(is_limit) and old[at].isdecimal() and new[at].isdecimal() and float(new[at]) > float(old[at])

    differing = [at for at in range(len(new)) if old[at] != new[at]]
    return bool(differing) and all(map(is_higher, differing))


def _claims(outline: Outline) -> dict[str, list[Key]]:
    best: dict[str, int] = defaultdict(int)
    for unit in outline.units.values():
        best |= {name: max(rank, best[name]) for name, rank in unit.names.items()}
    claims = defaultdict(list)
    for key, unit in outline.units.items():
        for name in (name for name, rank in unit.names.items() if rank == best[name]):
            claims[name].append(key)
    return claims


def _needs(unit: Unit, key: Key, old: Outline, twins: dict[Key, Key]) -> tuple[Lines, ...]:
    """The function itself, and each statement that is new. A new function may hold statements that only moved there."""
    earlier = (
        [twin] if (twin := old.units.get(twins[key])) else [each for at, each in old.units.items() if at[0] == key[0]]
    )
    known = {statement for each in earlier for statement, _ in each.statements}
    return unit.span, *(lines for statement, lines in unit.statements if statement not in known)
