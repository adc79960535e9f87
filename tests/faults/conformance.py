"""Schemathesis against our own server, holding the example's chain: no 500, and no reply off the schema.

    python -m tests.faults.conformance [--requests 10000] [--examples 20] [--seed N]

It goes round, with the next seed each time, until the server has answered that many requests. `--examples` is for
each endpoint in a round. With DATABASE_URL set, the server uses that database, which must be empty.
"""

import argparse
import os
import subprocess
import sys
import tempfile
from collections import Counter
from functools import partial
from pathlib import Path

from tests.faults.chain import Chain
from tests.faults.deployment import Deployment

CHECKS = "not_a_server_error,status_code_conformance,content_type_conformance,response_schema_conformance"


def conformance(deployment, *, requests, examples, seed, phases="coverage,fuzzing", report=lambda line: None):
    """Returns Schemathesis's reports of what it found, and the server's count of each status."""
    chain = Chain(deployment, concurrency=2)
    server = deployment.serve(RESOLVEAI_LOG_LEVEL="info")
    chain.connect(server).publish()
    chain.gate("right-fix", fixes=[chain.case])
    before, statuses, findings = len(server.logged()), Counter(), ""
    while statuses.total() < requests and not findings:
        findings = _round(chain, examples, seed, phases)
        statuses = Counter(line["status"] for line in server.logged()[before:] if "status" in line)
        report(f"seed {seed}: {statuses.total()} requests so far")
        seed, phases = seed + 1, "fuzzing"  # the coverage phase would send the same requests again
    return findings, statuses


def _round(chain, examples, seed, phases):
    arguments = [
        *("-m", "schemathesis.cli", "run", f"{chain.server.url}/api/v1/schema/", "--no-color", "--no-shrink"),
        *("--header", f"Authorization: Bearer {chain.tokens['admin']}", "--checks", CHECKS, "--phases", phases),
        *("--max-examples", examples, "--seed", seed, "--generation-database", "none", "--continue-on-failure"),
        *("--suppress-health-check", "all", "--request-timeout", 90),
    ]
    hooks = {"SCHEMATHESIS_HOOKS": "tests.faults.known_names"}
    process = chain.deployment.popen(arguments, hooks, stdout=subprocess.PIPE)
    output, _ = process.communicate()
    return output if process.returncode else ""


def _place(line):
    error = line.get("errors", [{"type": line["message"], "stack": []}])[0]
    return " ".join([error["type"], *[frame for frame in error["stack"] if "site-packages" not in frame][-2:]])


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--requests", type=int, default=10_000)
    parser.add_argument("--examples", type=int, default=20)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    database = {name: os.environ[name] for name in {"DATABASE_URL"} & os.environ.keys()}
    with Deployment(Path(tempfile.mkdtemp(prefix="resolveai-conformance-")), **database) as own:
        findings, counts = conformance(own, **vars(options), report=partial(print, flush=True))
        faults = {_place(line) for line in own.errors()}
    print(findings, *faults, f"{counts.total()} requests: {dict(counts)}. Logs are in {own.folder}", sep="\n")
    sys.exit(bool(findings or faults))
