"""Handing out trials, within the batch's limits, and replacing those that are lost.

Every change takes its turn on the ledger, so runners on any number of machines never share a trial.
"""

import math
import secrets
from collections import defaultdict
from collections.abc import Sequence
from datetime import timedelta
from typing import cast

from django.conf import settings
from django.db.models import CharField, QuerySet, TextField, Value
from django.db.models.functions import Cast, Concat
from django.utils import timezone
from msgspec.structs import replace

from contracts.run import Effect
from kernel.ledger import Ledger, automatic
from replay.events import batch_finished
from replay.items.spec import script_of
from replay.models import Batch, FrozenItem, KeptAnswers, Trial
from replay.runner.transcript import Assignment, Baseline

_BACK_OFF = timedelta(seconds=1)
_LATEST = 300
"""More trials than are judged between two looks at the cap."""


def lease(batch: Batch, runner: str, limit: int) -> list[Assignment]:
    """Up to `limit` trials for this runner, whose other leases are renewed. `batch` is read again."""
    with automatic(lock=batch) as ledger:
        if batch.state != Batch.State.RUNNING:
            return []
        now = batch.attended_at = timezone.now()
        renew(batch, runner)
        expire(batch)
        ready = batch.trials.filter(state=Trial.State.PENDING, due_at__lte=now).order_by("pk")
        trials = _take(batch, ready[: _allowance(batch, limit)], runner)
        if trials and (rate := batch.limits.trials_per_minute):
            batch.next_start_at = now + timedelta(minutes=len(trials) / rate)
        items = FrozenItem.objects.in_bulk({trial.item_id for trial in trials})
        for trial in trials:
            if items[trial.item_id].spec is None:
                lose(batch, trial, "The item's content was erased.", retry=False)
        settle(batch, ledger)
    tools = list(batch.agent.tools.all()) if trials else []
    effects, guessed = (
        {tool.name: cast(Effect, tool.effect) for tool in tools if tool.guessed == is_guess}
        for is_guess in (False, True)
    )
    baseline = Baseline(batch.baseline.fingerprint, batch.baseline.source) if batch.baseline else None
    superseded = _superseded(batch, trials)
    partners = {trial.partner_id for trial in trials} - {None}
    lent = dict(KeptAnswers.objects.filter(trial__in=partners).values_list("pk", "answers"))
    return [
        Assignment(
            trial.token,
            batch.agent.name,
            trial.revision.name,
            trial.revision.fingerprint,
            trial.revision.source,
            replace(script_of(spec), faults=(*batch.faults, *spec.faults)),
            effects,
            guessed,
            tuple(sorted(superseded[trial.item_id])),
            baseline,
            lent.get(trial.partner_id or 0, ()),
            () if trial.revision_id == batch.baseline_id else batch.changed,
        )
        for trial in trials
        if (spec := items[trial.item_id].spec)
    ]


def _superseded(batch: Batch, trials: Sequence[Trial]) -> dict[int, set[str]]:
    """Trust passes from release to release, or a retriever that was once fixed would never be trusted again."""
    found: dict[int, set[str]] = defaultdict(set)
    if trials and (tree := (batch.baseline or trials[0].revision).source.tree):
        earlier = Trial.objects.filter(item__in={trial.item_id for trial in trials}, state=Trial.State.JUDGED)
        earlier = earlier.annotate(uses=Cast("tool_uses", TextField()), source=Cast("revision__source", TextField()))
        if batch.venue != Batch.Venue.REMOTE:
            earlier = earlier.exclude(batch__venue=Batch.Venue.REMOTE)
        for item, uses in earlier.filter(uses__contains='"differs"', source__contains=tree).values_list(
            "item", "tool_uses"
        ):
            found[item].update(use.tool for use in uses if use.differs)
    return found


def renew(batch: Batch, runner: str) -> None:
    held_by(batch, runner).update(due_at=timezone.now() + lease_time())


def held_by(batch: Batch, runner: str) -> QuerySet[Trial]:
    return batch.trials.filter(state=Trial.State.LEASED, runner=runner[:200])


def has_work_for(batch: Batch, runner: str) -> bool:
    pending = batch.trials.filter(state=Trial.State.PENDING)
    return batch.state == Batch.State.RUNNING and (pending.exists() or held_by(batch, runner).exists())


def lease_time() -> timedelta:
    return timedelta(seconds=settings.REPLAY_LEASE_SECONDS)


