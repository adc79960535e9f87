"""Runs that a sender had to drop. The ledger counts them, so that traffic with a gap does not look whole."""

from collections import Counter
from collections.abc import Collection
from datetime import datetime
from typing import Annotated

from msgspec import Meta

from contracts.run import Name
from kernel.documents import Document
from kernel.hashes import digest
from kernel.ledger import governed
from kernel.models import LedgerEntry, User
from runs.models import Agent
from runs.services.identities import register_agent

RUNS_DROPPED = "agent.runs_dropped"


class Loss(Document):
    id: Name
    """The sender's own. Sent again, a loss adds only what `runs` has grown by."""
    agent: Name
    runs: Annotated[int, Meta(ge=1, le=10**9)]


def record_loss(loss: Loss, *, by: User) -> None:
    key = digest([loss.agent, loss.id])
    with governed(by, "runs.post_run", agent=loss.agent) as ledger:
        same = LedgerEntry.objects.filter(event=RUNS_DROPPED, content_hash=key)
        if (new := loss.runs - sum(each.details["runs"] for each in same)) > 0:
            ledger.record(RUNS_DROPPED, register_agent(loss.agent), content_hash=key, runs=new)


def dropped_runs(agents: Collection[int], since: datetime) -> dict[str, int]:
    """By agent, those that were reported since then."""
    dropped = Counter[str]()
    # By the event's index alone. Given the agent too, a database may choose to read all of that agent's entries.
    for entry in LedgerEntry.objects.filter(event=RUNS_DROPPED, at__gte=since):
        dropped[entry.agent] += entry.details["runs"]
    names = Agent.objects.filter(name__in=dropped, pk__in=agents).values_list("name", flat=True)
    return {name: dropped[name] for name in names}
