"""Schemathesis against our own server, holding the example's chain: no 500, and no reply off the schema.

    python -m tests.faults.conformance --examples 200 [--seed N]

With DATABASE_URL set, the server uses that database, which must be empty.
"""

import argparse
import os
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

from tests.faults.chain import Chain
from tests.faults.deployment import Deployment

CHECKS = "not_a_server_error,status_code_conformance,content_type_conformance,response_schema_conformance"


def conformance(deployment, *, examples, seed, phases="coverage,fuzzing"):
    """Returns Schemathesis's report if it found something, and the server's count of each status."""
    chain = Chain(deployment, concurrency=2)
    server = deployment.serve(RESOLVEAI_LOG_LEVEL="info")
    chain.connect(server).publish()
    chain.gate("right-fix", fixes=[chain.case])
    before = len(server.logged())
    arguments = [
        *("-m", "schemathesis.cli", "run", f"{server.url}/api/v1/schema/", "--no-color", "--no-shrink"),
        *("--header", f"Authorization: Bearer {chain.tokens['admin']}", "--checks", CHECKS, "--phases", phases),
        *("--max-examples", examples, "--seed", seed, "--generation-database", "none", "--continue-on-failure"),
        *("--suppress-health-check", "all", "--request-timeout", 90),
    ]
    process = deployment.popen(arguments, {"SCHEMATHESIS_HOOKS": "tests.faults.known_names"}, stdout=subprocess.PIPE)
    report, _ = process.communicate()
    statuses = Counter(line["status"] for line in server.logged()[before:] if "status" in line)
    return report if process.returncode else "", statuses


def _place(line):
    error = line.get("errors", [{"type": line["message"], "stack": []}])[0]
    return " ".join([error["type"], *[frame for frame in error["stack"] if "site-packages" not in frame][-2:]])


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--examples", type=int, default=200)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    database = {name: os.environ[name] for name in {"DATABASE_URL"} & os.environ.keys()}
    with Deployment(Path(tempfile.mkdtemp(prefix="resolveai-conformance-")), **database) as own:
        findings, counts = conformance(own, examples=options.examples, seed=options.seed)
        faults = {_place(line) for line in own.errors()}
    print(findings, *faults, f"{counts.total()} requests: {dict(counts)}. Logs are in {own.folder}", sep="\n")
    sys.exit(bool(findings or faults))
