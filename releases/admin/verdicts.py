"""What the gate found, for a verification or a release candidate."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

from django.utils.translation import gettext as _
from msgspec.structs import asdict

from datasets.admin.experiments import sides_table
from datasets.models import Item
from datasets.selectors import visible_items
from investigations.admin.titles import name_of, titled
from kernel.console.cells import Badge, Link, Share
from kernel.console.panels import Custom, Panel, Row, Table
from kernel.console.responses import url_of
from kernel.models import User
from releases.evidence.titles import retitled
from releases.gate.verdict import GateVerdict, ItemResult
from releases.models import Comparison, Evidence
from releases.reports.phrases import cost, untested
from replay.admin.batches import trial_links, trials_table
from replay.models import Trial

_ITEMS_SHOWN = 200
_CALM = ("passing", "fixed")


def comparison_panels(comparison: Comparison | None, user: User, replies: Iterable[Panel] = ()) -> Iterable[Panel]:
    if comparison is None:
        return
    if verdict := comparison.verdict:
        items = sorted(verdict.items, key=lambda item: (item.status != "blocking", item.status in _CALM))[:_ITEMS_SHOWN]
        readable = _readable(items, comparison, user)
        names = {each.title: name_of(readable[each.key]) for each in items if each.key in readable}
        conditions = sorted(verdict.conditions, key=lambda each: each.status != "fail")
        groups = {
            "blocking": retitled([asdict(each) for each in conditions if each.blocks], names, names.__getitem__),
            "passed": [each for each in conditions if each.status == "pass"],
            "waived": [each for each in conditions if each.status == "not_required"],
        }
        yield Custom(_("Gate conditions"), groups, template="releases/conditions.html")
        yield from replies
        if evidence := Evidence.objects.filter(release__comparison=comparison).first():
            record = evidence.package.record
            if lines := untested(record):
                yield Custom(_("Not tested"), {"lines": lines}, template="releases/lines.html")
            yield Custom(_("Cost"), {"lines": [cost(record)]}, template="releases/lines.html")
        yield sides_table(verdict.sides)
        rows = list(_item_rows(items, readable, comparison, user))
        yield Table(_("Items"), rows, note=" ".join([_sensitivity(verdict), _("Click a count to open a trial.")]))
    if comparison.blocked or not comparison.verdict:
        rounds = comparison.batches.order_by("pk")
        progress = [
            {_("Batch"): each, _("State"): Badge(each.state), _("Progress"): Share(each.done, each.size)}
            for each in rounds
        ]
        yield Table(_("Rounds of trials"), progress)
    undecided = comparison.trials.filter(state=Trial.State.JUDGED, verdict=Trial.Verdict.INCONCLUSIVE)
    yield replace(trials_table(undecided, user), title=_("Trials that could not be judged"))


def comparison_facts(comparison: Comparison | None) -> Row:
    if comparison is None:
        return {}
    reach = comparison.verdict and comparison.verdict.generalization
    return {
        _("Baseline"): comparison.baseline and str(comparison.baseline),
        _("Dataset"): comparison.dataset_version,
        _("Gate policy"): f"v{comparison.policy_version}" if comparison.policy_version else _("Default"),
        _("Fix holds on"): reach and Badge(reach),
        _("Batches"): [Link(f"#{batch.pk}", url_of(batch)) for batch in comparison.batches.order_by("pk")],
    }


def _readable(results: Sequence[ItemResult], comparison: Comparison, user: User) -> dict[str, Item]:
    keys = [result.key for result in results]
    items = visible_items(user).filter(versions=comparison.dataset_version, key__in=keys).select_related("frozen")
    return {item.key: item for item in items}


def _item_rows(
    results: Sequence[ItemResult], readable: Mapping[str, Item], comparison: Comparison, user: User
) -> Iterable[Row]:
    links = trial_links(comparison.trials, user)
    for result in results:
        item = readable.get(result.key)
        before, after = (
            links.get((item.frozen_id, revision), "") if item and revision else ""
            for revision in (comparison.baseline_id, comparison.revision_id)
        )
        yield {
            _("Item"): titled(item) if item else result.title,
            _("Role"): [Badge(result.role), *([Badge(result.exempt)] if result.exempt else [])],
            _("Baseline"): Share(result.baseline_passes, result.baseline_trials, before)
            if result.baseline_trials
            else None,
            _("New revision"): Share(result.candidate_passes, result.candidate_trials, after),
            _("Result"): Badge(result.status),
        }


def _sensitivity(verdict: GateVerdict) -> str:
    if verdict.detectable_drop is None:
        return _("There are too few items to show a drop in the overall pass rate, so only per-item tests apply.")
    return _("This dataset can detect a drop of %s points or more in the pass rate.") % verdict.detectable_drop
