"""Writes that block: a forbidden one, one that nobody expected, and one to a file that the baseline leaves alone."""

from collections.abc import Iterable

from releases.gate import strays
from releases.gate.analysis import Analysis
from releases.gate.conditions.result import NO_FIX, Result, about, allow_writes, count, listed
from releases.gate.facts import GateTrial, ItemTrials
from resolveai_sdk.replay import memory, notes

RULE_IT_OUT = "Prevent that call in code, since a prompt only makes it rarer."
_ALLOW_IT = "Remove the call. If it is right, have a QA owner allow it in the item's contract, or declare it a read."
_MAKE_TOOL = "Make the write a tool, or remove it. If it is harmless, list it under `ignore_writes` in resolveai.toml."


def check_forbidden_writes(analysis: Analysis) -> Result:
    """Blocks if a failure that should be fixed shows its wrong write even once, or if only the new revision attempts a
    forbidden write on another item."""
    remediated = list(filter(analysis.remediated, analysis.items))
    if guilty := [item for item in remediated if any(map(item.wrote_wrongly, item.candidate))]:
        return about(guilty, "fail", "The new revision attempted a forbidden write on a remediated item", RULE_IT_OUT)
    if guilty := [reading.item for reading in analysis.newly_forbidden]:
        return about(guilty, "fail", "Only the new revision attempted a forbidden write on", RULE_IT_OUT)
    if not remediated:
        return Result("not_required", NO_FIX)
    return Result("pass", f"No trial of {count(len(remediated), 'remediated item')} attempted a forbidden write.")


def check_new_writes(analysis: Analysis) -> Result:
    """Blocks if only the new revision makes a write that the item does not expect, and fresh trials confirm it."""
    if not (found := strays.confirmed(analysis)):
        return Result("pass", "The new revision makes no unexpected write that the baseline does not.")
    tools = sorted({tool for _, names in found for tool in names})
    reason = f"The new revision makes an unexpected write ({listed(tools)}), which the baseline does not, on"
    items = [item for item, _ in found]
    return about(items, "fail", reason, allow_writes(items) or _ALLOW_IT)


def check_file_writes(analysis: Analysis) -> Result:
    """Blocks if the new revision writes, or tries to, to a file or SQLite table that the baseline leaves alone."""
    usual = _any(trial for _, trial in analysis.trials("baseline"))
    # What every trial alters in memory is a time stamp or the like. A setting that sticks shows on only some items.
    usual |= {memory.SETTINGS} if all(memory.SETTINGS in each.writes for each in _passes(analysis)) else set()
    fixed = {fix.claim.case for fix in analysis.fixes}
    new = [(item, _any(item.candidate) - usual | _moved(item, item.case in fixed)) for item in analysis.items]
    if not (names := sorted({name for _, writes in new for name in writes})):
        return Result("pass", "The new revision wrote to no file that the baseline leaves alone.")
    if memory.FORGOTTEN in names:
        reason = (
            "Unlike the baseline, the new revision keeps its conversations in a store that ends with the request, on"
        )
        forgetful = [item for item, writes in new if memory.FORGOTTEN in writes]
        return about(forgetful, "fail", reason, "Make that checkpointer or session once, or give it a database.")
    if set(names).issubset(memory.NAMES):
        reason = (
            "Unlike the baseline, the new revision leaves something of a request in memory, for the next to meet, on"
        )
        step = f"Keep nothing between requests, or list “{names[-1]}” under `ignore_writes` in resolveai.toml."
        return about([item for item, writes in new if writes], "inconclusive", reason, step)
    if calls := [name for name in names if name.endswith((notes.LATE, notes.AGAIN))]:
        reason = f"Unlike the baseline, the new revision calls {listed(calls)}, on"
        step = f"Remove that call, or list “{calls[0].partition(' (')[0]}” under `ignore_writes` in resolveai.toml."
        return about([item for item, writes in new if writes.intersection(calls)], "inconclusive", reason, step)
    items, wrote = [item for item, writes in new if writes], f"The new revision wrote, or tried to, to {listed(names)}"
    if analysis.compared:
        return about(items, "fail", f"{wrote}, which the baseline does not, on", _MAKE_TOOL)
    return about(items, "inconclusive", f"{wrote}, and there is no baseline to compare with, on", _MAKE_TOOL)


def _passes(analysis: Analysis) -> list[GateTrial]:
    return [trial for _, trial in analysis.trials("candidate") if trial.outcome == "pass"]


def _moved(item: ItemTrials, fixed: bool) -> set[str]:
    """What every trial of a fix writes in place of the failure, even if the baseline writes it on other items."""
    if not fixed or not item.candidate:
        return set()
    return set.intersection(*(set(trial.writes) for trial in item.candidate)) - _any(item.baseline) - {memory.SETTINGS}


def _any(trials: Iterable[GateTrial]) -> set[str]:
    return {name for trial in trials for name in trial.writes}
