"""Keeping the index and the hourly sums, behind ingest and a batch at a time.

The indexed runs are one range of keys. It grows upwards first, so that after an upgrade
or a restore new runs are found at once while older ones follow.
"""

from collections.abc import Iterable, Sequence
from typing import Any

from django.db import connection, transaction
from django.db.models import QuerySet
from django.utils import timezone

from contracts.findings import Check
from kernel.erasure import empty_write_ahead_log
from kernel.ledger import take_turn
from runs.events import Assessed
from runs.locks import settled_key
from runs.models import Assessment, IndexEntry, IndexPurge, Payload, Run, TrafficHour
from runs.search.backends import backend
from runs.search.terms import FACTS, fact_term, terms_of
from runs.traffic import TrafficChanges, spend_by_model

BATCH = 250
WAITED_FOR = 5_000
"""A reader indexes up to this many runs itself. More are left to the workers."""

_STEPS_IN_A_BATCH = 50_000


def install(**_: object) -> None:
    """After each migration. With no entries, whatever the table holds is left from other data."""
    if IndexEntry._meta.db_table in connection.introspection.table_names():
        with connection.cursor() as cursor:
            for statement in (*backend().schema, *([] if IndexEntry.objects.exists() else [backend().clear])):
                cursor.execute(statement)


def forget() -> None:
    """Under other keys no term would match. The next sweep starts again."""
    IndexEntry.objects.all().delete()
    TrafficHour.objects.all().delete()
    install()


def catch_up(limit: float = WAITED_FOR) -> int:
    """Index what can be waited for, and say about how many runs are left."""
    oldest, newest = _first_key(Run.objects.all()), last_key(Run.objects.all())
    while True:
        first, last = _indexed()
        newer, older = max(newest - last, 0), max(first - oldest, 0)
        if not (0 < newer <= limit or 0 < newer + older <= limit or last == 0 < newest):
            return newer + older
        if not index_next_batch():
            return 0


def index_next_batch() -> bool:
    """False if every run is indexed."""
    first, last = indexed = _indexed()
    newer = Run.objects.filter(pk__gt=last, pk__lte=settled_key(last)).order_by("pk" if last else "-pk")
    runs = _batch(newer) or _batch(Run.objects.filter(pk__lt=first).order_by("-pk"))
    if not runs:
        return False
    keys = {"run__gte": runs[0].pk, "run__lte": runs[-1].pk}
    facts = fact_terms(Run.objects.filter(pk__range=(runs[0].pk, runs[-1].pk)))
    terms = {run.pk: terms_of(run.document) | facts[run.pk] for run in runs if run.document}
    spends = {run.pk: spend_by_model(run) for run in runs}
    with transaction.atomic():
        take_turn()
        if _indexed() != indexed:
            return True
        kept = Payload.objects.filter(salt__isnull=False, **keys).order_by("run").values_list("run", flat=True)
        backend().add({run: terms[run] for run in kept})
        changes = TrafficChanges()
        entries = {run.pk: changes.add(run, spends[run.pk]) for run in runs}
        given = Assessment.objects.filter(occasion=Assessment.Occasion.FEEDBACK, findings__isnull=False, **keys)
        for run, findings in given.values_list("run", "findings"):
            entries[run].feedback = _feedback(entries[run].feedback, findings.checks if findings else ())
        IndexEntry.objects.bulk_create(entries.values())
        changes.take_back_superseded(runs[0].pk, runs[-1].pk)
        changes.save()
    return True


def note_feedback(assessed: Sequence[Assessed], **_: Any) -> None:
    for run, findings in assessed:
        if any(check.kind == "feedback" for check in findings.checks):
            for entry in IndexEntry.objects.filter(run=run):
                entry.feedback = _feedback(entry.feedback, findings.checks)
                entry.save(update_fields=["feedback"])


def unindex(run_ids: Sequence[int]) -> None:
    """Inside an erasure's transaction, while the runs still have their content."""
    payloads = Payload.objects.filter(run__in=IndexEntry.objects.filter(run__in=run_ids).values("run"))
    documents = payloads.values_list("run", "document").iterator(50)
    facts = fact_terms(Run.objects.filter(pk__in=run_ids))
    backend().remove({run: terms_of(document) | facts[run] for run, document in documents if document})


def purge() -> bool:
    """Rewrite the index if that is due, since removing a run leaves its terms in storage. False if it is not."""
    pending = IndexPurge.objects.filter(pk__lte=last_key(IndexPurge.objects.all()))
    if connection.in_atomic_block or not pending.filter(due_at__lte=timezone.now()).exists():
        return False
    backend().purge()
    empty_write_ahead_log()
    pending.delete()
    return True


def fact_terms(runs: QuerySet[Run]) -> dict[int, set[str]]:
    rows = runs.values_list("pk", *FACTS.values())
    return {
        key: {fact_term(*each) for each in zip(FACTS, facts, strict=True) if each[1] is not None}
        for key, *facts in rows
    }


def _indexed() -> tuple[int, int]:
    entries = IndexEntry.objects.all()
    return _first_key(entries), last_key(entries)


def _first_key(rows: QuerySet[Any]) -> int:
    return rows.order_by("pk").values_list("pk", flat=True).first() or 1


def last_key(rows: QuerySet[Any]) -> int:
    return rows.order_by("pk").values_list("pk", flat=True).last() or 0


def _batch(runs: QuerySet[Run]) -> list[Run]:
    """In the order of their keys. Long runs make a batch shorter."""
    keys, steps = [], 0
    for key, step_count in runs.values_list("pk", "step_count")[:BATCH]:
        if steps < _STEPS_IN_A_BATCH:
            keys.append(key)
            steps += step_count
    return list(Run.objects.filter(pk__in=keys).select_related("payload", "erased_spend").order_by("pk"))


def _feedback(so_far: str, checks: Iterable[Check]) -> str:
    """One complaint outweighs any praise."""
    statuses = {check.status for check in checks if check.kind == "feedback"}
    if "fail" in statuses or so_far == IndexEntry.Feedback.NEGATIVE:
        return IndexEntry.Feedback.NEGATIVE
    return IndexEntry.Feedback.POSITIVE if "pass" in statuses else so_far or IndexEntry.Feedback.NEUTRAL
