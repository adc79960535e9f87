"""Damaged input for the parsers, under a cap on memory and time.

    python -m tests.faults.fuzzing TARGET [--inputs 2000] [--seed N] [--only NUMBER]

An input may be refused. Any other exception is a finding, and `--only` with its number shows it again in full.
"""

import argparse
import os
import random
import resource
import signal
import sys
import tempfile
import traceback
from collections import Counter
from pathlib import Path
from pkgutil import resolve_name

from resolveai.cli import start_django
from tests.faults.deployment import ROOT

TARGETS = {
    "importers": "files:Importers",
    "items": "files:WrittenItems",
    "gateway": "models:Gateway",
    "mcp": "mcp:Proxy",
    "recording": "models:Recording",
}
"""An instance takes a `Random`, tries one input, and returns a word for what became of it."""
MEMORY_BYTES = 2**30
CPU_SECONDS = 5


class TooSlow(BaseException):
    pass


def fuzz(target, numbers, seed):
    tally, findings = Counter(), set()
    resource.setrlimit(resource.RLIMIT_DATA, (MEMORY_BYTES, MEMORY_BYTES))
    signal.signal(signal.SIGVTALRM, _too_slow)
    for number in numbers:
        signal.setitimer(signal.ITIMER_VIRTUAL, CPU_SECONDS)
        try:
            tally[target(random.Random(f"{seed}-{number}"))] += 1
        except (Exception, TooSlow) as error:
            if len(numbers) == 1:
                raise
            tally["failed"] += 1
            if (place := _place(error)) not in findings:
                findings.add(place)
                print(f"Input {number}: {place}: {str(error)[:150]!a}", flush=True)
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
    print(f"{len(numbers)} inputs: {dict(tally)}")
    return findings


def _too_slow(*_):
    raise TooSlow


def _place(error):
    frames = [each for each in traceback.extract_tb(error.__traceback__) if "site-packages" not in each.filename]
    ours = [each for each in frames if Path(each.filename).is_relative_to(ROOT) and each.name != "_too_slow"][-1]
    named = "".join(str(error).split("`")[1:2]).rpartition(".")[2][:20]
    return f"{type(error).__name__} {named} at {Path(ours.filename).relative_to(ROOT)}:{ours.lineno}"


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("target", choices=TARGETS)
    parser.add_argument("--inputs", type=int, default=2000)
    parser.add_argument("--seed", default="0")
    parser.add_argument("--only", type=int)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as home:
        os.environ["RESOLVEAI_HOME"] = home
        start_django()
        chosen = resolve_name(f"{__package__}.{TARGETS[options.target]}")()
        sys.exit(bool(fuzz(chosen, range(options.inputs) if options.only is None else [options.only], options.seed)))
