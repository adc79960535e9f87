"""What a condition finds, and how it names items."""

import shlex
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Literal, NamedTuple, TypeAlias, get_args

from kernel.documents import View
from releases.gate.facts import GateTrial, ItemTrials
from releases.gate.tallies import Reading
from replay.runner.transcript import MissKind

ConditionStatus: TypeAlias = Literal["pass", "fail", "inconclusive", "not_required"]

NO_FIX = "This change claims no fix."
NO_BASELINE = "The baseline cannot be run, so each item is held to a floor instead."
_NAMED = 5
_CHECKS_NAMED = 2


class Condition(View):
    name: str
    status: ConditionStatus
    reason: str
    next_step: str
    items: tuple[str, ...]
    """The keys of the items that it is about."""

    @property
    def blocks(self) -> bool:
        return self.status in ("fail", "inconclusive")


class Result(NamedTuple):
    status: ConditionStatus
    reason: str
    next_step: str = ""
    items: tuple[str, ...] = ()


def about(items: Iterable[ItemTrials], status: ConditionStatus, reason: str, next_step: str) -> Result:
    """A result whose reason ends by naming its items."""
    titles = {item.key: f"“{item.title}”" for item in items}
    return Result(status, f"{reason}: {listed(list(titles.values()))}.", next_step, tuple(titles))


def shortfall(readings: Sequence[Reading], reason: str, next_step: str) -> Result:
    """Items that pass too little: a failure, unless most of what each lacks was not run or could not be judged."""
    items = [reading.item for reading in readings]
    reason = f"{reason}: {listed([counted(reading) for reading in readings])}."
    keys = tuple(item.key for item in items)
    if all(reading.mostly_unknown for reading in readings):
        return Result("inconclusive", reason, fill_misses(items), keys)
    return Result("fail", reason, allow_writes(items) or mend_crashes(items) or next_step, keys)


def counted(reading: Reading) -> str:
    if not reading.candidate.trials:
        return f"“{reading.item.title}” (its trials were not run)"
    before = f"; baseline {reading.baseline}" if reading.baseline.trials else ""
    # The table of items counts every trial, so a count of fewer says which it is of.
    tested, total = reading.candidate.trials, len(reading.item.candidate)
    first = f"in the first {tested} of its {total} trials, " if tested < total else ""
    which = "in fresh trials, " if reading.window.start else first
    return f"“{reading.item.title}” ({which}passes {reading.candidate}{_failing(reading)}{before})"


def _failing(reading: Reading) -> str:
    """The checks that an item which should keep working now fails, the commonest first."""
    trials = reading.item.candidate[reading.window.start : reading.window.stop] if reading.item.known_good else ()
    checks = Counter(check.replace(":", " of ") for trial in trials for check in trial.failed_checks)
    return f", failing {' and '.join(name for name, _ in checks.most_common(_CHECKS_NAMED))}" if checks else ""


def allow_writes(items: Iterable[ItemTrials]) -> str | None:
    """The step for a fix that makes another write in place of the wrong one."""
    writes = {
        (item.case, tool, item.role == "held_out")
        for item in items
        if item.known_failure and not any(map(item.wrote_wrongly, item.candidate))
        for tool in _stray_tools(item.candidate) - _stray_tools(item.baseline)
        if not any(check.endswith(f":{tool}") for check in item.failure)
    }
    commands = [f"`resolveai dataset allow {case} {shlex.quote(tool)}`" for case, tool, hidden in writes if not hidden]
    if commands:
        return f"If the new write is right, have a QA owner run {' and '.join(sorted(commands))}. If not, remove it."
    return "Allow or remove the new write, as for the failure's other items." if writes else None


def _stray_tools(trials: Iterable[GateTrial]) -> set[str]:
    return {tool for trial in trials for tool in trial.stray_writes}


def fill_misses(items: Sequence[ItemTrials]) -> str:
    if step := allow_writes(items):
        return step
    tools = sorted({tool for item in items for trial in item.baseline + item.candidate for tool in trial.missed})
    if tools := [tool for tool in tools if tool not in get_args(MissKind)]:
        is_new = all(item.baseline and not any(trial.missed for trial in item.baseline) for item in items)
        lead = "Only the new revision makes these calls. Mend it or, if they are right, have" if is_new else "Have"
        step = f"{lead} a QA owner fill the replay misses ({listed(tools)}) and publish the dataset again."
        return f"{step} `resolveai release show` names each, and what else would answer it."
    return (
        mend_crashes(items) or "Remove what kept these trials from being judged, which `resolveai release show` names."
    )


def mend_crashes(items: Iterable[ItemTrials]) -> str | None:
    """Advice on how the agent behaves is beside the point if it only ever failed by crashing."""
    failures = [trial for item in items for trial in item.candidate if trial.outcome != "pass"]
    if failures and all(trial.crashed for trial in failures):
        return "Mend the error that ended these trials, which `resolveai release show` names."
    return None


def listed(names: Sequence[str]) -> str:
    rest = f" and {len(names) - _NAMED} more" if len(names) > _NAMED else ""
    return ", ".join(names[:_NAMED]) + rest


def count(number: int, noun: str) -> str:
    return f"{number} {noun}" if number == 1 else f"{number} {noun}s"
