"""What a comparison's trials leave untested of the changes to the agent's tools, as facts for the gate."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from typing import TypeAlias, TypeVar

from contracts.contract import Contract
from contracts.matchers import options
from contracts.run import RunDocument
from contracts.statistics import Table, paired_p
from kernel.errors import Problem
from releases.changes.comparison import code_changes
from releases.changes.resources import PACKAGES
from releases.changes.units import CodeChanges
from releases.changes.untested import (
    Uses,
    answers_apart,
    answers_differ,
    other_context,
    ran_in_trials,
    reaches_the_reply,
    same_fields,
    unrun_code,
)
from releases.gate.facts import Untested
from releases.models import Comparison
from releases.selectors import chosen_baseline
from releases.upgrades import alter_replies
from replay.models import FrozenItem, Trial
from replay.runner.transcript import ToolUse
from replay.sources.loader import Loaded
from replay.sources.revisions import settings_of
from replay.sources.snapshots import kept_tree, runnable_tree
from replay.sources.trees import Tree
from runs.models import Agent, Payload, Revision
from runs.selectors import tool_effects

_REPLIES_READ = 6
"""Of each side of an item."""
_WORDING_ALPHA = 0.01
T = TypeVar("T")
_Sides: TypeAlias = dict[int, tuple[list[T], list[T]]]
"""For each item, what the baseline's trials had and what the revision's had."""


def changes_between(baseline: Revision, revision: Revision) -> CodeChanges:
    """This reads both sources, so it belongs outside any action."""
    return code_changes(files_of(baseline), files_of(revision))


def changes_since_last_seen(revision: Revision) -> CodeChanges:
    """With no baseline: since the last source that was ready or, before that, the first that was copied."""
    ready = revision.agent.comparisons.filter(release__tag="", blocked=False).exclude(verdict=None).order_by("-pk")
    copied = revision.agent.revisions.order_by("pk")
    known = (*(each.revision for each in ready.select_related("revision").only("revision")[:1]), *copied)
    return changes_between(next((each for each in known if kept_tree(each.source.tree or "")), revision), revision)


def files_of(revision: Revision) -> Loaded:
    try:
        return Loaded(revision.source, runnable_tree(settings_of(revision.agent), revision.source))
    except Problem:  # This machine may hold only the stored copy, which has the code and the digests of the rest.
        return Loaded(revision.source, kept_tree(revision.source.tree or "") or Tree(()))


def untested(comparison: Comparison) -> tuple[Untested, ...]:
    baseline, changes = comparison.baseline, comparison.code_changes
    if baseline is None or comparison.terms.baseline_obstacle:
        called = {tool: () for tools in comparison.trials.values_list("tools", flat=True) for tool in tools}
        return tuple(unrun_code(changes or CodeChanges(), called, [ToolUse(tool) for tool in called], {}))
    if changes is None:
        return (Untested("unread"),)
    uses: dict[str, dict[int, Uses]] = defaultdict(lambda: defaultdict(lambda: Uses([], [])))
    passes: _Sides[int] = defaultdict(lambda: ([], []))
    calls: _Sides[Counter[str]] = defaultdict(lambda: ([], []))
    lines: dict[str, set[int]] = defaultdict(set)
    columns = "item", "revision__fingerprint", "verdict", "run", "tools", "tool_uses", "lines"
    for row in comparison.trials.filter(state=Trial.State.JUDGED).order_by("pk").values_list(*columns, named=True):
        is_new = row.revision__fingerprint == comparison.revision.fingerprint
        if row.verdict == "pass":
            passes[row.item][is_new].append(row.run)
        if row.verdict == "pass" or not is_new:
            calls[row.item][is_new].append(Counter(row.tools))
        for use in row.tool_uses:
            uses[use.tool][row.item][is_new].append(use)
        for file, numbers in row.lines.items() if is_new else ():
            lines[file].update(numbers)
    own = [use for items in uses.values() for item in items.values() for use in item.revision]
    known = {tool: same_fields(uses.get(tool, {}).values()) for tool in (*uses, *tool_effects(comparison.agent.name))}
    found = list(unrun_code(changes, known, own, lines))
    found += _upgrades(comparison.revision, baseline, changes, own)
    found += [Untested("upgraded reply")] if alter_replies(comparison) else []
    for tool, items in sorted(uses.items()):
        found += other_context(tool, list(items.values()), changes.tools.get(tool))
        found += _other_answers(tool, items, passes)
        found += reworded(tool, items.values())
    return (*dict.fromkeys(found), *_guesses(comparison.agent, calls))


def reworded(tool: str, items: Collection[Uses]) -> Iterator[Untested]:
    """A recording may answer for a search that could not run only while both sides reword it alike."""
    if any(use.reworded for item in items for use in item.revision):
        drifted = paired_p(map(_near_the_recording, items)) < _WORDING_ALPHA
        yield Untested("other wording" if drifted else "reworded", tool)


def _near_the_recording(item: Uses) -> Table:
    """How many trials of each side are in the nearer half of all. Where that half ends does not depend on the side."""
    before, now = ([use.reworded for use in side] for side in item)
    both = before + now
    limit = min(sorted(set(both)), key=lambda words: abs(2 * sum(each <= words for each in both) - len(both)))
    return Table(sum(each <= limit for each in before), len(before), sum(each <= limit for each in now), len(now))


def _upgrades(
    revision: Revision, baseline: Revision, changes: CodeChanges, uses: Sequence[ToolUse]
) -> Iterator[Untested]:
    """Both sides run on today's packages, so an upgrade shows only beside what the baseline had when it was chosen."""
    chosen = chosen_baseline(baseline.agent)
    known = [*([chosen.revision] if chosen and chosen.revision else []), *baseline.agent.revisions.order_by("pk")]
    then = next(
        (each.source.versions for each in known if each.source.tree == baseline.source.tree and each.source.versions),
        {},
    )
    ran = ran_in_trials(uses) - {use.tool for use in uses if use.set_aside}
    if not any(use.via == "gateway" for use in uses):
        ran.add("")  # The code between the model and the tools, which only the gateway skips.
    for tool, names in changes.packages.items():
        for name in names if tool not in ran else ():
            if name in then and revision.source.versions.get(name, then[name]) != then[name]:
                yield Untested("code", tool, PACKAGES, name)


