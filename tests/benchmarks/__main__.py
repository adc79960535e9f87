"""`make bench`: every benchmark that needs no model, one after the other."""

import argparse
import os
import subprocess
import sys
import time

BENCHMARKS = {
    "start_up": "1",
    "recording": "10",
    "ingest": "--alone --traces 160 --import-mb 2",
    "replay": "--alone --runs 5 --memory-trials 500",
    "gateway": "",
    "misses": "",
    "evaluation": "",
    "gate": "10",
    "replies": "tests/benchmarks/wordings/hotel.yaml",
    "datasets": "20",
    "operations": "--runs 100",
    "workers": "1",
    "stores": "--runs 80 --traces 40",
    "sizing": "100",
    "console": "--runs 2000 --requests 2",
    "search": "--runs 2000 --requests 2",
}
"""Each with the arguments that make it small."""

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("names", nargs="*", help="Run only these.")
parser.add_argument("--small", action="store_true", help="Only see that they run: small sizes, and no peers.")
parser.add_argument("--peers", help="The folder in which the peers are installed, or are to be.")
options = parser.parse_args()
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # An installed package has its bytecode.
failed = []
for name in options.names or BENCHMARKS:
    print(f"\n== {name}", flush=True)
    began, arguments = time.monotonic(), BENCHMARKS.get(name, "").split() if options.small else []
    if options.peers and name in ("ingest", "replay"):
        arguments += ["--peers", options.peers]
    if subprocess.run([sys.executable, "-m", f"tests.benchmarks.{name}", *arguments]).returncode:
        failed.append(name)
    print(f"{name} took {time.monotonic() - began:.0f} s.", flush=True)
sys.exit(f"These did not finish: {', '.join(failed)}." if failed else 0)
