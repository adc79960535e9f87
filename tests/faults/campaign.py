"""Faults under a steady load, then an audit.

    python -m tests.faults.campaign --faults 200 [--seed N] [--sqlite]

The seed fixes the order of the faults. Where each one lands is up to the machine.
"""

import argparse
import random
import tempfile
import time
from collections import Counter
from contextlib import ExitStack
from pathlib import Path

from tests.faults import faults
from tests.faults.audit import audit
from tests.faults.chain import Chain
from tests.faults.deployment import Deployment
from tests.faults.load import Load
from tests.faults.servers import PostgreSQL, Redis, wait_for


class Site(ExitStack):
    """A deployment, with all that a fault can strike."""

    def start(self, folder, seed, *, sqlite):
        self.chance, self.disk = random.Random(seed), self.enter_context(faults.small_disk())
        env, self.servers = {"RESOLVEAI_LEASE_SECONDS": "5"}, []
        if not sqlite:
            self.postgresql, self.redis = self.enter_context(PostgreSQL(self.disk)), self.enter_context(Redis())
            self.servers = [self.postgresql, self.redis]
            env |= {"DATABASE_URL": self.postgresql.url(), "REDIS_URL": self.redis.url()}
        self.deployment = self.enter_context(Deployment(folder, home=self.disk and self.disk / "home", **env))
        self.chain = Chain(self.deployment, trial_seconds=0.2)
        self.web = self.deployment.serve()
        self.workers = [self.web] if sqlite else [self.deployment.start("worker") for _ in range(2)]
        self.chain.connect(self.web).publish()
        # Until a fix is proved, the revision with the fault is only the baseline again, and may rightly be ready.
        assert self.chain.gate("right-fix", branch="before")["state"] == "ready_for_approval"
        self.load = Load(self.chain)
        possible = faults.ON_SQLITE if sqlite else faults.ON_POSTGRESQL
        self.faults = [each for each in possible if self.disk or each is not faults.fill_disk]

    def recover(self):
        """What a service manager does. Only what a fault killed may have exited."""
        for server in self.servers:
            wait_for(server.revive, server)
        for process in self.deployment.processes:
            assert process.popen.poll() in {None, 0, -9}, process.log.read_text()[-3000:]
            process.revive()
        for process in self.deployment.processes:
            process.ready()

    def rounds(self):
        """Every fault once a round. A second delivery goes first, lest it stand in for the sweeps at the end."""
        while True:
            order = self.chance.sample(self.faults, len(self.faults))
            yield sorted(order, key=lambda fault: fault is not faults.deliver_twice)


def campaign(folder, at_least, seed, *, sqlite=False, report=lambda line: None):
    struck = Counter()
    with Site() as site:
        site.start(folder, seed, sqlite=sqlite)
        with site.load:
            for order in site.rounds():
                for fault in order:
                    time.sleep(site.chance.uniform(0.2, 1))
                    struck[fault.__name__] += bool(fault(site))
                    site.recover()
                report(f"{struck.total()} faults")
                if struck.total() >= at_least or any(job.done() for job in site.load.jobs):
                    break
        verdicts = audit(site.deployment, site.load)
        after = site.chain.gate("right-fix", branch="after", fresh=True)
        errors = site.deployment.sql("SELECT DISTINCT state, verdict, error FROM replay_trial WHERE error != ''")
        assert after["state"] == "ready_for_approval", (errors, after["reasons"])
        trials = dict(site.deployment.sql("SELECT state, count(*) FROM replay_trial GROUP BY state"))
        releases = dict(site.deployment.sql("SELECT state, count(*) FROM releases_releasecandidate GROUP BY state"))
    acknowledged = {"runs": len(site.load.runs), "reviews": len(site.load.dismissed), "gates": len(site.load.releases)}
    totals = {"faults": struck, "acknowledged": acknowledged, "replies": site.load.replies, "trials": trials}
    return totals | {"releases": releases, "verdicts": Counter(verdicts)}


def summary(result):
    runs, reviews, gates = (result["acknowledged"][name] for name in ("runs", "reviews", "gates"))
    bad = sum(count for (revision, _), count in result["verdicts"].items() if revision != "right-fix")
    return (
        f"{result['faults'].total()} faults over {runs:,} runs, {reviews:,} reviews and {gates} gates, {bad} of them "
        f"on bad revisions. {result['trials'].get('lost', 0)} trials ran out of retries and stayed `unknown`"
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--faults", type=int, default=200)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--sqlite", action="store_true", help="One `serve` process on SQLite, without Redis.")
    options = parser.parse_args()
    logs = Path(tempfile.mkdtemp(prefix="resolveai-faults-"))
    print(f"Logs are in {logs}", flush=True)
    began = time.monotonic()
    result = campaign(logs, options.faults, options.seed, sqlite=options.sqlite, report=lambda x: print(x, flush=True))
    for name, counts in result.items():
        print(f"{name}: {dict(counts)}")
    print(f"Passed in {(time.monotonic() - began) / 60:.0f} minutes. For docs/operations.md:\n{summary(result)}")
