"""What one run costs on PostgreSQL, and what 10 million a day then need. Linux only: CPU time is read from /proc.

The runs are tau-bench's 200 GPT-4o conversations under new ids. Each is judged, and 58% open an investigation.
"""

import json
import os
import sys
import tempfile
import time
from itertools import count, cycle
from pathlib import Path

from tests.faults.deployment import ROOT, Deployment, client
from tests.faults.servers import PostgreSQL, Redis

SAMPLE = ROOT.parent / "shared" / "data" / "tau-bench" / "gpt-4o-airline.json.gz"
A_DAY = 10_000_000
A_SECOND = A_DAY / 86_400
NUMBERS = count()


def cpu_seconds(pid):
    """Of the process and all its children, living or not."""
    fields = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()
    children = Path(f"/proc/{pid}/task/{pid}/children").read_text().split()
    return sum(map(int, fields[11:15])) / os.sysconf("SC_CLK_TCK") + sum(map(cpu_seconds, children))


def bodies(runs, total, size):
    endless = ({**run, "id": f"copy-{next(NUMBERS)}"} for run in cycle(runs))
    return [json.dumps([next(endless) for _ in range(size)]) for _ in range(total // size)]


def send(http, requests):
    began = time.monotonic()
    for body in requests:
        http.post("/api/v1/runs/", content=body).raise_for_status()
    return time.monotonic() - began


def measure(deployment, postgresql, server, http, runs, size, total):
    def meters():
        ((stored,),) = deployment.sql("SELECT pg_database_size(current_database())")
        return cpu_seconds(server.popen.pid), cpu_seconds(postgresql.process.pid), stored

    requests, before = bodies(runs, total, size), meters()
    seconds = send(http, requests)
    web, database, stored = ((after - first) / total for first, after in zip(before, meters(), strict=True))
    print(f"\n{size} a request, {sum(map(len, requests)) / total / 1000:.1f} kB each: {total / seconds:.0f} runs/s")
    print(f"  server CPU      {web * 1000:6.2f} ms a run  {web * A_SECOND:6.2f} cores")
    print(f"  PostgreSQL CPU  {database * 1000:6.2f} ms a run  {database * A_SECOND:6.2f} cores")
    print(f"  disk            {stored / 1000:6.2f} kB a run  {stored * A_DAY / 1e9:6.0f} GB a day")


def main(runs_in_batches="2000"):
    with (
        tempfile.TemporaryDirectory() as folder,
        PostgreSQL() as postgresql,
        Redis() as redis,
        Deployment(Path(folder), DATABASE_URL=postgresql.url(), REDIS_URL=redis.url()) as deployment,
    ):
        deployment.run("import", SAMPLE)
        runs = list(map(json.loads, deployment.run("export", "runs").splitlines()))
        server = deployment.serve().ready()
        print(f"The right-hand column is for {A_DAY:,} runs a day, or {A_SECOND:.0f} a second.")
        with client(server, deployment.tokens("agent")["agent"]) as http:
            for size, total in ((1, int(runs_in_batches) // 5), (50, int(runs_in_batches))):
                measure(deployment, postgresql, server, http, runs, size, total)


if __name__ == "__main__":
    main(*sys.argv[1:])
