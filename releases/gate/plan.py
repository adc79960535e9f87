"""Which trials the gate needs next."""

from collections import Counter
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from releases.gate import strays, swaps
from releases.gate.analysis import Analysis
from releases.gate.facts import SIDES, ItemTrials, Side
from releases.gate.suite import baseline_trials, looks
from releases.gate.tallies import Reading, read


class Wanted(NamedTuple):
    item: ItemTrials
    side: Side
    trials: int


def wanted(analysis: Analysis) -> list[Wanted]:
    """The next round of trials. Empty once the facts are enough to decide.

    The baseline's go first, so that the new revision can reuse their model answers.
    """
    needed = first_round(analysis)
    # After a lost trial or an evaluator's error, the release is blocked whatever further trials would show.
    if not needed and not any(trial.outcome in ("lost", "evaluator_error") for _, trial in analysis.trials(*SIDES)):
        needed = _missing(analysis, _suite(analysis)) or _missing(analysis, _follow_up(analysis))
    return [each for each in needed if each.side == "baseline"] or needed


def first_round(analysis: Analysis) -> list[Wanted]:
    return _missing(analysis, _first(analysis))


def all_rounds(analysis: Analysis) -> list[Wanted]:
    """What the suite would take if it stayed unclear to the end, with the tests of single items that are certain."""
    last = looks(len(analysis.items), analysis.policy)[-1]
    return _missing(
        analysis, (*_first(analysis), *_certain(analysis), *(_up_to(analysis, last) if analysis.compared else ()))
    )


_Need = tuple[Reading, tuple[Side, ...]]


def _first(analysis: Analysis) -> Iterator[_Need]:
    items = (item for item in analysis.facts.items if not item.erased)
    first = (read(item, analysis.first_trials(item)) for item in items)
    claimed = (reading for fix in analysis.claimed for reading in fix.readings)
    return ((reading, analysis.sides) for reading in (*first, *claimed))


def _certain(analysis: Analysis) -> Iterator[_Need]:
    policy = analysis.policy
    for item in analysis.items:
        if item.critical:
            yield read(item, range(policy.critical_trials)), ("candidate",) if item.known_failure else analysis.sides
        if item.intermittent:
            yield read(item, range(policy.retry_trials)), analysis.sides if item.blocked_before else ("candidate",)
        if item.blocked_before:
            yield read(item, range(policy.trials + policy.confirmation_trials)), analysis.sides


def _suite(analysis: Analysis) -> Iterator[_Need]:
    if analysis.compared and analysis.suite.state == "open":
        yield from _up_to(analysis, analysis.suite.next_look)
    yield from ((reading, analysis.sides) for reading in analysis.doubted)


def _up_to(analysis: Analysis, look: int) -> Iterator[_Need]:
    """Each further round also adds to the baseline's trials, so that later gates need fewer rounds."""
    for item in analysis.items:
        if item.ties:  # It goes on while that is free.
            yield read(item, range(min(look, len(item.baseline)))), ("candidate",)
        else:
            kept = sum(trial.reused for trial in item.baseline) + look - len(analysis.first_look)
            yield read(item, range(look)), analysis.sides
            yield read(item, range(min(kept, baseline_trials(analysis.policy)))), ("baseline",)


def _follow_up(analysis: Analysis) -> Iterator[_Need]:
    originals = (reading for fix in analysis.noticed for reading in fix.of("original"))
    related = (reading for fix in analysis.fixes for reading in fix.readings)
    worsened = (reading for reading, _ in analysis.worsened)
    suspects = (*analysis.suspects, *analysis.unprotected, *worsened, *analysis.newly_forbidden)
    for reading in (*suspects, *strays.suspected(analysis), *swaps.suspected(analysis), *originals, *related):
        yield reading, analysis.sides
    for reading in analysis.intermittent:
        yield reading, analysis.sides if reading.item.blocked_before else ("candidate",)
    yield from ((reading, ("candidate",)) for reading in (*analysis.stumbled, *analysis.critical))
    yield from ((reading, analysis.sides) for reading in swaps.additions(analysis))
    # Even if this revision has failed already, so that a later refactor finds all its answers there.
    for item in analysis.items:
        if item.critical and read(item, analysis.first).baseline.meets(1):
            yield read(item, range(analysis.policy.critical_trials)), ("baseline",)


def _missing(analysis: Analysis, needs: Iterable[_Need]) -> list[Wanted]:
    short: Counter[tuple[str, Side]] = Counter()
    for reading, sides in needs:
        for side in sides:
            if (lacking := reading.window.stop - len(reading.item.trials(side))) > 0:
                short[reading.item.key, side] = max(short[reading.item.key, side], lacking)
    items = {item.key: item for item in analysis.facts.items}
    return [Wanted(items[key], side, trials) for (key, side), trials in short.items()]
