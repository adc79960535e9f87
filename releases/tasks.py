from datetime import timedelta
from typing import Any

from django.db.models import Q, QuerySet
from django.utils import timezone

from kernel.ledger import automatic
from kernel.tasks import background, enqueue, periodic
from releases.models import Comparison
from releases.services.exits import expire_overdue
from releases.services.rounds import advance
from releases.services.verdicts import give_up
from replay.models import Batch

_OVERDUE = timedelta(seconds=5)
_COMMAND_GONE = timedelta(minutes=5)


@background("gates")
def advance_comparison(comparison_id: int) -> None:
    advance(Comparison.objects.get(pk=comparison_id))


@periodic("gates", every=_OVERDUE)
def sweep_releases() -> None:
    """Expire what is overdue, and take up each comparison whose task was lost."""
    expire_overdue()
    for comparison in _idle_for(_OVERDUE).exclude(venue=Batch.Venue.COMMAND):
        advance(comparison)
    # A command's trials belong to its own resolveai.toml, so no worker may go on with them.
    for comparison in _idle_for(_COMMAND_GONE).filter(venue=Batch.Venue.COMMAND):
        with automatic(lock=comparison) as ledger:
            if comparison.finished_at is None:
                give_up(comparison, "The command that ran it went away.", ledger)


def _idle_for(time: timedelta) -> QuerySet[Comparison]:
    since = timezone.now() - time
    busy = Batch.objects.filter(Q(state=Batch.State.RUNNING) | Q(finished_at__gt=since))
    return Comparison.objects.filter(finished_at=None, created_at__lt=since).exclude(batches__in=busy)


def advance_after(batch: Batch, **_: Any) -> None:
    for comparison_id in batch.comparisons.filter(finished_at=None).values_list("pk", flat=True):
        enqueue(advance_comparison, comparison_id)
