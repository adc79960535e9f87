"""A runner's loop: lease trials, play several at once, and hand in their transcripts."""

import threading
from collections.abc import Sequence
from concurrent.futures import Future, ThreadPoolExecutor, as_completed, wait
from contextlib import closing, suppress
from statistics import fmean
from typing import Protocol

from msgspec.structs import replace

from contracts.revision import RevisionSource
from kernel.errors import Problem, Refused
from replay.config import AgentSettings
from replay.runner import warm_pool
from replay.runner.host import Host, program_of
from replay.runner.probes import LeasedTrial, Probes, Side
from replay.runner.tool_server import simulator_host
from replay.runner.transcript import Assignment, Transcript
from replay.sources.loader import fingerprint, load
from replay.sources.trees import Tree

_ROUND_SECONDS = 0.5
_STRAGGLE_SECONDS = 0.01
_MAX_AHEAD = 32


class TrialQueue(Protocol):
    """Where a runner gets its work: the database, or a server's API."""

    def lease(self, limit: int) -> Sequence[Assignment] | None:
        """Lease up to `limit` trials, and renew those in hand. None when there is no more for this runner to do."""

    def submit(self, transcripts: Sequence[Transcript]) -> None: ...

    def tree(self, source: RevisionSource) -> Tree:
        """The files of a revision. Raises a `Problem` if they are not to be had."""


def run_trials(queue: TrialQueue, settings: AgentSettings, stop: threading.Event | None = None) -> None:
    """Play trials until the queue has no more, or `stop` is set. No trial outlives this call."""
    stop = stop or threading.Event()
    pool = _TrialPool(queue, settings)
    playing: set[Future[Transcript]] = set()
    wanted = slots = settings.concurrency
    try:
        while not stop.is_set() and (assignments := queue.lease(max(0, wanted - len(playing)))) is not None:
            playing.update(map(pool.start, assignments))
            dry = len(playing) < wanted  # The queue has no more for now, so there is no hurry to ask it again.
            if not playing:
                stop.wait(_ROUND_SECONDS / 5)
            # The last trials go in ever smaller lots, so that few are left to judge once all have ended.
            elif done := _gather(playing, keep=max(slots, len(playing) // 3) if dry else (slots + wanted) // 2):
                playing -= done
                transcripts = [future.result() for future in done]
                wanted = slots + _ahead(transcripts, slots)
                if len(playing) < slots and not dry:  # Or a slot would stand idle while these are judged.
                    playing.update(map(pool.start, queue.lease(wanted - len(playing)) or ()))
                queue.submit(transcripts)
    finally:
        pool.close(abort=not all(future.done() for future in playing))


def try_agent(settings: AgentSettings) -> None:
    """Import the agent as it stands, as a replay would. Raises a `Problem` that says what went wrong."""
    with closing(Host(replace(settings, warm=True), program_of(settings, *load(settings)))) as host:
        if failure := host.start():
            raise Refused("agent_does_not_load", failure)


def _gather(playing: set[Future[Transcript]], keep: int) -> set[Future[Transcript]]:
    """Wait a round, or until fewer than `keep` are left. Storing many verdicts costs little more than storing one."""
    done: set[Future[Transcript]] = set()
    with suppress(TimeoutError):
        for future in as_completed(playing, _ROUND_SECONDS):
            done.add(future)
            if len(playing) - len(done) < keep:
                break
    return done | wait(playing - done, _STRAGGLE_SECONDS).done


def _ahead(transcripts: Sequence[Transcript], concurrency: int) -> int:
    """How many trials to lease beyond those in play: a round's worth, so quick ones never wait for the queue."""
    seconds = fmean(each.duration_ms for each in transcripts) / 1000
    return int(min(_MAX_AHEAD, concurrency * _ROUND_SECONDS / seconds)) if seconds else 0


class _TrialPool:
    """The threads that attend trials, and the hosts of each revision."""

    def __init__(self, queue: TrialQueue, settings: AgentSettings) -> None:
        self._queue, self._settings = queue, settings
        self._pool = ThreadPoolExecutor(settings.concurrency, "trial")
        self._revisions: dict[str, tuple[warm_pool.Hosts, str]] = {}
        self._simulator = simulator_host(settings)
        self._probes = Probes()

    def start(self, assignment: Assignment) -> Future[Transcript]:
        try:
            hosts, loaded = self._load(assignment)
        except Problem as problem:
            return self._pool.submit(Transcript, assignment.token, "not_started", error=problem.message)

        own, theirs = Side(assignment, hosts), self._baseline(assignment)
        trial = LeasedTrial(own, theirs, self._settings, self._simulator, self._probes)
        return self._pool.submit(lambda: replace(trial.play(), fingerprint=loaded))

    def close(self, *, abort: bool) -> None:
        in_use = [hosts for hosts, _ in self._revisions.values()]
        for each in filter(None, (*in_use, self._simulator) if abort else ()):
            each.abort()
        self._pool.shutdown(cancel_futures=True)
        for hosts in in_use:
            warm_pool.give_back(hosts)
        if self._simulator:
            self._simulator.close()

    def _baseline(self, assignment: Assignment) -> Side | None:
        """The same item on the baseline, if that is another revision."""
        if assignment.baseline is None or assignment.baseline.fingerprint == assignment.fingerprint:
            return None
        theirs = replace(assignment, fingerprint=assignment.baseline.fingerprint, source=assignment.baseline.source)
        try:
            return Side(theirs, self._load(theirs)[0])
        except Problem:  # The baseline's own trials will say so.
            return None

    def _load(self, assignment: Assignment) -> tuple[warm_pool.Hosts, str]:
        """The revision's hosts, and the fingerprint of what they really load."""
        if known := self._revisions.get(assignment.fingerprint):
            return known
        settings, source = self._settings, assignment.source
        tree = self._queue.tree(source)
        hosts = warm_pool.take(settings, source, tree)
        self._revisions[assignment.fingerprint] = hosts, fingerprint(settings, replace(source, tree=tree.digest))
        return self._revisions[assignment.fingerprint]
