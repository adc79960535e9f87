"""Runs and traces a second on PostgreSQL, through 1, 2 and 4 processes, and how much of that is spent on locks.

    python -m tests.benchmarks.stores [--runs N] [--traces N]

Each server has two senders of single runs. The workers then assemble and index a backlog of traces, of which one in
20 failed. Where the machine's cores are the limit, the share of time spent waiting shows that no lock is.
"""

import argparse
import json
import tempfile
import time
import zlib
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from random import Random
from statistics import fmean

from resolveai.cli.output import print_table
from tests.benchmarks.sizing import NUMBERS, send
from tests.faults.deployment import Deployment, client
from tests.faults.servers import PostgreSQL, Redis
from tests.ingest import traffic

WAITING = "SELECT count(*) FROM pg_stat_activity WHERE wait_event_type = 'Lock'"
LANE_LOCKS = [zlib.crc32(f"assembly-{lane}".encode()) for lane in range(64)]  # every lane, with room to spare
ASSEMBLING = f"SELECT count(DISTINCT pid) FROM pg_locks WHERE granted AND objid::bigint = ANY(ARRAY{LANE_LOCKS})"
STEPS = [{"name": "get_order", "effect": "read", "input": {"order": n}, "output": "late"} for n in range(5)]


def bodies(count, failing):
    for number in (next(NUMBERS) for _ in range(count)):
        error = "boom" if Random(number).random() < failing else None
        run = {"id": f"r-{number}", "agent": "shop", "case": f"c-{number}", "input": "Where is it?", "steps": STEPS}
        yield json.dumps(run | {"error": error})


def sampled(connection, is_done, *counts):
    """The seconds until it is done, and the mean of each count meanwhile."""
    began, samples = time.monotonic(), []
    while not (samples and is_done()):
        samples.append([connection.execute(count).fetchone()[0] for count in counts])
        time.sleep(0.02)
    return time.monotonic() - began, *map(fmean, zip(*samples, strict=True))


def single_runs(deployment, clients, runs, failing):
    with ThreadPoolExecutor(len(clients)) as pool, deployment.connect() as connection:
        senders = [pool.submit(send, http, list(bodies(runs // len(clients), failing))) for http in clients]
        seconds, waiting = sampled(connection, lambda: all(each.done() for each in senders), WAITING)
    for each in senders:
        each.result()
    return f"{failing:.0%}", len(clients) // 2, f"{runs / seconds:.0f}", f"{waiting / len(clients):.1%}"


def send_traces(http, count):
    for _ in range(count // 20):
        body = traffic.protobuf([next(NUMBERS) for _ in range(20)])
        http.post("/v1/traces", content=body, headers={"Content-Type": "application/x-protobuf"}).raise_for_status()


def backlog(deployment, http, workers, traces):
    """Every lane is kept busy until all the traces are due."""
    with deployment.connect() as connection:
        connection.execute("SELECT pg_advisory_lock(lane) FROM unnest(%s::bigint[]) lane", [LANE_LOCKS])
        send_traces(http, traces)
        time.sleep(1)
        connection.execute("SELECT pg_advisory_unlock_all()")
        left = "SELECT 1 FROM ingest_arrival LIMIT 1"
        seconds, busy, waiting = sampled(
            connection, lambda: not connection.execute(left).fetchone(), ASSEMBLING, WAITING
        )
    return workers, f"{traces / seconds:.0f}", f"{busy:.1f}", f"{waiting / workers:.1%}"


def main():
    parser = argparse.ArgumentParser()
    parser.add_argument("--runs", type=int, default=800)
    parser.add_argument("--traces", type=int, default=2400)
    options = parser.parse_args()
    with (
        tempfile.TemporaryDirectory() as folder,
        PostgreSQL() as postgresql,
        Redis() as redis,
        Deployment(Path(folder), DATABASE_URL=postgresql.url(), REDIS_URL=redis.url()) as deployment,
    ):
        token = deployment.tokens("agent")["agent"]
        servers = [deployment.serve("--processes", 1) for _ in range(4)]
        clients = [client(server.ready(), token) for server in servers for _ in range(2)]
        for http in clients:
            send(http, bodies(3, 1))
        rows = [
            single_runs(deployment, clients[: 2 * n], options.runs, share) for share in (0.05, 1) for n in (1, 2, 4)
        ]
        print_table(("failing", "servers", "runs a second", "senders waiting on a lock"), rows)
        rows = []
        for workers, more in ((1, 1), (2, 1), (4, 2)):
            for worker in [deployment.start("worker", "--queue", "ingest") for _ in range(more)]:
                worker.ready()
            backlog(deployment, clients[0], workers, 20)  # registers the agent and its tools
            rows.append(backlog(deployment, clients[0], workers, options.traces))
        print_table(("workers", "traces a second", "assembling at once", "waiting on a lock"), rows)
        deployment.run("ledger", "verify")


if __name__ == "__main__":
    main()
