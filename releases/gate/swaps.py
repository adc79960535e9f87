"""Items on which the new revision's passing replies may change what the baseline always says."""

from collections.abc import Sequence

from contracts.statistics import Table, fisher_p, holm
from releases.gate.analysis import Analysis
from releases.gate.facts import GateTrial, ItemTrials
from releases.gate.tallies import Reading, after, read

_FEWEST_PASSES = 3


def suspected(analysis: Analysis) -> list[Reading]:
    """The first trials of each item whose passes mostly show it so far and then, if they still do, fresh ones.

    One that shows it only now and then needs more of those.
    """
    first, policy, found = analysis.first, analysis.policy, []
    for item in analysis.items:
        marks = _marks(item.candidate[: len(first)]) or _marks(item.candidate)[:1]
        if marks and sum(marks) >= policy.suspect_loss * len(marks):
            early = len(item.candidate) < len(first)
            found.append(read(item, first if early else after(first, policy.confirmation_trials)))
        elif sum(_marks(item.candidate[: policy.confirmation_trials])) > 1:
            found.append(read(item, range(policy.confirmation_trials, policy.retry_trials)))
    return found


def additions(analysis: Analysis) -> list[Reading]:
    """Enough trials of each item whose every new reply so far says something new, to show whether it always does."""
    enough = (analysis.first, range(analysis.policy.confirmation_trials))
    items = (item for item in analysis.items if item.unread and not item.known_failure)
    return [read(item, enough[len(item.candidate) >= len(analysis.first)]) for item in items]


def confirmed(analysis: Analysis) -> list[ItemTrials]:
    suspects = [each for each in suspected(analysis) if each.window.start and each.complete]
    fresh = [_marks(each.item.candidate[each.window.start : each.window.stop]) for each in suspects]
    tables = (
        Table(each.baseline.passed, each.baseline.passed, marks.count(False), len(marks))
        for each, marks in zip(suspects, fresh, strict=True)
    )
    adjusted = holm([fisher_p(table) for table in tables])
    # One changed price can touch so many items that Holm alone would excuse even those that show it every time.
    return [
        each.item
        for each, marks, p in zip(suspects, fresh, adjusted, strict=True)
        if p < analysis.policy.confirmation_alpha or (all(marks) and len(marks) >= _FEWEST_PASSES)
    ]


def _marks(trials: Sequence[GateTrial]) -> list[bool]:
    return [trial.other_figure for trial in trials if trial.outcome == "pass"]
