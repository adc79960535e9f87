from datetime import timedelta
from typing import Any

from django.db.models import Q
from django.utils import timezone

from releases.models import Comparison
from releases.services.advancing import advance
from releases.services.exits import expire_overdue
from resolveai.kernel.tasks import background, enqueue, periodic
from runs.replay.models import Batch

_OVERDUE = timedelta(minutes=1)


@background("gates")
def advance_comparison(comparison_id: int) -> None:
    advance(Comparison.objects.get(pk=comparison_id))


@periodic("gates", every=timedelta(seconds=30))
def sweep_releases() -> None:
    """Expire what is overdue, and take up each comparison whose task was lost."""
    expire_overdue()
    recently = timezone.now() - _OVERDUE
    busy = Batch.objects.filter(Q(state=Batch.State.RUNNING) | Q(finished_at__gt=recently))
    for comparison in Comparison.objects.filter(finished_at=None, created_at__lt=recently).exclude(batches__in=busy):
        advance(comparison)


def advance_after(batch: Batch, **_: Any) -> None:
    for comparison_id in batch.comparisons.filter(finished_at=None).values_list("pk", flat=True):
        enqueue(advance_comparison, comparison_id)
