"""Schemathesis against our own server, holding the example's chain: no 500, and no reply off the schema.

    python -m tests.faults.conformance [--seconds 200] [--seed N] [--phases fuzzing]

It goes round the endpoints until the time is up, and then reports. The `coverage` phase tries each bound of each
field, which is thousands of requests. With DATABASE_URL set, the server uses that database, which must be empty.
It also fails if an endpoint only ever turned its requests away as invalid: `sound_requests.py` then needs a line.
"""

import argparse
import os
import subprocess
import sys
import tempfile
from collections import Counter
from contextlib import suppress
from functools import partial
from pathlib import Path
from types import SimpleNamespace

from tests.evaluation.scripted_model import scripted_model
from tests.faults.chain import Chain
from tests.faults.deployment import Deployment

CHECKS = "not_a_server_error,status_code_conformance,content_type_conformance,response_schema_conformance"
INVALID = {400, 401, 403, 404, 405, 413, 415}
REPORT_SECONDS = 15


def conformance(deployment, *, seed, seconds=None, examples=50, phases="fuzzing", report=lambda line: None):
    """Returns Schemathesis's report of what it found, and the server's count of each endpoint and status.

    With no `seconds`, it goes round once. `examples` is for each endpoint in a round.
    """
    chain = Chain(deployment, concurrency=2)
    with scripted_model(model := SimpleNamespace()):
        judging = {"RESOLVEAI_MODEL_URL": model.MODEL_URL, "RESOLVEAI_MODEL": model.MODEL_NAME}
        _fill(chain.connect(deployment.serve("--processes", 1, RESOLVEAI_LOG_LEVEL="info", **judging)))
        before = len(chain.server.logged())
        with _schemathesis(chain, seed, seconds, examples, phases) as process:
            findings = _watch(process, seconds, lambda: report(_counts(_answers(chain.server, before))))
        return findings, _answers(chain.server, before)


def _watch(process, seconds, tell):
    for _ in range((seconds or 600) // REPORT_SECONDS + 3):
        with suppress(subprocess.TimeoutExpired):
            output, _ = process.communicate(timeout=REPORT_SECONDS)
            return output if process.returncode else ""
        tell()
    process.kill()
    return f"{process.communicate()[0]}\nSchemathesis did not end in time."


def _answers(server, before):
    lines = (line for line in server.logged()[before:] if line.get("route") and "status" in line)
    return Counter((f"{line['method']} {line['route']}", line["status"]) for line in lines)


def _counts(answers):
    statuses = Counter(status for _, status in answers.elements())
    valid = sum(count for status, count in statuses.items() if status not in INVALID)
    return f"{statuses.total()} requests, {valid} past validation: {dict(sorted(statuses.items()))}"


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


def _schemathesis(chain, seed, seconds, examples, phases):
    arguments = [
        *("-m", "schemathesis.cli", "run", f"{chain.server.url}/api/v1/schema/", "--no-color", "--no-shrink"),
        *("--header", f"Authorization: Bearer {chain.tokens['admin']}", "--checks", CHECKS, "--phases", phases),
        *("--max-examples", examples, "--seed", seed, "--generation-database", "none", "--continue-on-failure"),
        *("--suppress-health-check", "all", "--request-timeout", 90, *(("--max-time", seconds) if seconds else ())),
    ]
    hooks = {"SCHEMATHESIS_HOOKS": "tests.faults.sound_requests", "TOKEN": chain.tokens["admin"]}
    return chain.deployment.popen(arguments, hooks, stdout=subprocess.PIPE)


def _place(line):
    error = line.get("errors", [{"type": line["message"], "stack": []}])[0]
    return " ".join([error["type"], *[frame for frame in error["stack"] if "site-packages" not in frame][-2:]])


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=int, default=200)
    parser.add_argument("--phases", default="fuzzing")
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    database = {name: os.environ[name] for name in {"DATABASE_URL"} & os.environ.keys()}
    with Deployment(Path(tempfile.mkdtemp(prefix="resolveai-conformance-")), **database) as own:
        findings, answers = conformance(own, **vars(options), report=partial(print, flush=True))
        faults = {_place(line) for line in own.errors()}
    unreached = only(INVALID, answers)
    print(findings, *faults, f"{_counts(answers)}. Logs are in {own.folder}", sep="\n")
    print(f"Never past validation: {unreached}", f"Never a success: {only(range(300, 600), answers)}", sep="\n")
    sys.exit(bool(findings or faults or unreached))
