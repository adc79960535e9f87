"""Statistics of passes: pass^k, and exact tests, which use integers so that every machine reaches the same verdict."""

from collections import Counter
from collections.abc import Iterable, Sequence
from functools import lru_cache, reduce
from math import comb
from operator import mul
from statistics import fmean
from typing import NamedTuple

from kernel.documents import View

_PRECISION = 64
"""Bits kept of a distribution. Smaller suites are exact; in larger ones a p-value is off by less than 1e-12."""

_MOST_TRIALS = 200

ALPHA = 0.05
FIX_FLOOR = 0.875
MAX_K = 16


class Table(NamedTuple):
    """One item's passes and trials, on each side."""

    baseline_passes: int
    baseline_trials: int
    candidate_passes: int
    candidate_trials: int


class _Distribution(NamedTuple):
    lowest: int
    weights: tuple[int, ...]


def paired_p(tables: Iterable[Table]) -> float:
    """The chance of the new revision passing this little or less, if within each item the sides are alike."""
    counted = Counter(tables)
    strata: Counter[_Distribution] = Counter()
    for table, times in counted.items():
        strata[_null(table)] += times
    total = reduce(_add, (_repeat(*each) for each in sorted(strata.items())), _Distribution(0, (1,)))
    observed = sum(table.candidate_passes * times for table, times in counted.items())
    return sum(total.weights[: max(observed - total.lowest + 1, 0)]) / sum(total.weights)


@lru_cache(maxsize=4096)
def fisher_p(table: Table) -> float:
    """Fisher's one-sided test, which is the paired test of a single item."""
    return paired_p([table])


def is_fixed(failures: int, table: Table, *, alpha: float = ALPHA, floor: float = FIX_FLOOR) -> bool:
    """Whether the new revision meets the floor, and fails significantly less than the baseline's `failures`."""
    _, before, passes, now = table
    return now > 0 and passes >= floor * now and fisher_p(Table(failures, before, now - passes, now)) <= alpha


def holm(p_values: Sequence[float]) -> list[float]:
    """Adjust p-values, in their order, so that one threshold bounds the chance of any false alarm."""
    adjusted, highest = [1.0] * len(p_values), 0.0
    for rank, index in enumerate(sorted(range(len(p_values)), key=p_values.__getitem__)):
        highest = max(highest, min(1.0, (len(p_values) - rank) * p_values[index]))
        adjusted[index] = highest
    return adjusted


def trials_to_show(alpha: float, least: int) -> int:
    """The fewest trials a side, from `least`, in which passing all against passing none is significant."""
    return next((trials for trials in range(least, _MOST_TRIALS) if alpha * comb(2 * trials, trials) > 1), least)


def _null(table: Table) -> _Distribution:
    """The hypergeometric law of the new revision's passes, given both sides' total."""
    passes = table.baseline_passes + table.candidate_passes
    possible = range(max(0, passes - table.baseline_trials), min(passes, table.candidate_trials) + 1)
    weights = (comb(table.candidate_trials, k) * comb(table.baseline_trials, passes - k) for k in possible)
    return _Distribution(possible.start, tuple(weights))


def _repeat(distribution: _Distribution, times: int) -> _Distribution:
    if times == 1:
        return distribution
    half = _repeat(distribution, times // 2)
    doubled = _add(half, half)
    return _add(doubled, distribution) if times % 2 else doubled


def _add(first: _Distribution, second: _Distribution) -> _Distribution:
    """The law of a sum. Dropping the tails that round to nothing keeps thousands of items quick."""
    width = len(second.weights)
    padded, backwards = (0,) * (width - 1) + first.weights, second.weights[::-1]
    weights = [sum(map(mul, padded[start : start + width], backwards)) for start in range(len(padded))]
    excess = max(sum(weights).bit_length() - _PRECISION, 0)
    kept = [index for index, weight in enumerate(weights) if weight >> excess]
    trimmed = tuple(weight >> excess for weight in weights[kept[0] : kept[-1] + 1])
    return _Distribution(first.lowest + second.lowest + kept[0], trimmed)


class ScenarioPasses(View):
    agent: str
    scenario: str
    runs: int
    passed: int
    unknown: int


class Reliability(View):
    pass_k: list[float]
    """pass^1 first. Unknown and degraded runs count as not passing."""
    scenarios_k: list[int]
    """How many scenarios have enough runs for each k."""
    runs: int
    unknown: int
    scenarios: list[ScenarioPasses]


def reliability(scenarios: Sequence[ScenarioPasses]) -> Reliability:
    """The unbiased estimate for each scenario, averaged over those with at least k runs."""
    most = min(max((each.runs for each in scenarios), default=0), MAX_K)
    chances = [[comb(t.passed, k) / comb(t.runs, k) for t in scenarios if t.runs >= k] for k in range(1, most + 1)]
    return Reliability(
        pass_k=[round(fmean(each), 6) for each in chances],
        scenarios_k=[len(each) for each in chances],
        runs=sum(each.runs for each in scenarios),
        unknown=sum(each.unknown for each in scenarios),
        scenarios=list(scenarios),
    )
