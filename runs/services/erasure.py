"""Erasing content, on request or by age. Hashes stay as they are, so the ledger and evidence still verify."""

from collections.abc import Sequence
from datetime import timedelta
from functools import reduce
from operator import or_

from django.db import transaction
from django.db.models import CharField, Exists, OuterRef, Q, QuerySet, Value
from django.db.models.functions import Cast, Concat
from django.utils import timezone

from contracts.run import Name
from kernel.documents import Document
from kernel.erasure import empty_write_ahead_log, erase_mentions, mentions
from kernel.errors import Invalid
from kernel.immutability import ERASED
from kernel.ledger import Ledger, Reason, automatic, governed, require_reason
from kernel.models import User
from kernel.rows import in_chunks
from kernel.tasks import enqueue
from runs.events import erasure_requested, runs_erased
from runs.locks import without_other_stores
from runs.models import Assessment, Case, IndexPurge, Payload, Run
from runs.search.index import unindex
from runs.selectors import of_customer, spellings
from runs.tasks import purge_index
from runs.traffic import keep_spend

_BATCH = 500
_EXPIRED_TERMS_STAY = timedelta(days=7)
"""Runs expire every hour, and a purge rewrites the whole index."""
_OWN_SOURCE = {"format", "trace_id"}
"""By these a late span is known to belong to an erased run. Anything else in `source` is the sender's own text."""


class Erasure(Document):
    """Whose content goes: a customer's, a case's, or that of single runs."""

    reason: Reason
    customer: Name | None = None
    case: Name | None = None
    runs: tuple[Name, ...] = ()
    agent: Name | None = None


def erase(request: Erasure, *, by: User) -> int:
    """Erase the runs for good, and say how many there were. Copies in reviews and datasets go with them."""
    by.require("ingest.erase_content", agent=request.agent)
    require_reason(request.reason)
    if not (request.customer or request.case or request.runs):
        raise Invalid("invalid_field", "Name a `customer`, a `case` or `runs`.")
    ids = [name for name in (*spellings(request.customer), *spellings(request.case)) if _is_distinctive(name)]
    if request.customer in request.reason.split() or any(mentions(request.reason, name) for name in ids):
        raise Invalid("invalid_field", "`reason` stays in the ledger. Leave the customer's or case's id out of it.")
    erasure_requested.send(Run, names={*spellings(request.customer), *spellings(request.case), *request.runs})
    with without_other_stores(), governed(by, "ingest.erase_content") as ledger:
        if by.reach is None and not request.agent:
            for name in ids:
                erase_mentions(name)
        runs = list(concerned(request, by).select_related("agent"))
        # People may have written about these since, and an earlier release left more behind.
        erased_before = list(_named(request, by).filter(payload__salt=None).values_list("pk", flat=True))
        for keys in in_chunks(erased_before, _BATCH):
            erase_content(keys)
        for some in in_chunks(runs, _BATCH):
            _erase(some, ledger, "run.erased", request.reason)
        transaction.on_commit(empty_write_ahead_log)
        if runs:
            IndexPurge.objects.create(due_at=timezone.now())
            enqueue(purge_index)
    return len(runs)


def concerned(request: Erasure, by: User) -> QuerySet[Run]:
    """The runs that an erasure would take."""
    return _named(request, by).filter(payload__salt__isnull=False)


def _named(request: Erasure, by: User) -> QuerySet[Run]:
    """With a customer's runs go the turns of the same cases that name nobody, and every generation of each."""
    runs: QuerySet[Run] = by.within_reach(Run.objects.all())
    runs = runs.filter(agent__name=request.agent) if request.agent else runs
    theirs = runs.filter(of_customer(request.customer))
    conditions = (
        Q(pk__in=theirs),
        Q(case__in=theirs.values("case"), customer_hash=""),
        Q(case__key__in=spellings(request.case)),
        Q(key__in=request.runs),
    )
    return runs.filter(key__in=runs.filter(reduce(or_, conditions)).values("key"))


def expire(runs: QuerySet[Run], days: int) -> int:
    """Erase those of the runs that are older than this, and say how many there were."""
    old = runs.filter(received_at__lt=timezone.now() - timedelta(days=days), payload__salt__isnull=False)
    erased, last = 0, 0
    while True:
        with without_other_stores(), automatic() as ledger:
            if not (some := list(old.filter(pk__gt=last).select_related("agent").order_by("pk")[:_BATCH])):
                return erased
            _erase(some, ledger, "run.expired", f"Older than {days} days.")
            IndexPurge.objects.create(due_at=timezone.now() + _EXPIRED_TERMS_STAY)
            transaction.on_commit(empty_write_ahead_log)
        erased, last = erased + len(some), some[-1].pk


def erase_content(run_ids: Sequence[int]) -> None:
    """Erase runs inside an erasure's transaction. An app calls this for runs that it made from erased ones."""
    unindex(run_ids)
    keep_spend(run_ids)
    Assessment.objects.filter(run__in=run_ids).update(findings=None)
    Payload.objects.filter(run__in=run_ids).update(document=None, salt=None)
    sources = Run.objects.filter(pk__in=run_ids).values_list("pk", "source")
    Run.objects.filter(pk__in=[run for run, source in sources if source.keys() - _OWN_SOURCE]).update(source={})
    kept = Run.objects.filter(case=OuterRef("pk"), payload__salt__isnull=False)
    cases = Case.objects.filter(~Exists(kept), runs__in=run_ids)
    cases.update(key=Concat(Value(f"{ERASED} "), Cast("pk", CharField())))
    runs_erased.send(Run, run_ids=list(run_ids))


def _erase(runs: Sequence[Run], ledger: Ledger, event: str, reason: str) -> None:
    ledger.record_each(event, [(run, run.content_hash) for run in runs], reason=reason)
    erase_content([run.pk for run in runs])


def _is_distinctive(name: str) -> bool:
    """In a text about something else, `ann` or `17` may be any word or number."""
    return len(name) >= 6 and not name.isalpha() and not name.isdigit()