def _guesses(agent: Agent, calls: _Sides[Counter[str]]) -> Iterator[Untested]:
    """Further calls that pass only because their tool's name sounds harmless."""
    for tool in (
        agent.tools.filter(guessed=True).exclude(effect="write").order_by("name").values_list("name", flat=True)
    ):
        more = [
            item
            for item, (before, after) in calls.items()
            if before and after and min(each[tool] for each in after) > max(each[tool] for each in before)
        ]
        contracts = (item.spec.contract for item in FrozenItem.objects.filter(pk__in=more) if item.spec)
        if any(_would_rule_out(contract, tool) for contract in contracts if contract):
            yield Untested("guess", tool)


def _would_rule_out(contract: Contract, tool: str) -> bool:
    allowed = {option.name for action in (*(contract.actions or ()), *contract.allowed) for option in options(action)}
    return contract.rules_out_other_writes and tool not in allowed


def _other_answers(tool: str, items: dict[int, Uses], passes: _Sides[int]) -> Iterator[Untested]:
    every = list(items.values())
    if answers_apart(every, (item for item in every if not any(use.ran for use in item.revision))):
        yield Untested("unserved answer", tool)
        return
    for key, item in items.items():
        if all(passes[key]) and any(use.ran for use in item.revision) and answers_differ(item):
            before, after = map(_documents, passes[key])
            if before and after and reaches_the_reply(tool, before, after):
                yield Untested("unjudged answer", tool)
                return


def _documents(runs: Sequence[int]) -> list[RunDocument]:
    documents = Payload.objects.filter(pk__in=runs[:_REPLIES_READ]).order_by("pk").values_list("document", flat=True)
    return [document for document in documents if document]
