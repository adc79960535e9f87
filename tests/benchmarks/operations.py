"""Running an installation, at a usual size and at ten times that.

    python -m tests.benchmarks.operations [--runs N] [--only TEXT] [--cpu]

Each size is one installation on SQLite: N runs of the example agent, a tenth of them failures, and N / 50 items.
A command's time includes its start-up. `--cpu` counts processor time in place of the clock, for a busy machine.
"""

import argparse
import os
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager
from multiprocessing import get_context
from pathlib import Path

from resolveai.cli import start_django
from resolveai.cli.output import print_table

QUICK_MS = 25
"""Forms and tools under this at both sizes are left out."""


def processor_time():
    times = os.times()
    return time.process_time() + times.children_user + times.children_system


def measure(runs, only, clock):
    milliseconds = {}

    @contextmanager
    def timed(name):
        began = clock()
        yield
        milliseconds[name] = (clock() - began) * 1000

    with tempfile.TemporaryDirectory() as folder:
        os.environ.pop("DATABASE_URL", None)
        os.environ.pop("REDIS_URL", None)
        os.environ["RESOLVEAI_HOME"] = f"{folder}/home"
        start_django()
        from tests.benchmarks.installation import PARTS, Installation

        installation = Installation(Path(folder), runs, timed)
        for part in PARTS:
            if only in part.__name__:
                part(installation)
    return milliseconds


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=1000)
    parser.add_argument("--only", default="", help="Only the parts whose name holds this text.")
    parser.add_argument("--cpu", action="store_true")
    options = parser.parse_args()
    sizes, clock = (options.runs, 10 * options.runs), processor_time if options.cpu else time.perf_counter
    with ProcessPoolExecutor(1, get_context("spawn"), max_tasks_per_child=1) as pool:
        usual, large = [pool.submit(measure, size, options.only, clock).result() for size in sizes]
    rows = [
        (name, f"{usual[name]:,.0f}", f"{large[name]:,.0f}", f"{large[name] / usual[name]:.1f}×")
        for name in usual
        if max(usual[name], large[name]) >= QUICK_MS or not name.startswith(("form", "MCP"))
    ]
    print_table(["ms", *(f"N = {size:,}" for size in sizes), "growth"], rows)
    print(f"{len(usual) - len(rows)} more forms and MCP tools took under {QUICK_MS} ms.")


if __name__ == "__main__":
    main()
