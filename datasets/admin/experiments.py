"""Replaying a dataset: on one revision, or on two side by side."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping

from django import forms
from django.contrib import admin
from django.db.models import Count, Model, Q
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBase
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from datasets.comparison import ItemComparison, Side, compare
from datasets.models import Dataset, Experiment, Item
from datasets.selectors import active_version, visible_experiments, visible_items
from datasets.services.batches import EXPERIMENT_TRIALS, PERMISSION, start_experiment, start_regression_batch
from evaluation.performance import Performance
from investigations.admin.titles import name_of, titled
from investigations.models import Origin
from kernel.console.actions import Action, button_on
from kernel.console.cells import Badge, Link, Noted, Share, abbreviated, clipped, milliseconds
from kernel.console.lists import number_in
from kernel.console.navigation import Menu, Section
from kernel.console.pages import Pages, panels_on
from kernel.console.panels import Facts, Notice, Panel, Row, Table
from kernel.console.responses import url_of, user_of
from kernel.console.vocabulary import label_of
from kernel.models import User
from replay.admin.batches import batch_facts, trial_links
from replay.admin.revisions import RevisionField, TrialsField, revision_named, revision_names
from replay.models import Batch, Trial
from runs.admin.conversation import side_by_side
from runs.models import Revision
from runs.selectors import visible_runs

_SHOWN = 200


@admin.register(Experiment)
class ExperimentPages(Pages[Experiment]):
    title = gettext_lazy("Experiments")
    empty = gettext_lazy(
        "An experiment replays a dataset on two revisions that differ in one thing. Start it from a dataset's page."
    )
    menu = Menu(Section.SHIP, 30, "science")
    related = ["baseline", "candidate", "batch", "version__dataset"]
    visible = staticmethod(visible_experiments)

    def name_of(self, row: Experiment) -> str:
        return _("%(new)s against %(baseline)s") % {
            "new": abbreviated(row.candidate),
            "baseline": abbreviated(row.baseline),
        }

    def cells(self, row: Experiment) -> Row:
        return {
            _("Experiment"): row,
            _("State"): Badge(row.batch.state),
            _("Variable"): row.get_variable_display(),
            _("Dataset"): row.version,
            _("Progress"): Share(row.batch.done, row.batch.size),
            _("Started"): row.created_at,
        }

    def badges(self, row: Experiment) -> Iterable[Badge]:
        return [Badge(row.batch.state)]

    def is_live(self, row: Experiment) -> bool:
        return bool(row.batch.state == Batch.State.RUNNING)

    def panels(self, request: HttpRequest, row: Experiment) -> Iterable[Panel]:
        found = compare(row, user_of(request))
        yield sides_table(found.sides)
        shown = found.items[:_SHOWN]
        sampled = visible_items(user_of(request)).filter(pk__in=[each.item for each in shown], origin=Origin.SAMPLED)
        names = {item.pk: name_of(item) for item in sampled.select_related("frozen")}
        yield Table(_("Items"), [_item_cells(row, each, names.get(each.item, each.title)) for each in shown])
        yield Facts(
            _("Result"), {label_of(result): count for result, count in found.counts.items() if not self.is_live(row)}
        )
        sides = {
            _("Baseline"): found.baseline,
            _("New revision"): found.candidate,
            _("Variable"): row.get_variable_display(),
        }
        yield Facts(
            _("Experiment"), {**sides, _("Dataset"): row.version, **batch_facts(row.batch), _("Batch"): row.batch}
        )

    def subjects(self, row: Experiment) -> Iterable[Model]:
        return [row.batch]

    def row_views(self) -> dict[str, Callable[[HttpRequest, Experiment], HttpResponseBase]]:
        return super().row_views() | {"steps": self.steps_page}

    def steps_page(self, request: HttpRequest, row: Experiment) -> HttpResponse:
        user, number = user_of(request), number_in(request.GET, "item")
        item = next((item for item in compare(row, user).items if item.item == number), None)
        if item is None:
            raise Http404
        before, after = (
            visible_runs(user).filter(trial=side.shown_trial or 0).first() for side in (item.baseline, item.candidate)
        )
        sides = {_("Baseline"): before, _("New revision"): after} if before and after else None
        nothing = Notice(_("There is no run to show."), note=_("It has not run yet, was erased or is held out."))
        return self.subpage(request, row, item.title, [(sides and side_by_side(_("Steps"), sides)) or nothing])


def sides_table(sides: Mapping[str, Performance]) -> Table:
    names = {"baseline": _("Baseline"), "candidate": _("New revision")}
    columns = _("Revision"), _("Pass rate"), _("Cost a trial"), _("Tokens a trial"), _("Latency (median, p95)")
    cells = ([names[side], *(None if cell == "-" else cell for cell in each.cells())] for side, each in sides.items())
    return Table(_("Both sides"), [dict(zip(columns, row, strict=True)) for row in cells])


def _item_cells(experiment: Experiment, item: ItemComparison, name: str) -> Row:
    waits = item.baseline.waiting or item.candidate.waiting
    comparable = item.baseline.shown_trial and item.candidate.shown_trial
    return {
        _("Item"): Link(name, f"{url_of(experiment, 'steps')}?item={item.item}") if comparable else name,
        _("Result"): [Badge("pending" if waits else item.result), *([Badge("unstable")] if item.unstable else [])],
        _("Baseline"): _side(item.baseline),
        _("New revision"): _side(item.candidate),
        _("Why"): clipped(item.reason, 600),
    }


def _side(side: Side) -> Noted | None:
    if side.waiting == side.trials:
        return None
    spent = [milliseconds(side.mean_ms), _("%s tokens") % f"{side.tokens:,}" if side.tokens else None]
    return Noted(Share(side.passed, side.trials - side.waiting), " · ".join(filter(None, spent)))


@panels_on(Batch)
def passes_by_item(batch: Batch, user: User) -> Iterable[Panel]:
    """The items that pass least come first."""
    pairs = batch.trials.standing().values_list("item", "revision")
    counts = pairs.annotate(passed=Count("pk", filter=Q(verdict="pass")), trials=Count("*"))
    links = trial_links(batch.trials.all(), user)
    shares: dict[int, dict[int, Share]] = defaultdict(dict)
    for frozen, revision, passed, trials in counts:
        shares[frozen][revision] = Share(passed, trials, links.get((frozen, revision), ""))
    worst = sorted(shares, key=lambda frozen: min(each.part / each.whole for each in shares[frozen].values()))[:_SHOWN]
    published = Item.objects.filter(frozen__in=worst).select_related("frozen").order_by("pk")
    items = {item.frozen_id: item for item in published}
    revisions = Revision.objects.filter(pk__in={number for each in shares.values() for number in each}).order_by("pk")
    rows = [
        {_("Item"): _named(items[frozen], user), **{str(each): shares[frozen].get(each.pk) for each in revisions}}
        for frozen in worst
        if frozen in items
    ]
    yield Table(_("Passes by item"), rows)


@panels_on(Trial)
def item_of(trial: Trial, user: User) -> Iterable[Panel]:
    if item := visible_items(user).filter(frozen=trial.item_id).order_by("pk").last():
        yield Facts(_("Item"), {_("Title"): item, _("Role"): Badge(item.role)})


def _named(item: Item, user: User) -> Noted | str:
    return item.label if item.held_out and not user.has_perm("runs.see_held_out") else titled(item)


class DatasetReplay(Action[Dataset]):
    permission = PERMISSION
    done = gettext_lazy("The replay has started.")

    revision = RevisionField()
    trials = TrialsField(initial=3)
    tag = forms.CharField(label=gettext_lazy("Only items with the tag"), required=False, max_length=200)

    @classmethod
    def offered(cls, row: Dataset) -> bool:
        return row.active is not None

    def prepare(self) -> None:
        for name in {"revision", "baseline"} & self.fields.keys():
            self.choose_from(name, revision_names([self.row.agent]))


@button_on(Dataset)
class RunDataset(DatasetReplay):
    slug = "run"
    label = gettext_lazy("Replay")

    def perform(self) -> Batch:
        given, version = self.cleaned_data, active_version(self.row)
        revision = revision_named(given["revision"], self.row.agent, self.user)
        return start_regression_batch(version, revision, by=self.user, trials=given["trials"], tag=given["tag"]).batch


@button_on(Dataset)
class StartExperiment(DatasetReplay):
    slug = "experiment"
    label = gettext_lazy("Start an experiment")
    explanation = gettext_lazy("The two revisions may differ in one thing: code, model or prompt.")
    field_order = ["baseline"]

    baseline = RevisionField(label=gettext_lazy("Baseline"))
    revision = RevisionField(label=gettext_lazy("New revision"))
    trials = TrialsField(initial=EXPERIMENT_TRIALS)

    def perform(self) -> Experiment:
        given, version = self.cleaned_data, active_version(self.row)
        baseline, candidate = (
            revision_named(given[name], self.row.agent, self.user) for name in ("baseline", "revision")
        )
        return start_experiment(version, baseline, candidate, by=self.user, trials=given["trials"], tag=given["tag"])
