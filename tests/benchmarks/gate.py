"""How often the gate is right about random agents, and how long its arithmetic takes.

python -m tests.benchmarks.gate [GATES_PER_ROW]
"""

import sys
import time
from pathlib import Path
from random import Random

from releases.gate.facts import GateFacts, GateItem
from releases.gate.verdict import decide
from resolveai.cli.output import out, print_table
from tests.releases import simulation
from tests.releases.simulation import FAIL, PASS, dropped, fixed_earlier, fixed_to, one_broken, simulate, unchanged

DATA = Path(__file__).parents[3] / "shared" / "data" / simulation.TAU_BENCH


def accuracy(rates, gates):
    rows = [
        ("unchanged", unchanged(rates), 0, "at most 5%"),
        ("unchanged", unchanged(rates), 0.1, "at most 5%"),
        ("10-point drop", dropped(rates), 0, "at least 90%"),
        ("10-point drop", dropped(rates), 0.1, "at least 80%"),
        ("stable item broken", one_broken(rates), 0, "at least 99%"),
        ("stable item broken", one_broken(rates), 0.1, ""),
        ("fix, 10% to 95%", fixed_to(rates, 0.95), 0, "at most 15%"),
        ("fix, 10% to 95%", fixed_to(rates, 0.95), 0.1, ""),
        ("fix, 10% to 50%", fixed_to(rates, 0.5), 0, "at least 90%"),
        ("unchanged, all fixed earlier", fixed_earlier(rates), 0, ""),
        ("unchanged, all fixed earlier", fixed_earlier(rates), 0.1, ""),
        ("an earlier fix back at 10%", fixed_earlier(rates, 0.1), 0, ""),
    ]
    for seed, (name, change, misses, target) in enumerate(rows):
        found = simulate(change, gates=gates, misses=misses, seed=seed)
        shares = (f"{share:.1%}" for share in (found.blocked, found.inconclusive, found.naive))
        yield name, f"{misses:.0%}", target, *shares, f"{found.trials:.1f}"


def arithmetic(rates, size):
    """Time the verdict alone, on the trials that an unchanged agent's gate asks for."""
    random = Random(size)
    items = tuple(GateItem(str(n), f"Task {n}") for n in range(size))
    facts = simulation.run_gate(
        GateFacts(items), lambda item, _: PASS if random.random() < rates[int(item.key) % len(rates)] else FAIL
    )
    started = time.process_time()
    verdict = decide(facts)
    seconds = time.process_time() - started
    trials = sum(len(item.baseline) + len(item.candidate) for item in facts.items)
    return size, trials, f"{seconds:.3f}", verdict.detectable_drop


def main(gates="2000"):
    rates = simulation.tau_bench_rates(DATA)
    out.print(f"{gates} gates a row, on the pass rates of {len(rates)} tau-bench tasks.")
    headings = ["change", "misses", "target", "blocked", "inconclusive", "naive rule", "trials"]
    print_table(headings, list(accuracy(rates, int(gates))))
    print_table(["items", "trials", "CPU seconds", "detectable drop"], [arithmetic(rates, n) for n in (50, 500, 5000)])


if __name__ == "__main__":
    main(*sys.argv[1:])
