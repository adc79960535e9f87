"""What every report says, in the same words."""

from collections.abc import Iterable, Iterator, Sequence

from contracts.assessment import RUBRIC
from contracts.prices import total
from contracts.revision import revision_label
from kernel.documents import printable
from releases.evidence.statement import EarlierBlock, GateRecord, RevisionRecord
from releases.gate.analysis import Analysis
from releases.gate.conditions.result import count, fill_misses, listed
from releases.gate.conditions.validity import difference
from releases.gate.facts import ItemTrials
from releases.gate.tallies import tally
from releases.gate.verdict import ItemResult

_BLOCKS_TOLD = 3
_CONTROLS = dict.fromkeys([*range(32), *range(127, 160), 65534, 65535], " ")


def headline(record: GateRecord) -> str:
    passed = "Passed, but not for approval" if record.dataset.approval_obstacle else "Ready for approval"
    if record.facts.baseline_obstacle:
        passed += ", with no baseline to compare with"
    state = "Blocked" if record.verdict.blocking else passed
    return f"{state}: release {record.release} of {record.agent}"


def bindings(record: GateRecord) -> list[tuple[str, str]]:
    dataset, drop = record.dataset, record.verdict.detectable_drop
    sensitivity = f"can detect a drop of {count(drop, 'point')} or more" if drop else "only per-item tests apply"
    return [
        ("New revision", revision(record.revision)),
        ("Baseline", revision(record.baseline) if record.baseline else "none"),
        ("Dataset", f"{dataset.name} v{dataset.version} ({count(len(record.facts.items), 'item')}; {sensitivity})"),
    ]


def untested(record: GateRecord) -> list[str]:
    """What the verdict does not speak for."""
    declared = (each for each in record.verdict.conditions if each.name == "untested" and not each.blocks)
    found = [each.reason for each in declared if record.facts.untested or each.status == "not_required"]
    if (tested := record.facts.tested) and not any(tested in each for each in found):
        found.insert(0, f"Whoever gated says how it was tested: “{tested}”")
    items = record.facts.items
    if record.facts.baseline_obstacle:
        found += [each.reason for each in record.verdict.conditions if each.name == "baseline" and not each.blocks]
    elif record.baseline and record.baseline.fingerprint == record.revision.fingerprint:
        found.append("The new revision is the baseline itself, so no regression could show.")
    if partial := record.dataset.approval_obstacle:
        found.append(partial)
    elif others := record.dataset.others:
        found.append(f"The agent's other datasets were not run: {listed(others)}.")
    if items and all(item.case and item.role != "guard" for item in items):
        found.append(
            "Every item is a past failure, so an agent that overcorrects may pass. "
            "Add good runs with `resolveai dataset sample`."
        )
    if RUBRIC not in record.evaluators and any(item.known_good and not item.ties for item in items):
        found.append("No judge read the replies, so a wrong claim that has the right figures could pass.")
    return [*found, *_unseen_items(record)]


def cost(record: GateRecord) -> str:
    """Of the trials that this gate ran, on both sides."""
    trials = {each.id: each for item in record.facts.items for each in item.baseline + item.candidate + item.replaced}
    run = [trial for trial in trials.values() if not trial.reused]
    spent = total(each for trial in run for each in (trial.spent, trial.extra_spent))
    answers = sum(trial.reused_answers for trial in run)
    kept = (len(trials) - len(run), "earlier trial"), (answers, "model answer")
    reused = " and ".join(count(*each) for each in kept if each[0])
    told = f"{count(len(run), 'trial')} run" + (f": {spent}." if spent.calls or answers else ".")
    return f"{told} Reused {reused}." if reused else told


def caveats(record: GateRecord) -> list[str]:
    """What else does not block, and an approver must still know."""
    found = []
    if settings := record.revision.overridden:
        found.append(f"It ran with its own {listed(settings)}, so this evidence does not speak for a commit.")
    elif record.branch and not record.revision.commit:
        found.append("It has uncommitted changes, so this evidence does not vouch for any commit.")
    if "model" in record.facts.declared and (models := difference(Analysis(record.facts), "model")):
        found.append(f"It changes the model: {models}.")
    if unfixed := record.verdict.still_failing:
        found.append(f"Not fixed by this release: {_titles(unfixed)}.")
    for fix in record.verdict.fixes:
        if fix.remediation is None and fix.status != "fixed":
            found.append(f"“{', '.join(fix.titles)}” is `{fix.status}`, which resolves nothing.")
    if outdated := [item for item in record.facts.items if item.outdated]:
        found.append(f"Judged by a contract that its scenario has since changed: {_titles(outdated)}.")
    found += [f"{name} both proposed this change and reviewed its tests." for name in record.in_both_roles]
    return [*found, *_earlier(record.earlier_blocks)]


def _unseen_items(record: GateRecord) -> Iterator[str]:
    """Those that block are named among the reasons instead."""
    blocking = {item.key for item in record.verdict.items if item.status == "blocking"}
    rest = [item for item in record.facts.items if item.key not in blocking]
    counted = [item for item in rest if not item.exempt]
    if unjudged := [item for item in counted if tally(item.candidate).unknown]:
        yield f"Some trials of the new revision could not be judged: {_titles(unjudged)}. {fill_misses(unjudged)}"
    if unread := [item for item in counted if item.unread]:
        yield f"The replies say something new that nothing checks, so read them: {_titles(unread)}."
    if freed := [item for item in counted if item.lost_rule]:
        yield f"The prompt has lost a rule that nothing checks, so read the replies of: {_titles(freed)}."
    failing = (item for item in counted if not tally(item.baseline + item.candidate).passed)
    if idle := [item for item in failing if not item.known_failure]:
        yield f"No trial passed on either side, so no regression could show: {_titles(idle)}."
    for guard in dict.fromkeys(item.missing_guard for item in counted if item.missing_guard):
        yield f"No item needs a call of {guard.tool}, which a good run makes. Add one with `{guard.command}`."
    if unusable := [item for item in rest if item.exempt == "unusable"]:
        yield f"Set aside, since they cannot be replayed with their other ids: {_titles(unusable)}."
    if exempt := [item for item in rest if item.exempt == "quarantined"]:
        yield f"Quarantined, and so unable to block: {_titles(exempt)}."


def _titles(items: Iterable[ItemTrials | ItemResult]) -> str:
    return listed([f"“{item.title}”" for item in items])


def _earlier(blocks: Sequence[EarlierBlock]) -> Iterator[str]:
    related = [block for block in blocks if not block.elsewhere]
    for block in related[:_BLOCKS_TOLD]:
        what = f"release {block.release}" if block.release else "a verification"
        yield f"Did not pass earlier, as {what} of {block.revision}: {' '.join(block.reasons[:1])}"
    if (untold := len(related) - _BLOCKS_TOLD) > 0:
        yield f"The evidence lists {count(untold, 'more block')}."
    if others := [f"release {block.release} ({block.branch or 'no branch'})" for block in blocks if block.elsewhere]:
        yield f"Did not pass lately, on other branches: {listed(others)}."


def revision(record: RevisionRecord) -> str:
    return revision_label(record.name, record.commit, record.fingerprint)


def spaced(name: str) -> str:
    return name.replace("_", " ")


def one_line(text: str) -> str:
    """Users' text, without the characters that XML cannot hold or that would end a table's row."""
    return printable(text).translate(_CONTROLS)
