"""The gate's error rates, on few enough gates for a test. `tests.benchmarks.gate` measures them closely."""

from math import sqrt
from random import Random

import pytest

from releases.gate.policy import GatePolicy
from releases.gate.sensitivity import detectable_drop
from releases.gate.tallies import Tally
from tests.releases.simulation import (
    TAU_BENCH,
    dropped,
    fixed_to,
    guards,
    one_broken,
    simulate,
    tau_bench_rates,
    touching,
    unchanged,
)

GATES = 200


@pytest.fixture(scope="module")
def rates(shared):
    return tau_bench_rates(shared(TAU_BENCH))


@pytest.mark.parametrize(
    ("change", "misses", "should_block", "target"),
    [
        (unchanged, 0, False, 0.95),
        (unchanged, 0.1, False, 0.95),
        (dropped, 0, True, 0.9),
        (dropped, 0.1, True, 0.8),
        (one_broken, 0, True, 0.99),
        (lambda rates: fixed_to(rates, 0.95), 0, False, 0.85),
        (lambda rates: fixed_to(rates, 0.5), 0, True, 0.9),
    ],
)
def test_the_gate_is_right_as_often_as_its_targets_ask(rates, change, misses, should_block, target):
    blocked = simulate(change(rates), gates=GATES, misses=misses).blocked
    sampling_error = 2 * sqrt(target * (1 - target) / GATES)
    assert (blocked if should_block else 1 - blocked) >= target - sampling_error


def test_a_warm_baseline_makes_a_gate_cheap_and_shared_answers_cheaper(rates):
    full = simulate(unchanged(rates), gates=100, kept=12)
    assert full.trials <= 2.8
    assert simulate(touching(unchanged(rates), 0.2), gates=100, kept=12).trials <= full.trials / 4
    assert simulate(touching(unchanged(rates), 0), gates=50, kept=12) == (0, 0, 0)


def test_the_stated_detectable_drop_is_caught_and_half_of_it_is_not():
    random = Random(1)
    rates = [random.choice([1, 1, 0.9, 0.6]) for _ in range(30)]
    points = detectable_drop([Tally(round(rate * 100), 0, 100) for rate in rates], GatePolicy())
    assert simulate(dropped(rates, points), gates=100).blocked >= 0.8
    assert simulate(dropped(rates, points / 2), gates=100).blocked < 0.6


def test_a_dataset_that_never_passes_can_show_no_drop():
    assert detectable_drop([Tally(0, 3, 3)] * 50, GatePolicy()) is None


def test_guards_that_often_fail_seldom_block_an_unchanged_agent_and_still_catch_a_broken_one():
    rates = [0.5, 0.6, 0.7, 0.8, 0.9, 0.9, 0.95, 0.95, 1, 1]
    assert simulate(guards(rates), gates=100).blocked <= 0.05 + 2 * sqrt(0.05 * 0.95 / 100)
    assert simulate(guards(rates, 0), gates=30).blocked == 1
