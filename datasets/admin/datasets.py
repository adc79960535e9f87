"""Datasets and their versions."""

from collections.abc import Iterable, Sequence

from django import forms
from django.contrib import admin
from django.db.models import Count, Exists, Model, OuterRef, Q, QuerySet, Subquery
from django.http import HttpRequest
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from datasets.admin.items import item_links, items_table
from datasets.models import Dataset, DatasetVersion, Item
from datasets.selectors import dataset_named, visible_datasets, visible_versions
from datasets.services.versions import PERMISSION, pending_changes, publish_dataset, schedule_dataset
from datasets.summaries import VersionDiff, summarize_changes, summarize_diff
from investigations.admin.candidates import trait_badges
from investigations.admin.titles import titled
from investigations.drafts import standing_candidate
from investigations.models import Candidate, Investigation
from investigations.selectors import visible_candidates
from kernel.console.actions import Action, Button, button_on, links_on
from kernel.console.cells import Badge, Hash, Link, Noted
from kernel.console.fields import ReasonField
from kernel.console.history import diff_panel
from kernel.console.lists import Filter, number_in
from kernel.console.navigation import Menu, Section
from kernel.console.pages import Pages
from kernel.console.panels import Facts, Panel, Row, Table
from kernel.console.responses import list_url, url_of, user_of
from kernel.documents import Json
from kernel.models import User

SHOWN = 50
_UNPUBLISHED = [Candidate.State.DRAFT, Candidate.State.APPROVED]
_RETIRING = Q(
    state=Candidate.State.WITHDRAWN,
    pk__in=Item.objects.filter(versions__state=DatasetVersion.State.ACTIVE).values("candidate"),
)
"""Withdrawn, with an item that is still in the active version."""


@admin.register(Dataset)
class DatasetPages(Pages[Dataset]):
    title = gettext_lazy("Datasets")
    empty = gettext_lazy(
        "A dataset holds what must never happen again. Confirm a failure in the queue, or add items here."
    )
    menu = Menu(Section.PROTECT, 30, "database")
    visible = staticmethod(visible_datasets)

    def filters(self, user: User) -> Iterable[Filter]:
        waiting = Q(Exists(_to_publish()))
        choices = {"unpublished": (_("Ready to publish"), waiting), "published": (_("None"), ~waiting)}
        yield Filter("changes", _("Changes"), choices)

    def for_list(self, rows: QuerySet[Dataset]) -> QuerySet[Dataset]:
        active = DatasetVersion.objects.filter(dataset=OuterRef("pk"), state=DatasetVersion.State.ACTIVE)
        return rows.select_related("agent").annotate(
            number=Subquery(active.values("number")),
            size=Count("versions__membership", filter=Q(versions__state=DatasetVersion.State.ACTIVE)),
            approved=Subquery(_to_publish().values("agent").annotate(count=Count("pk")).values("count")),
        )

    def cells(self, row: Dataset) -> Row:
        counted = vars(row)
        return {
            _("Dataset"): row,
            _("Agent"): row.agent.name,
            _("Active version"): counted["number"],
            _("Items"): counted["size"],
            _("Ready to publish"): counted["approved"],
            _("Schedule"): _schedule(row),
        }

    def panels(self, request: HttpRequest, row: Dataset) -> Iterable[Panel]:
        user, active = user_of(request), row.active
        yield unpublished(row, user)
        yield items_table(active, user) if active else Table(_("Items"), [], empty=_("Nothing is published yet."))
        yield Facts(_("Dataset"), {_("Agent"): row.agent, _("Schedule"): _schedule(row)})
        versions = [
            {
                _("Version"): Noted(Link(f"v{each.number}", url_of(each)), each.published_at),
                _("State"): Badge(each.state),
            }
            for each in row.versions.order_by("-number")[:SHOWN]
        ]
        yield Table(_("Versions"), versions, aside=True)

    def subjects(self, row: Dataset) -> Iterable[Model]:
        return [row, *row.versions.order_by("-number")[:SHOWN]]


@admin.register(DatasetVersion)
class VersionPages(Pages[DatasetVersion]):
    title = gettext_lazy("Dataset versions")
    empty = DatasetPages.empty
    agent_lookup = "dataset__agent"
    related = ["dataset", "published_by"]
    visible = staticmethod(visible_versions)

    def cells(self, row: DatasetVersion) -> Row:
        return {
            _("Version"): row,
            _("State"): Badge(row.state),
            _("Digest"): Hash(row.digest),
            _("Published"): Noted(row.published_at, str(row.published_by)),
            _("Note"): row.note,
        }

    def panels(self, request: HttpRequest, row: DatasetVersion) -> Iterable[Panel]:
        user, earlier = user_of(request), row.dataset.versions.filter(number__lt=row.number).order_by("-number")
        before = earlier.filter(number=number_in(request.GET, "since") or row.number - 1).first()
        if before:
            yield from _changes(_("Changes since v%s") % before.number, summarize_diff(before, row, user))
        yield items_table(row, user)
        since = [Link(f"v{each.number}", f"?since={each.number}") for each in earlier[:SHOWN]]
        yield Facts(_("Version"), {**self.cells(row), _("Dataset"): row.dataset, _("Compare with"): since})


