"""Freezing approved candidates as a dataset's next version."""

from collections.abc import Iterable, Sequence
from typing import Any

from datasets.diffs import Changes, diff
from datasets.models import Dataset, DatasetVersion, Item, Membership
from investigations.models import DEFAULT_DATASET, Candidate
from investigations.services.candidates import lean
from kernel.documents import printable
from kernel.errors import Refused
from kernel.hashes import digest
from kernel.ledger import Ledger, governed
from kernel.models import User
from kernel.names import require_distinct
from kernel.rows import save_alike
from runs.models import Agent

PERMISSION = "datasets.publish_dataset"


def publish_dataset(dataset: Dataset, *, by: User, note: str = "") -> DatasetVersion:
    """Freeze the approved candidates, with every earlier item that was not retired, as the next version."""
    with governed(by, PERMISSION, lock=dataset) as ledger:
        approved = dataset.candidates.filter(state=Candidate.State.APPROVED)
        return publish(dataset, list(lean(approved)), by, note, ledger)


def pending_changes(dataset: Dataset) -> Changes:
    """What publishing would do now. Its new items are not saved."""
    return diff(*_next_items(dataset, lean(dataset.candidates.filter(state=Candidate.State.APPROVED))))


def publish(dataset: Dataset, approved: Sequence[Candidate], by: User, note: str, ledger: Ledger) -> DatasetVersion:
    previous = dataset.active
    before, items = _next_items(dataset, approved)
    changes = diff(before, items)
    if not changes:
        raise Refused("nothing_to_publish", "Nothing is added, revised or retired. Approve a candidate first.")
    Item.objects.bulk_create(sorted((item for item in items if item.pk is None), key=lambda item: item.candidate_id))
    for candidate in approved:
        candidate.promote()
    save_alike(approved, "state")
    version = dataset.versions.create(
        number=previous.number + 1 if previous else 1,
        digest=version_digest(items),
        note=printable(note),
        published_by=by,
    )
    Membership.objects.bulk_create(Membership(version=version, item=item) for item in items)
    if previous:
        previous.archive()
        previous.save()
    version.activate()
    version.save()
    ledger.record(
        "regression.dataset.published",
        version,
        reason=note,
        content_hash=version.digest,
        dataset=dataset.name,
        number=version.number,
        items=len(items),
        **changes.counts(),
    )
    return version


def schedule_dataset(dataset: Dataset, every_hours: int | None, *, by: User) -> None:
    """Replay the active version this often, on the agent as the workers have it. None stops that."""
    with governed(by, PERMISSION, lock=dataset) as ledger:
        dataset.run_every_hours, dataset.scheduled_by = every_hours or None, by
        dataset.save()
        ledger.record("regression.dataset.scheduled", dataset, every_hours=dataset.run_every_hours)


def register_dataset(agent: Agent, dataset: str, **_: Any) -> None:
    """Create a dataset when its first candidate is proposed."""
    require_distinct(dataset, {DEFAULT_DATASET, *agent.datasets.values_list("name", flat=True)}, "dataset")
    Dataset.objects.get_or_create(agent=agent, name=dataset)


def version_digest(items: Iterable[Item]) -> str:
    return digest(sorted(item.digest for item in items))


def _next_items(dataset: Dataset, approved: Iterable[Candidate]) -> tuple[list[Item], list[Item]]:
    """The active version's items, and the next one's."""
    previous = dataset.active
    before = list(previous.items.select_related("candidate", "frozen").defer("frozen__spec")) if previous else []
    kept = {item.key: item for item in before if item.candidate.state != Candidate.State.WITHDRAWN}
    return before, list((kept | {candidate.key: _freeze(candidate) for candidate in approved}).values())


def _freeze(candidate: Candidate) -> Item:
    """The digest covers the content and every trait that a gate acts on."""
    traits = {name: value for name, value in candidate.traits().items() if not name.endswith("_id")}
    item = Item(candidate=candidate, digest=digest([candidate.frozen.digest, traits]), **candidate.traits())
    item.frozen = candidate.frozen
    return item
