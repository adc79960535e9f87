"""The whole chain, with each step asked for many times at once, of separate server processes."""

from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from threading import Barrier

from tests.faults.chain import Chain
from tests.faults.deployment import client

SERVERS, REQUESTS = 3, 9


class Race:
    def __init__(self, chain, servers):
        self.chain, self.servers = chain, servers

    def __call__(self, role, path, *bodies):
        """Each reply's status and document. The bodies take turns."""
        start = Barrier(REQUESTS)

        def send(number):
            with client(self.servers[number % SERVERS], self.chain.tokens[role]) as http:
                http.get("/healthz")
                start.wait()
                reply = http.post(f"/api/v1/{path}/", json=bodies[number % len(bodies)])
            return reply.status_code, reply.json()

        with ThreadPoolExecutor(REQUESTS) as pool:
            return list(pool.map(send, range(REQUESTS)))


def statuses(replies):
    return Counter(status for status, _ in replies)


def one_wins(status):
    return {status: 1, 409: REQUESTS - 1}


def test_racing_steps_keep_every_rule(deployment):
    chain = Chain(deployment)
    servers = [deployment.serve() for _ in range(SERVERS)]
    for process in [*servers, *(deployment.start("worker") for _ in range(2) if "REDIS_URL" in deployment.env)]:
        process.ready()
    race = Race(chain.connect(servers[0]), servers)

    failed_run = {"id": "r-1", "agent": "new", "input": "", "error": "boom"}
    assert statuses(race("agent", "runs", failed_run)) == {201: 1, 200: REQUESTS - 1}
    (opened,) = chain.get("investigations")["results"]

    verdicts = [{"verdict": "false_positive", "reason": f"Reason {number}."} for number in range(REQUESTS)]
    assert statuses(race("qa_owner", f"investigations/{opened['id']}/review", *verdicts)) == one_wins(200)

    confirm = {"verdict": "regression_candidate", "reason": "A duplicate."}
    assert statuses(race("qa_owner", f"{chain.record_failure()}/review", confirm)) == one_wins(200)
    assert statuses(race("qa_owner", f"{chain.add_variants()}/publish", {})) == one_wins(201)

    fix = {"investigation": chain.case, "revision": "right-fix", "summary": "Look first."}
    race("engineer", "remediations", fix)
    (standing,) = [each for each in chain.get("remediations")["results"] if each["state"] != "superseded"]
    assert statuses(race("engineer", f"remediations/{standing['id']}/verify", {})) == one_wins(202)
    assert chain.outcome(f"remediations/{standing['id']}")["state"] == "verified"

    gates = race("engineer", "releases", {"agent": "support", "revision": "right-fix"})
    releases = [chain.outcome(f"releases/{release['id']}") for _, release in gates]
    assert Counter(each["state"] for each in releases) == {"ready_for_approval": 1, "superseded": REQUESTS - 1}

    ready = max(releases, key=lambda each: each["id"])
    write_backs, evidence = f"releases/{ready['id']}/write-backs", {"evidence_digest": ready["evidence_digest"]}
    assert statuses(race("integration", write_backs, {"kind": "approval"} | evidence)) == {201: REQUESTS}
    assert deployment.sql("SELECT count(*) FROM releases_writeback") == [(1,)]

    opposed = [{"kind": kind, "reference": "2"} | evidence for kind in ("approval", "rejection")]
    race("integration", write_backs, *opposed)
    ended = chain.get(f"releases/{ready['id']}")
    assert (ended["state"], ended["external_approval"]) == ("rejected", "rejected")
    assert ended["write_backs"][-1]["kind"] == "rejection"

    assert deployment.errors() == []
    deployment.run("ledger", "verify")
