"""Starting, cancelling and resuming a batch of trials."""

from collections.abc import Sequence
from contextlib import AbstractContextManager
from itertools import chain, islice, repeat
from typing import NamedTuple

from kernel.documents import printable
from kernel.errors import Invalid, Refused, TooLarge
from kernel.ledger import Ledger, automatic, governed
from kernel.models import User
from kernel.tasks import enqueue, tasks_run_in_place
from replay.batches.leases import announce_end, take_back
from replay.batches.limits import MAX_TRIALS, BatchLimits
from replay.items.spec import Fault
from replay.models import Batch, FrozenItem, Trial
from replay.sources.revisions import why_not_runnable
from replay.tasks import run_batch
from runs.models import Agent, Revision


class Planned(NamedTuple):
    item: FrozenItem
    revision: Revision
    trials: int
    hidden: bool = False
    """The item is held out, so its runs and misses are too."""
    partners: Sequence[int] = ()
    """For its first trials, in order: the judged trials whose model answers they may reuse."""


def start_batch(
    agent: Agent,
    plan: Sequence[Planned],
    *,
    by: User | None,
    purpose: str,
    limits: BatchLimits | None = None,
    faults: Sequence[Fault] = (),
    remote: bool = False,
    baseline: Revision | None = None,
    changed: Sequence[str] = (),
    dataset: str = "",
) -> Batch:
    """Trials start in the order of the plan. A command runs its own batch, once the transaction commits."""
    size = sum(each.trials for each in plan)
    with _acting(by, agent) as ledger:
        _check(agent, plan, size, remote)
        batch = Batch.objects.create(
            agent=agent,
            purpose=purpose,
            venue=Batch.Venue.REMOTE if remote else local_venue(),
            limits=limits or BatchLimits(),
            faults=tuple(faults),
            baseline=baseline,
            changed=tuple(changed),
            dataset=dataset,
            size=size,
            created_by=by,
        )
        trials = (
            Trial(batch=batch, item=item, revision=revision, number=number + 1, hidden=hidden, partner_id=partner)
            for item, revision, count, hidden, partners in plan
            for number, partner in zip(range(count), chain(partners, repeat(None)), strict=False)
        )
        while chunk := list(islice(trials, 500)):
            Trial.objects.bulk_create(chunk)
        ledger.record("replay.batch.started", batch, purpose=purpose, trials=size)
        _dispatch(batch)
    return batch


def cancel_batch(batch: Batch, *, by: User | None, reason: str = "") -> None:
    """Trials in progress are ended. Verdicts stay, and the batch can be resumed."""
    with _acting(by, batch.agent, lock=batch) as ledger:
        batch.cancel(printable(reason))
        take_back(batch.trials.all(), "The batch was cancelled.")
        announce_end(batch, ledger)


def resume_batch(batch: Batch, *, by: User, limits: BatchLimits | None = None) -> None:
    """Run the trials that have no verdict yet. A judged trial never runs again."""
    with _acting(by, batch.agent, lock=batch) as ledger:
        batch.resume()
        batch.limits = limits or batch.limits
        if batch.venue != Batch.Venue.REMOTE:
            if batch.venue == Batch.Venue.COMMAND:
                take_back(batch.trials.all(), "The command that ran it was interrupted.")
            batch.venue = local_venue()
        batch.save()
        ledger.record("replay.batch.resumed", batch)
        _dispatch(batch)


def _acting(by: User | None, agent: Agent, lock: Batch | None = None) -> AbstractContextManager[Ledger]:
    return governed(by, "replay.run_batch", lock=lock, agent=agent.name) if by else automatic(lock=lock)


def _check(agent: Agent, plan: Sequence[Planned], size: int, remote: bool) -> None:
    if size < 1:
        raise Invalid("nothing_to_replay", "The batch has no trials. Give it an item, and at least one trial.")
    if size > MAX_TRIALS:
        raise TooLarge("too_many_trials", f"A batch holds up to {MAX_TRIALS:,} trials, and this one has {size:,}.")
    if any(agent.pk != each.item.agent_id or agent.pk != each.revision.agent_id for each in plan):
        raise Invalid("other_agent", f"An item or revision of this batch does not belong to the agent {agent.name!r}.")
    for revision in () if remote else {each.revision for each in plan}:
        if why := why_not_runnable(revision):
            raise Refused("revision_not_runnable", why)


def local_venue() -> Batch.Venue:
    return Batch.Venue.COMMAND if tasks_run_in_place() else Batch.Venue.WORKERS


def _dispatch(batch: Batch) -> None:
    if batch.venue != Batch.Venue.REMOTE:
        enqueue(run_batch, batch.pk)
