"""One batch on 1, 2 and 4 worker processes, on PostgreSQL and Redis. A scripted model takes a second to answer."""

import os
import sys
import tempfile
from pathlib import Path

from tests.faults.chain import Chain
from tests.faults.deployment import Deployment
from tests.faults.servers import PostgreSQL, Redis, wait_for

WORKERS = (1, 2, 4)
AT_ONCE = (1, 8)
"""Trials in each worker."""


def batch_seconds(chain, version, trials):
    """From the request to the last verdict, by the database's own times."""
    started = chain.post("engineer", f"dataset-versions/{version}/batches", revision="right-fix", trials=trials)
    ended = f"SELECT finished_at - created_at FROM replay_batch WHERE id = {started['batch']} AND state = 'finished'"
    ((took,),) = wait_for(lambda: chain.deployment.sql(ended), "the batch", seconds=600, pause=0.5)
    passed = f"SELECT count(*) FROM replay_trial WHERE batch_id = {started['batch']} AND verdict = 'pass'"
    assert chain.deployment.sql(passed) == [(started["trials"],)]
    return started["trials"], took.total_seconds()


def measure(deployment, concurrency, trials):
    chain = Chain(deployment, trial_seconds=1, concurrency=concurrency)
    version, workers, alone = chain.connect(deployment.serve()).publish()["id"], [], None
    for count in WORKERS:
        workers += [deployment.start("worker") for _ in range(count - len(workers))]
        for worker in workers:
            worker.ready()
        size, seconds = batch_seconds(chain, version, trials)
        alone = alone or seconds
        print(f"{concurrency:>7} {size:>7} {count:>8} {seconds:>8.1f} {alone / seconds:>8.2f}×", flush=True)


def main(rounds="10"):
    print(f"{'at once':>7} {'trials':>7} {'workers':>8} {'seconds':>8} {'speed-up':>9}   on {os.cpu_count()} cores")
    for concurrency in AT_ONCE:
        with (
            tempfile.TemporaryDirectory() as folder,
            PostgreSQL() as postgresql,
            Redis() as redis,
            Deployment(Path(folder), DATABASE_URL=postgresql.url(), REDIS_URL=redis.url()) as deployment,
        ):
            measure(deployment, concurrency, trials=concurrency * int(rounds))


if __name__ == "__main__":
    main(*sys.argv[1:])
