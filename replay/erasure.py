"""Erasing what replay has copied: the content of runs, and source."""

from collections.abc import Sequence

from django.db import transaction
from django.db.models import QuerySet

from kernel.erasure import empty_write_ahead_log
from kernel.ledger import governed, require_reason
from kernel.models import User
from replay.models import FrozenItem, KeptAnswers, KeptFolder, SourceTree, Trial
from runs.models import Agent
from runs.services.erasure import erase_content


def erase_copies(run_ids: Sequence[int], **_: object) -> None:
    """Items copy the content of runs, and replays copy the content of items. Erasure follows both."""
    items = FrozenItem.objects.filter(sources__in=run_ids).values("pk")
    FrozenItem.objects.filter(pk__in=items).update(spec=None)
    trials = Trial.objects.filter(item__in=items)
    for concerned in (trials, Trial.objects.filter(run__in=run_ids)):
        concerned.update(misses=(), error="")
        KeptAnswers.objects.filter(trial__in=concerned).delete()
    if replays := list(trials.filter(run__payload__salt__isnull=False).values_list("run", flat=True)):
        erase_content(replays)


def copies_of(agent: str) -> QuerySet[SourceTree]:
    """An agent's stored copies of source. It goes by name, since `init` keeps a copy before the first run."""
    sources = Agent.objects.filter(name=agent, revisions__isnull=False).values_list("revisions__source", flat=True)
    folders = KeptFolder.objects.filter(agent=agent).values_list("tree", flat=True)
    return SourceTree.objects.filter(pk__in={*(source.tree for source in sources), *folders})


def erase_source(agent: str, *, by: User, reason: str) -> int:
    """Erase the stored copies, and return how many there were. What names a copy by its digest stays valid.

    A commit or a folder that is still there is copied again when needed.
    """
    require_reason(reason)
    with governed(by, "ingest.erase_content", agent=agent) as ledger:
        copies = list(copies_of(agent).only("pk"))
        ledger.record_each("source.erased", [(copy, copy.pk) for copy in copies], reason=reason)
        KeptFolder.objects.filter(tree__in=copies).delete()
        SourceTree.objects.filter(pk__in=[copy.pk for copy in copies]).delete()
        transaction.on_commit(empty_write_ahead_log)
    return len(copies)
