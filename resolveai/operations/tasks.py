from datetime import timedelta

from django.conf import settings
from django.contrib.sessions.backends.db import SessionStore
from django.db.models import Q

from evaluation.models import Label
from investigations.models import Investigation
from kernel.ledger import append_queued
from kernel.tasks import periodic
from replay.models import Batch, FrozenItem, Trial
from runs.models import Run
from runs.services.erasure import expire


@periodic("ingest", every=timedelta(seconds=2))
def sweep_ledger() -> None:
    append_queued()


@periodic("gates", every=timedelta(days=1))
def forget_expired_sessions() -> None:
    SessionStore.clear_expired()


@periodic("gates", every=timedelta(hours=1))
def expire_runs() -> None:
    """Retention spares the runs that evidence, a dataset or an evaluator's standing rests on."""
    if not settings.RETENTION_DAYS:
        return
    one_off = FrozenItem.objects.filter(trials__batch__purpose=Batch.ONE_OFF).values("pk")
    tested = Trial.objects.exclude(batch__purpose=Batch.ONE_OFF).values("item")
    kept_items = FrozenItem.objects.exclude(pk__in=one_off.exclude(pk__in=tested))
    needed = (
        Q(pk__in=Investigation.objects.values("run"))
        | Q(pk__in=Label.objects.values("run"))
        | Q(pk__in=Run.objects.filter(frozen_items__in=kept_items))
        | Q(pk__in=Run.objects.filter(trial__batch__comparisons__isnull=False))
    )
    expire(Run.objects.exclude(needed), settings.RETENTION_DAYS)