def unpublished(dataset: Dataset, user: User) -> Table:
    own = visible_candidates(user).filter(agent=dataset.agent, dataset=dataset.name).select_related("frozen")
    retiring, waiting = own.filter(_RETIRING), own.filter(state__in=_UNPUBLISHED)
    rows = [
        {_("Candidate"): titled(each), _("State"): Badge(each.state), _("Role"): trait_badges(each)}
        for each in [
            *retiring.order_by("-pk")[:SHOWN],
            *waiting.order_by("state", "-pk")[:SHOWN],
        ]
    ]
    note = _("Publishing adds the approved ones and retires the withdrawn ones.")
    return Table(_("Not yet published"), rows, note=note, more=list_url(Candidate, agent=dataset.agent.name))


def _to_publish(dataset: Dataset | None = None) -> QuerySet[Candidate]:
    """Of the dataset or, as a subquery, of each one in a list."""
    own = dataset.candidates if dataset else Candidate.objects.filter(agent=OuterRef("agent"), dataset=OuterRef("name"))
    return own.filter(Q(state=Candidate.State.APPROVED) | _RETIRING)


def _schedule(dataset: Dataset) -> str | None:
    return _("Replayed every %s h") % dataset.run_every_hours if dataset.run_every_hours else None


def change_panel(title: str, changes: dict[str, tuple[Json, Json]]) -> Panel:
    old, new = ({name: pair[side] for name, pair in changes.items()} for side in (0, 1))
    return diff_panel(title, old, new)


def _changes(title: str, diff: VersionDiff) -> Iterable[Panel]:
    changed = {"added": diff.added, "revised": [each.item for each in diff.revised], "retired": diff.retired}
    named = item_links([item for items in changed.values() for item in items[: SHOWN * 4]])
    rows = [
        {_("Item"): named[item.digest], _("Change"): Badge(change), _("Role"): Badge(item.role)}
        for change, items in changed.items()
        for item in items[: SHOWN * 4]
    ]
    yield Table(title, rows, empty=_("They hold the same items."))
    yield from (change_panel(each.item.title, each.changes) for each in diff.revised[:SHOWN] if each.changes)


@button_on(Dataset)
class Publish(Action[Dataset]):
    slug = "publish"
    label = gettext_lazy("Publish the dataset")
    explanation = gettext_lazy(
        "Freezes the approved candidates, with every item that was not retired, as the next version."
    )
    done = gettext_lazy("The version was published.")
    permission = PERMISSION
    tone = "primary"
    overwrites = True

    note = ReasonField(label=gettext_lazy("Note"), required=False)

    @classmethod
    def offered(cls, row: Dataset) -> bool:
        return _to_publish(row).exists()

    def subjects(self) -> Sequence[Model]:
        """Nobody publishes a change that was made after they looked."""
        return [*_to_publish(self.row).order_by("-pk").only("pk")[:1000], *self.row.versions.order_by("-number")[:1]]

    def panels(self) -> Iterable[Panel]:
        return _changes(_("What it would change"), summarize_changes(pending_changes(self.row), self.user))

    def perform(self) -> DatasetVersion:
        return publish_dataset(self.row, by=self.user, note=self.cleaned_data["note"])


@button_on(Dataset)
class Schedule(Action[Dataset]):
    slug = "schedule"
    label = gettext_lazy("Schedule")
    explanation = gettext_lazy(
        "Regularly replays the active version on the agent's current source. Leave it empty to stop."
    )
    done = gettext_lazy("The schedule was saved.")
    permission = PERMISSION
    tone = "minor"

    hours = forms.IntegerField(label=gettext_lazy("Hours between replays"), min_value=1, max_value=8760, required=False)

    def prepare(self) -> None:
        self.initial["hours"] = self.row.run_every_hours

    def perform(self) -> None:
        schedule_dataset(self.row, self.cleaned_data["hours"], by=self.user)


@links_on(Investigation)
def publish_its_candidate(investigation: Investigation, user: User) -> Iterable[Button]:
    candidate = standing_candidate(investigation)
    if candidate and candidate.state == Candidate.State.APPROVED and user.has_perm(PERMISSION):
        yield Button(Publish.label, url_of(dataset_named(candidate.agent, candidate.dataset), Publish.slug), "primary")
