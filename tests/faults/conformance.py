"""Schemathesis against our own server, holding the example's chain: no 500, and no reply off the schema.

    python -m tests.faults.conformance [--requests 10000] [--examples 20] [--seed N]

It goes round, with the next seed each time, until the server has answered that many requests. `--examples` is for
each endpoint in a round. With DATABASE_URL set, the server uses that database, which must be empty. It also fails
if an endpoint only ever turned its requests away as invalid: `sound_requests.py` then needs a line for it.
"""

import argparse
import os
import subprocess
import sys
import tempfile
from collections import Counter
from functools import partial
from pathlib import Path
from types import SimpleNamespace

from tests.evaluation.scripted_model import scripted_model
from tests.faults.chain import Chain
from tests.faults.deployment import Deployment

CHECKS = "not_a_server_error,status_code_conformance,content_type_conformance,response_schema_conformance"
INVALID = {400, 401, 403, 404, 405, 413, 415}


def conformance(deployment, *, requests, examples, seed, phases="coverage,fuzzing", report=lambda line: None):
    """Returns Schemathesis's reports of what it found, and the server's count of each endpoint and status."""
    chain = Chain(deployment, concurrency=2)
    with scripted_model(model := SimpleNamespace()):
        judging = {"RESOLVEAI_MODEL_URL": model.MODEL_URL, "RESOLVEAI_MODEL": model.MODEL_NAME}
        _fill(chain.connect(deployment.serve("--processes", 1, RESOLVEAI_LOG_LEVEL="info", **judging)))
        return _rounds(chain, requests, examples, seed, phases, report)


def _rounds(chain, requests, examples, seed, phases, report):
    server = chain.server
    before, answers, findings = len(server.logged()), Counter(), ""
    while answers.total() < requests and not findings:
        findings = _round(chain, examples, seed, phases)
        lines = (line for line in server.logged()[before:] if line.get("route") and "status" in line)
        answers = Counter((f"{line['method']} {line['route']}", line["status"]) for line in lines)
        report(f"seed {seed}: {answers.total()} requests so far")
        seed, phases = seed + 1, "fuzzing"  # the coverage phase would send the same requests again
    return findings, answers


def only(statuses, answers):
    """The endpoints that gave no other status. A method that a path lacks, or a path that is not there, is none."""
    endpoints = {endpoint for endpoint, status in answers if status != 405 and " ^" not in endpoint}
    return sorted(endpoints - {endpoint for endpoint, status in answers if status not in statuses})


def _fill(chain):
    """One of each row that an endpoint acts on."""
    version = chain.publish()["id"]
    chain.gate("right-fix", fixes=[chain.case])
    chain.post("qa_owner", "evaluators", agent="support", name="tone")
    sides = {"baseline": "duplicate-ticket", "revision": "right-fix"}
    chain.post("qa_owner", f"dataset-versions/{version}/experiments", **sides, trials=1)
    sampled = chain.post("qa_owner", "candidates/sample", agent="support", runs=["asked-once"], dataset="remote")
    chain.post("qa_owner", "candidates/approve", ids=[each["id"] for each in sampled])
    chain.post("qa_owner", "datasets/2/publish")
    chain.deployment.call("tests.faults.inside:start_remote_gate", chain.server.url, chain.tokens["admin"])


def _round(chain, examples, seed, phases):
    arguments = [
        *("-m", "schemathesis.cli", "run", f"{chain.server.url}/api/v1/schema/", "--no-color", "--no-shrink"),
        *("--header", f"Authorization: Bearer {chain.tokens['admin']}", "--checks", CHECKS, "--phases", phases),
        *("--max-examples", examples, "--seed", seed, "--generation-database", "none", "--continue-on-failure"),
        *("--suppress-health-check", "all", "--request-timeout", 90),
    ]
    hooks = {"SCHEMATHESIS_HOOKS": "tests.faults.sound_requests", "TOKEN": chain.tokens["admin"]}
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
        findings, answers = conformance(own, **vars(options), report=partial(print, flush=True))
        faults = {_place(line) for line in own.errors()}
    statuses, unreached = Counter(status for _, status in answers.elements()), only(INVALID, answers)
    print(findings, *faults, f"{statuses.total()} requests: {dict(statuses)}. Logs are in {own.folder}", sep="\n")
    print(f"Never past validation: {unreached}", f"Never a success: {only(range(300, 600), answers)}", sep="\n")
    sys.exit(bool(findings or faults or unreached))
