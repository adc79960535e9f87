"""How often the gate is right about random agents, and how long its arithmetic takes.

python -m tests.benchmarks.gate [GATES_PER_ROW]
"""

import sys
import time
from pathlib import Path
from random import Random

from releases.gate.facts import GateFacts, ItemTrials
from releases.gate.verdict import decide
from resolveai.cli.output import out, print_table
from tests.releases import simulation
from tests.releases.simulation import (
    FAIL,
    PASS,
    dropped,
    dropped_on_half,
    fixed_earlier,
    fixed_to,
    guards,
    one_broken,
    simulate,
    touching,
    unchanged,
)

DATA = Path(__file__).parents[3] / "shared" / "data" / simulation.TAU_BENCH


WARM = 12
GUARDS = [0.5, 0.6, 0.7, 0.8, 0.9, 0.9, 0.95, 0.95, 1, 1]


def accuracy(rates, gates):
    rows = [
        ("unchanged", unchanged(rates), 0, WARM),
        ("unchanged", unchanged(rates), 0, 0),
        ("unchanged", unchanged(rates), 0.1, WARM),
        ("10-point drop", dropped(rates), 0, WARM),
        ("10-point drop", dropped(rates), 0, 0),
        ("10-point drop", dropped(rates), 0.1, WARM),
        ("stable item broken", one_broken(rates), 0, WARM),
        ("stable item broken", one_broken(rates), 0, 0),
        ("no request changed", touching(unchanged(rates), 0), 0, WARM),
        ("a fifth touched", touching(unchanged(rates), 0.2), 0, WARM),
        ("half the trials tie", touching(unchanged(rates), 1, ties=0.5), 0, WARM),
        ("10-point drop, on half the items", dropped_on_half(rates), 0, WARM),
        ("fix, 10% to 95%", fixed_to(rates, 0.95), 0, WARM),
        ("fix, 10% to 50%", fixed_to(rates, 0.5), 0, WARM),
        ("unchanged, all fixed earlier", fixed_earlier(rates), 0, WARM),
        ("an earlier fix back at 10%", fixed_earlier(rates, 0.1), 0, WARM),
        ("unchanged guards", guards(GUARDS), 0, 0),
        ("a guard falls from 50% to 0", guards(GUARDS, 0), 0, 0),
        ("a guard falls from 100% to 70%", guards(GUARDS[::-1], 0.7), 0, 0),
        ("unchanged guards", guards(GUARDS * 5), 0, WARM),
        ("a guard falls from 50% to 0", guards(GUARDS * 5, 0), 0, WARM),
        ("unchanged", unchanged(rates * 10), 0, WARM),
        ("10-point drop", dropped(rates * 10), 0, WARM),
        ("stable item broken", one_broken(rates * 10), 0, WARM),
    ]
    for seed, (name, change, misses, kept) in enumerate(rows):
        items = len(change.baseline)
        found = simulate(change, gates=min(gates, gates * len(rates) // items), misses=misses, kept=kept, seed=seed)
        yield name, items, kept, f"{misses:.0%}", f"{found.blocked:.1%}", f"{found.trials:.2f}"


def arithmetic(rates, size):
    """Time the verdict alone, on the trials that an unchanged agent's gate asks for."""
    random = Random(size)
    items = tuple(ItemTrials(str(n), f"Task {n}") for n in range(size))
    facts = simulation.run_gate(
        GateFacts(items), lambda item, _: PASS if random.random() < rates[int(item.key) % len(rates)] else FAIL
    )
    started = time.process_time()
    verdict = decide(facts)
    seconds = time.process_time() - started
    trials = sum(len(item.baseline) + len(item.candidate) for item in facts.items)
    return size, trials, f"{seconds:.3f}", verdict.detectable_drop


def main(gates="500"):
    rates = simulation.tau_bench_rates(DATA)
    out.print(f"{gates} gates a row (a tenth as many at 500 items), on the pass rates of {len(rates)} tau-bench tasks.")
    headings = ["change", "items", "kept baseline trials", "misses", "blocked", "paid trials an item"]
    print_table(headings, list(accuracy(rates, int(gates))))
    print_table(["items", "trials", "CPU seconds", "detectable drop"], [arithmetic(rates, n) for n in (50, 500, 5000)])


if __name__ == "__main__":
    main(*sys.argv[1:])
