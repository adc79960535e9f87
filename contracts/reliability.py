"""pass^k: the chance that k runs of one scenario all pass."""

from collections.abc import Sequence
from math import comb
from statistics import fmean

from kernel.documents import View

MAX_K = 16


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