def expire(batch: Batch) -> None:
    for trial in batch.trials.filter(state=Trial.State.LEASED, due_at__lt=timezone.now()):
        lose(batch, trial, "Its runner stopped answering.")


def lose(batch: Batch, trial: Trial, why: str, *, retry: bool = True) -> None:
    """The trial stays on record without a verdict. While retries are left, another attempt takes its place."""
    if retry and trial.attempt <= batch.limits.retries:
        _replace(trial, why, trial.attempt + 1, after=_BACK_OFF * 4 ** (trial.attempt - 1))
    else:
        trial.lose(why)
        trial.save()
        batch.done += 1


def take_back(trials: QuerySet[Trial], why: str) -> None:
    """End leases that were cut short on purpose, which uses up no retry."""
    for trial in trials.filter(state=Trial.State.LEASED):
        _replace(trial, why, trial.attempt, after=timedelta())


def settle(batch: Batch, ledger: Ledger) -> None:
    """Save the batch, and end it if every trial has its verdict or nothing more may be spent."""
    if batch.done >= batch.size:
        batch.finish()
    elif (why := _overspent(batch)) and not batch.trials.filter(state=Trial.State.LEASED).exists():
        batch.stop(why)
    else:
        batch.save()
        return
    announce_end(batch, ledger)


def announce_end(batch: Batch, ledger: Ledger) -> None:
    batch.save()
    ledger.record(f"replay.batch.{batch.state}", batch, reason=batch.reason, done=batch.done, trials=batch.size)
    batch_finished.send(Batch, batch=batch)


def _take(batch: Batch, ready: QuerySet[Trial], runner: str) -> list[Trial]:
    """A token is a secret of this lease, then the trial's id, so that one query leases them all."""
    chosen = batch.trials.filter(pk__in=list(ready.values_list("pk", flat=True)))
    token = Concat(Value(secrets.token_hex(10)), Cast("pk", CharField()))
    chosen.update(state=Trial.State.LEASED, token=token, runner=runner[:200], due_at=timezone.now() + lease_time())
    return list(chosen.prefetch_related("revision").order_by("pk"))


def _allowance(batch: Batch, wanted: int) -> int:
    """Under a cap, trials in progress are counted at the mean so far. The first runs alone, to find that mean."""
    limits = batch.limits
    if limits.trials_per_minute:
        wanted = min(wanted, math.ceil(limits.trials_per_minute / 600)) if batch.next_start_at <= timezone.now() else 0
    caps = [(cap, used) for cap, used in ((limits.max_cost, batch.cost), (limits.max_tokens, batch.tokens)) if cap]
    if not caps or not wanted:
        return wanted
    if _overspent(batch):
        return 0
    affordable = min((cap - used) * batch.done / used if used else math.inf for cap, used in caps) if batch.done else 1
    leased = batch.trials.filter(state=Trial.State.LEASED).count()
    return max(0, int(min(wanted, max(1, affordable) - leased)))


def _overspent(batch: Batch) -> str | None:
    limits = batch.limits
    if limits.max_tokens and batch.tokens >= limits.max_tokens:
        return f"It used {batch.tokens:,} tokens, and its cap is {limits.max_tokens:,}."
    if limits.max_cost and batch.cost >= limits.max_cost:
        return f"It cost {batch.cost:g}, and its cap is {limits.max_cost:g}."
    unpriced = batch.trials.filter(state=Trial.State.JUDGED, cost=None).order_by("-finished_at")[:_LATEST]
    if (limits.max_tokens or limits.max_cost) and any(
        each.unmetered for each in unpriced.values_list("spent", flat=True)
    ):
        advice = 'A Chat Completions stream needs `stream_options={"include_usage": True}`.'
        return f"It cannot be capped, since a model's answers count no tokens. {advice}"
    if limits.max_cost and batch.trials.filter(tokens__gt=0, cost=None).exists():
        return "Its cost cannot be capped, since a model has no price. Add it to `prices` in resolveai.toml."
    return None


def _replace(trial: Trial, why: str, attempt: int, after: timedelta) -> None:
    trial.replace(why)
    trial.save()
    slot = {
        name: getattr(trial, name) for name in ("batch_id", "item_id", "revision_id", "number", "hidden", "partner_id")
    }
    Trial.objects.create(**slot, attempt=attempt, due_at=timezone.now() + after)
