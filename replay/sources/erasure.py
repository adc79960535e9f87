"""Erasing the stored copies of source. Revisions, their trials and evidence name a copy by digest, and stay valid."""

from django.db import transaction
from django.db.models import QuerySet

from kernel.ledger import governed, require_reason
from kernel.models import User
from replay.models import KeptFolder, SourceTree
from runs.models import Agent
from runs.services.erasure import empty_write_ahead_log


def copies_of(agent: str) -> QuerySet[SourceTree]:
    """By the agent's name, since `init` keeps a copy before the first run."""
    sources = Agent.objects.filter(name=agent, revisions__isnull=False).values_list("revisions__source", flat=True)
    folders = KeptFolder.objects.filter(agent=agent).values_list("tree", flat=True)
    return SourceTree.objects.filter(pk__in={*(source.tree for source in sources), *folders})


def erase_source(agent: str, *, by: User, reason: str) -> int:
    """Returns how many copies there were. A commit or a folder that is still there is copied again when needed."""
    require_reason(reason)
    with governed(by, "ingest.erase_content", agent=agent) as ledger:
        copies = list(copies_of(agent).only("pk"))
        ledger.record_each("source.erased", [(copy, copy.pk) for copy in copies], reason=reason)
        KeptFolder.objects.filter(tree__in=copies).delete()
        SourceTree.objects.filter(pk__in=[copy.pk for copy in copies]).delete()
        transaction.on_commit(empty_write_ahead_log)
    return len(copies)
