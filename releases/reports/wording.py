"""What every report says, in the same words."""

from collections.abc import Iterator, Sequence

from releases.evidence.statement import EarlierBlock, GateRecord, RevisionRecord
from releases.gate.conditions.result import count, listed
from resolveai.kernel.documents import printable

_BLOCKS_TOLD = 3
_CONTROLS = dict.fromkeys([*range(32), *range(127, 160), 65534, 65535], " ")


def headline(record: GateRecord) -> str:
    passed = "Passed, but not for approval" if record.dataset.why_partial else "Ready for approval"
    state = "Blocked" if record.verdict.blocking else passed
    return f"{state}: release {record.release} of {record.agent}"


def bindings(record: GateRecord) -> list[tuple[str, str]]:
    dataset, drop = record.dataset, record.verdict.detectable_drop
    trials = [trial for item in record.facts.items for trial in item.baseline + item.candidate]
    reused = len({trial.id for trial in trials if trial.reused})
    sensitivity = f"can detect a drop of {count(drop, 'point')} or more" if drop else "only per-item tests apply"
    return [
        ("Candidate", revision(record.revision)),
        ("Baseline", revision(record.baseline) if record.baseline else "none"),
        ("Dataset", f"{dataset.name} v{dataset.version} ({count(len(record.facts.items), 'item')}; {sensitivity})"),
        ("Trials", f"{len({trial.id for trial in trials})}" + (f", {reused} of them reused" if reused else "")),
    ]


def caveats(record: GateRecord) -> list[str]:
    """What does not block, and an approver must still know."""
    found = []
    if record.facts.baseline_obstacle:
        found += [each.reason for each in record.verdict.conditions if each.name == "baseline" and not each.blocks]
    elif record.baseline and record.baseline.fingerprint == record.revision.fingerprint:
        found.append("The candidate is the baseline itself, so no regression could show.")
    if settings := record.revision.overridden:
        found.append(f"It ran with its own {listed(settings)}, so this evidence does not speak for a commit.")
    elif record.branch and not record.revision.commit:
        found.append("Its files are not those of a commit, so this evidence speaks for no commit.")
    if record.facts.items and all(item.case and item.role != "guard" for item in record.facts.items):
        found.append(
            "Every item is a past failure, so an agent that overcorrects, or does nothing, may pass. "
            "Add good runs with `resolveai dataset sample`."
        )
    if unfixed := record.verdict.still_failing:
        found.append(f"Not fixed by this release: {listed([f'“{item.title}”' for item in unfixed])}.")
    for fix in record.verdict.fixes:
        if fix.remediation is None and fix.status != "fixed":
            found.append(f"“{', '.join(fix.titles)}” is `{fix.status}`, which resolves nothing.")
    if partial := record.dataset.why_partial:
        found.append(partial)
    elif others := record.dataset.others:
        found.append(f"The agent's other datasets were not run: {listed(others)}.")
    if outdated := [f"“{item.title}”" for item in record.facts.items if item.outdated]:
        found.append(f"Judged by a contract that its scenario has since changed: {listed(outdated)}.")
    return [*found, *_earlier(record.earlier_blocks)]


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
    return f"{record.name} ({record.fingerprint[:8]})" if record.fingerprint else record.name


def spaced(name: str) -> str:
    return name.replace("_", " ")


def one_line(text: str) -> str:
    """Users' text, without the characters that XML cannot hold or that would end a table's row."""
    return printable(text).translate(_CONTROLS)
