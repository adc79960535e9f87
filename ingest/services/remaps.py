"""Applying today's mapping to the spans that were kept."""

from typing import NamedTuple

from ingest.models import Source
from ingest.services.assembly import batches
from ingest.services.traces import store_traces
from kernel.ledger import governed
from kernel.models import User
from runs.models import Agent


class Remapped(NamedTuple):
    traces: int
    superseded: int


def remap(agent: Agent, *, by: User) -> Remapped:
    """A trace that now reads differently gets a superseding run."""
    by.require("ingest.remap_traces", agent=agent.name)
    kept = Source.objects.filter(run__agent=agent).order_by("pk").values_list("run__source", "size")
    sizes = [(str(source["trace_id"]), size) for source, size in kept.iterator()]
    receipts = (receipt for batch in batches(sizes) for receipt in store_traces({trace: [] for trace in batch}))
    result = Remapped(len(sizes), sum(receipt.status == "created" for receipt in receipts))
    with governed(by, "ingest.remap_traces", agent=agent.name) as ledger:
        ledger.record("traces.remapped", agent, **result._asdict())
    return result
