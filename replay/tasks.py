"""Running batches on this machine, and looking after those that nobody is running."""

import os
import secrets
import socket
import threading
import time
from collections.abc import Sequence
from datetime import timedelta

from django.utils import timezone

from contracts.revision import RevisionSource
from kernel.errors import Problem
from kernel.ledger import automatic
from kernel.tasks import background, enqueue, periodic
from replay.batches import leases
from replay.batches.submissions import submit
from replay.config import AgentSettings
from replay.models import Batch, KeptAnswers, Trial
from replay.runner.pool import run_trials
from replay.runner.transcript import Assignment, Transcript
from replay.sources.revisions import keep_recorded_settings, settings_of
from replay.sources.snapshots import keep_recorded_sources, runnable_tree, unkept_revisions
from replay.sources.trees import Tree
from runs.models import Agent

ANSWERS_KEPT = timedelta(days=30)
"""As long as OpenAI keeps the stored response that a later request may name."""

_CALL_FOR_HELP_SECONDS = 2
_FIRST_CALLS = 16
_UNATTENDED = timedelta(seconds=10)

stopping = threading.Event()
"""A worker sets this as it shuts down. Its runners then give their trials back."""

_in_hand: dict[int, object] = {}
"""The batches that this process is running. One runner for each keeps to the stated concurrency."""


@background("replay")
def run_batch(batch_id: int) -> None:
    claim = object()
    if _in_hand.setdefault(batch_id, claim) is not claim:
        return
    try:
        batch = Batch.objects.select_related("agent").get(pk=batch_id)
        if batch.state == Batch.State.RUNNING:
            _run(batch)
    finally:
        del _in_hand[batch_id]


@periodic("gates", every=_UNATTENDED)
def sweep_batches() -> None:
    """Replace the trials of dead runners, and find a worker for each batch that has none."""
    now = timezone.now()
    for batch in Batch.objects.filter(state=Batch.State.RUNNING, attended_at__lt=now - _UNATTENDED):
        with automatic(lock=batch) as ledger:
            if batch.state != Batch.State.RUNNING:
                continue
            leases.expire(batch)
            leases.settle(batch, ledger)
        if batch.venue == Batch.Venue.WORKERS:
            enqueue(run_batch, batch.pk)
        elif batch.attended_at < now - leases.lease_time() * (10 if batch.venue == Batch.Venue.REMOTE else 1):
            _stop(batch, "The command or CI job that ran it went away.")


@periodic("gates", every=timedelta(hours=1))
def sweep_answers() -> None:
    KeptAnswers.objects.filter(trial__finished_at__lt=timezone.now() - ANSWERS_KEPT).delete()


@background("ingest")
def keep_sources() -> None:
    keep_recorded_sources()


def keep_sources_soon(**_: object) -> None:
    """A receiver, for a revision's first run, since someone may soon edit its folder."""
    if unkept_revisions().exists():
        enqueue(keep_sources)


@background("ingest")
def keep_revisions(agent_id: int) -> None:
    keep_recorded_sources()
    keep_recorded_settings(Agent.objects.get(pk=agent_id))


def keep_revisions_soon(agent: Agent, **_: object) -> None:
    """A receiver, for a review: the fix comes next."""
    enqueue(keep_revisions, agent.pk)


class DatabaseQueue:
    def __init__(self, batch: Batch, settings: AgentSettings) -> None:
        self.runner = f"{socket.gethostname()}:{os.getpid()}:{secrets.token_hex(2)}"
        self._batch, self._settings = batch, settings
        self._next_call_at = 0.0

    def lease(self, limit: int) -> Sequence[Assignment] | None:
        batch = self._batch
        assignments = leases.lease(batch, self.runner, limit)
        if not assignments and not leases.has_work_for(batch, self.runner):
            return None
        if batch.venue == Batch.Venue.WORKERS and time.monotonic() > self._next_call_at:
            self._call_for_help()
        return assignments

    def submit(self, transcripts: Sequence[Transcript]) -> None:
        submit(self._batch, transcripts, self._settings)

    def tree(self, source: RevisionSource) -> Tree:
        return runnable_tree(self._settings, source)

    def _call_for_help(self) -> None:
        """Most calls reach a free slot of a worker that has the batch already, so the first is a burst."""
        if self._batch.trials.filter(state=Trial.State.PENDING).exists():
            for _ in range(1 if self._next_call_at else _FIRST_CALLS):
                enqueue(run_batch, self._batch.pk)
        self._next_call_at = time.monotonic() + _CALL_FOR_HELP_SECONDS


def _run(batch: Batch) -> None:
    try:
        queue = DatabaseQueue(batch, settings := settings_of(batch.agent))
    except Problem as problem:
        _stop(batch, problem.message, unless_attended=True)
        return
    try:
        run_trials(queue, settings, stopping)
    except KeyboardInterrupt:
        _stop(batch, "It was interrupted.", interrupted=True)
        raise
    with automatic():
        leases.take_back(leases.held_by(batch, queue.runner), "Its worker was stopped.")


def _stop(batch: Batch, why: str, *, unless_attended: bool = False, interrupted: bool = False) -> None:
    """A worker that cannot start the agent leaves the batch to another that is already at it."""
    with automatic(lock=batch) as ledger:
        attended = batch.trials.filter(state=Trial.State.LEASED).exists() or batch.done > 0
        if batch.state == Batch.State.RUNNING and not (unless_attended and attended and _recent(batch)):
            batch.interrupt() if interrupted else batch.stop(why)
            leases.take_back(batch.trials.all(), why)
            leases.announce_end(batch, ledger)


def _recent(batch: Batch) -> bool:
    return batch.venue == Batch.Venue.WORKERS and batch.attended_at > timezone.now() - leases.lease_time()
