"""Datasets as the API, the command line and an investigation's evidence show them."""

from datetime import datetime

from django.utils.translation import gettext as _
from msgspec.structs import replace

from datasets.diffs import Changes, changed_fields, diff
from datasets.models import Dataset, DatasetVersion, Item
from datasets.selectors import Concern, concerns, items_of
from datasets.services.uploads import Effect, PlannedRow
from investigations.evidence.package import DatasetPart
from investigations.evidence.projection import Parts
from investigations.models import Candidate
from kernel.documents import Json, View
from kernel.models import User
from kernel.rows import view_of


class CandidateSummary(View):
    id: int
    agent: str
    dataset: str
    key: str
    title: str
    state: str
    origin: str
    role: str
    investigation: int | None


class VersionSummary(View):
    id: int
    agent: str
    dataset: str
    number: int
    state: str
    digest: str
    note: str
    published_by: str
    published_at: datetime


class DatasetSummary(View):
    id: int
    agent: str
    name: str
    active: VersionSummary | None
    run_every_hours: int | None


class ItemSummary(View):
    id: int | None
    """None until it is published."""
    key: str | None
    """Withheld for a held-out item, as are its title and tags."""
    title: str
    role: str
    origin: str
    digest: str
    content: str
    """The digest of what a replay gets, by which trials name it."""
    critical: bool
    capability: bool
    quarantined: bool
    tags: list[str]
    concerns: list[Concern]


class RevisedItem(View):
    item: ItemSummary
    changes: dict[str, tuple[Json, Json]]


class VersionDiff(View):
    added: list[ItemSummary]
    revised: list[RevisedItem]
    retired: list[ItemSummary]


class RowSummary(View):
    effect: Effect
    key: str
    title: str
    changes: dict[str, tuple[Json, Json]]


def summarize_row(row: PlannedRow) -> RowSummary:
    return RowSummary(row.effect, row.candidate.key, row.candidate.title, row.changes)


def summarize_candidate(each: Candidate) -> CandidateSummary:
    return view_of(each, CandidateSummary, investigation=each.investigation_id)


def summarize_version(each: DatasetVersion) -> VersionSummary:
    return view_of(each, VersionSummary)


def summarize_dataset(each: Dataset) -> DatasetSummary:
    return view_of(each, DatasetSummary, active=summarize_version(version) if (version := each.active) else None)


def summarize_items(version: DatasetVersion, user: User) -> list[ItemSummary]:
    found = concerns(version)
    return [_summarize_item(item, user, found[item.pk]) for item in items_of(version)]


def summarize_diff(before: DatasetVersion | None, after: DatasetVersion, user: User) -> VersionDiff:
    return summarize_changes(diff(items_of(before) if before else [], items_of(after)), user)


def summarize_changes(changes: Changes, user: User) -> VersionDiff:
    return VersionDiff(
        added=[_summarize_item(item, user, []) for item in changes.added],
        revised=[
            RevisedItem(_summarize_item(new, user, []), changed_fields(old, new) if _may_see(new, user) else {})
            for old, new in changes.revised
        ],
        retired=[_summarize_item(item, user, []) for item in changes.retired],
    )


def _may_see(item: Item, user: User) -> bool:
    return not item.held_out or user.has_perm("runs.see_held_out")


def _summarize_item(item: Item, user: User, found: list[Concern]) -> ItemSummary:
    withheld: dict[str, Json] = {} if _may_see(item, user) else {"key": None, "title": item.label, "tags": []}
    return view_of(item, ItemSummary, content=item.frozen.digest, concerns=found, **withheld)


def add_dataset_version(parts: Parts) -> None:
    candidate = parts.improvement.candidate
    if candidate is None:
        return
    holding = DatasetVersion.objects.filter(items__candidate=candidate.id).order_by("number")
    first, latest = holding.first(), holding.select_related("dataset").last()
    if first and latest:
        parts.subjects.append(first)
        parts.improvement = replace(
            parts.improvement,
            improvement="awaiting_verification",
            next_action=_("An engineer proposes a remediation and verifies it."),
            dataset_version=view_of(latest, DatasetPart),
        )
