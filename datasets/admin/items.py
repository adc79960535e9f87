"""Published items."""

from collections.abc import Iterable, Sequence

from django.contrib import admin
from django.db.models import Exists, Model, OuterRef, Q
from django.http import HttpRequest
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from datasets.models import DatasetVersion, Item, Membership
from datasets.selectors import visible_datasets, visible_items
from datasets.summaries import ItemSummary, summarize_items
from investigations.admin.candidates import content_panels, trait_badges, trait_facts
from investigations.admin.titles import name_of, named_by, titled
from investigations.models import ItemRole, Origin
from kernel.console.cells import Badge, Link, Noted
from kernel.console.lists import Filter, one_of
from kernel.console.navigation import Menu, Section
from kernel.console.pages import Pages
from kernel.console.panels import Facts, Panel, Row, Table
from kernel.console.responses import list_url, row_url, user_of
from kernel.models import User
from replay.admin.batches import trials_table
from replay.items.spec import asked_in
from replay.models import FrozenItem

_SHOWN = 100


@admin.register(Item)
class ItemPages(Pages[Item]):
    title = gettext_lazy("Items")
    empty = gettext_lazy("A candidate becomes an item when its dataset is published.")
    menu = Menu(Section.PROTECT, 30, tab=2)
    search_hint = gettext_lazy("Words of a line")
    agent_lookup = "candidate__agent"
    related = ["candidate__agent", "frozen"]
    name_of = staticmethod(name_of)
    matching = staticmethod(named_by)
    visible = staticmethod(visible_items)

    def filters(self, user: User) -> Iterable[Filter]:
        active = Exists(Membership.objects.filter(item=OuterRef("pk"), version__state=DatasetVersion.State.ACTIVE))
        yield Filter(
            "state", _("State"), {"active": (_("Active"), Q(active)), "retired": (_("Retired"), Q(~active))}, "active"
        )
        yield one_of("role", _("Role"), ItemRole.values)
        datasets = visible_datasets(user).order_by("name").values_list("name", flat=True)
        yield Filter("dataset", _("Dataset"), {name: (name, Q(candidate__dataset=name)) for name in datasets})

    def cells(self, row: Item) -> Row:
        return {
            _("Item"): titled(row),
            _("Role"): trait_badges(row),
            _("Origin"): Badge(row.origin),
            _("Tags"): row.tags,
            _("Dataset"): Noted(row.candidate.dataset, row.agent.name),
        }

    def panels(self, request: HttpRequest, row: Item) -> Iterable[Panel]:
        user = user_of(request)
        yield from content_panels(row)
        yield trials_table(row.frozen.trials.all(), user)
        versions = list(row.versions.select_related("dataset").order_by("-number")[:10])
        yield Facts(_("Item"), {**trait_facts(row, user), _("Versions"): versions})

    def subjects(self, row: Item) -> Iterable[Model]:
        return lineage(row)


def lineage(item: Item) -> list[Model]:
    """The candidates by which the item was proposed and revised."""
    return list(item.agent.candidates.filter(dataset=item.candidate.dataset, key=item.key).only("pk"))


def items_table(version: DatasetVersion, user: User) -> Table:
    """Those that need attention come first."""
    items = sorted(summarize_items(version, user), key=lambda item: not item.concerns)
    named = item_links(items[:_SHOWN])
    rows = [
        {
            _("Item"): named[item.digest],
            _("Role"): [
                Badge(item.role),
                *(Badge(trait) for trait in ("critical", "capability", "quarantined") if getattr(item, trait)),
            ],
            _("Tags"): item.tags,
            _("Needs attention"): [Badge(concern) for concern in item.concerns],
        }
        for item in items[:_SHOWN]
    ]
    more = list_url(Item, agent=version.agent.name, dataset=version.dataset.name) if version.state == "active" else ""
    note = _("%(count)s in v%(number)s") % {"count": f"{len(items):,}", "number": version.number}
    return Table(_("Items"), rows, note=note, more=more, empty=_("None yet."))


def item_links(items: Sequence[ItemSummary]) -> dict[str, object]:
    """By digest, as `titled` has them. The key of a held-out item is withheld from those who may not open it."""
    sampled = [item.content for item in items if item.key and item.origin == Origin.SAMPLED]
    asked = {each.digest: asked_in(each.spec) for each in FrozenItem.objects.filter(digest__in=sampled)}

    def link(item: ItemSummary) -> Noted:
        name = (item.content in sampled and asked[item.content]) or item.title
        note = item.title if name != item.title else None
        return Noted(Link(name, row_url(Item, item.id)) if item.key and item.id else name, note)

    return {item.digest: link(item) for item in items}
