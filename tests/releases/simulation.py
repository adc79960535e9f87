"""Agents made of pass rates, put through the real planner and verdict."""

import gzip
import json
from collections import Counter, defaultdict
from random import Random
from typing import NamedTuple

from msgspec.structs import replace

from releases.gate.analysis import Analysis
from releases.gate.facts import Claim, GateFacts, GateTrial, ItemTrials
from releases.gate.plan import wanted
from releases.gate.verdict import decide

TAU_BENCH = "tau-bench/gpt-4o-airline.json.gz"
PASS, FAIL, MISS = GateTrial("pass"), GateTrial("fail"), GateTrial("inconclusive", missed=("search",))
_KEPT = {trial.outcome: replace(trial, reused=True) for trial in (PASS, FAIL, MISS)}


def run_gate(facts, trial):
    """Run each round that the planner asks for. `trial(item, side)` gives one result."""
    while plan := wanted(Analysis(facts)):
        items = {item.key: item for item in facts.items}
        for item, side, count in plan:
            for _ in range(count):
                so_far = items[item.key]
                items[item.key] = replace(so_far, **{side: (*so_far.trials(side), trial(so_far, side))})
        facts = replace(facts, items=tuple(items.values()))
    return facts


def tau_bench_rates(path):
    rewards = defaultdict(list)
    for run in json.loads(gzip.decompress(path.read_bytes())):
        rewards[run["task_id"]].append(run["reward"])
    return [sum(each) / len(each) for each in rewards.values()]


class Change(NamedTuple):
    baseline: list[float]
    candidate: list[float]
    claims: tuple[Claim, ...] = ()
    resolved: bool = False
    ties: list[float] | None = None
    """For each item, the chance that a trial sends just the requests that the baseline's did."""
    guards: bool = False


def unchanged(rates):
    return Change(rates, rates)


def dropped(rates, points=10):
    kept = 1 - points / 100 * len(rates) / sum(rates)
    return Change(rates, [rate * kept for rate in rates])


def one_broken(rates):
    stable = rates.index(1)
    return Change(rates, [*rates[:stable], 0, *rates[stable + 1 :]])


def fixed_to(rates, rate):
    """The first item is the remediated one."""
    return Change([0.1, *rates[1:]], [rate, *rates[1:]], (Claim(case=1),))


def fixed_earlier(rates, first=0.95):
    """Every item is a resolved case that passes 95%. The first passes at its own rate, on both sides."""
    kept = [first, *[0.95] * (len(rates) - 1)]
    return Change(kept, kept, resolved=True)


def guards(rates, first=None):
    """Every item is a guard. The first may come to pass at another rate."""
    return Change(rates, [rates[0] if first is None else first, *rates[1:]], guards=True)


def touching(change, share, ties=0.0):
    """The change reaches only this share of the items. Even on those, some trials send the baseline's requests."""
    step = round(1 / share) if share else None
    return change._replace(ties=[ties if step and n % step == 0 else 1.0 for n in range(len(change.baseline))])


def dropped_on_half(rates, points=10):
    """With a quarter of the trials of the other items tied too."""
    kept = 1 - points / 100 * len(rates) / (0.75 * sum(rates[::2]))
    return touching(Change(rates, [rate * kept for rate in rates]), 0.5, ties=0.25)


class Shares(NamedTuple):
    blocked: float
    inconclusive: float
    """Blocked, with no condition that failed outright."""
    trials: float
    """Those that asked the model, for each item, on both sides together."""


def simulate(change, *, gates, misses=0.0, kept=0, seed=0):
    """Each item that ever fails is a case, and the gate looks for fixes. The baseline has `kept` earlier trials."""
    random, counts = Random(seed), Counter()
    standing = "resolved" if change.resolved else "unresolved"
    items = [
        ItemTrials(str(n), f"Task {n}", role="guard")
        if change.guards
        else ItemTrials(str(n), f"Task {n}", case=n + 1, standing=standing if rate < 1 else None)
        for n, rate in enumerate(change.baseline)
    ]

    def draw(item, side):
        if random.random() < misses:
            return MISS
        return PASS if random.random() < getattr(change, side)[int(item.key)] else FAIL

    def trial(item, side):
        partners = item.baseline[len(item.candidate) :] if side == "candidate" and change.ties else ()
        if partners and random.random() < change.ties[int(item.key)]:
            return replace(partners[0], tied=True, reused=False)
        counts["trials"] += 1 / len(items)
        return draw(item, side)

    def warm(item):
        return replace(item, baseline=tuple(_KEPT[draw(item, "baseline").outcome] for _ in range(kept)))

    for _ in range(gates):
        facts = run_gate(GateFacts(tuple(map(warm, items)), claims=change.claims, discover_fixes=True), trial)
        blocking = decide(facts).blocking
        counts["blocked"] += bool(blocking)
        counts["inconclusive"] += bool(blocking) and all(each.status == "inconclusive" for each in blocking)
    return Shares(*(counts[name] / gates for name in Shares._fields))
