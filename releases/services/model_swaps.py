"""Trying another model: the gate's own comparison of a revision with itself on that model, without a release."""

from contracts.revision import MODEL_SWAP
from datasets.models import DatasetVersion
from datasets.selectors import items_to_replay
from datasets.services.batches import PERMISSION
from kernel.ledger import governed
from kernel.models import User
from kernel.tasks import enqueue
from releases.gate.facts import GateFacts
from releases.models import Comparison
from releases.services.comparisons import between, start_comparison
from releases.tasks import advance_comparison
from releases.terms import gate_items
from replay.sources.revisions import resolve_revision
from runs.models import Revision


def try_model(
    version: DatasetVersion, baseline: Revision, model: str, *, by: User, tag: str | None, max_cost: float | None
) -> Comparison:
    by.require(PERMISSION, agent=version.agent.name)
    items = items_to_replay(version, tag)
    config = baseline.source.overrides | {MODEL_SWAP: model}
    swapped = resolve_revision(version.agent, by=by, name=baseline.source.ref, config=config)
    sides = between(baseline, swapped)
    with governed(by, PERMISSION, agent=version.agent.name):
        terms = GateFacts(gate_items(swapped, items, ()), verification=True)
        comparison = start_comparison(version, sides, terms, by=by, fresh=False, max_cost=max_cost)
        enqueue(advance_comparison, comparison.pk)
    comparison.refresh_from_db()
    return comparison
