"""What the gate found, for a verification or a release candidate."""

from collections.abc import Iterable
from dataclasses import replace

from django.utils.translation import gettext as _

from investigations.models import Investigation
from releases.gate.verdict import GateVerdict, ItemResult
from releases.models import Comparison
from resolveai.console.cells import Badge, Link, Share
from resolveai.console.panels import Custom, Panel, Row, Table
from resolveai.console.rendering import row_url, url_of
from resolveai.kernel.models import User
from runs.admin.batches import trials_table
from runs.replay.models import Trial

_ITEMS_SHOWN = 200
_BLOCKING_FIRST = ("fail", "inconclusive", "pass", "not_required")
_CALM = ("passing", "fixed")


def comparison_panels(comparison: Comparison | None, user: User) -> Iterable[Panel]:
    if comparison is None:
        return
    if verdict := comparison.verdict:
        conditions = sorted(verdict.conditions, key=lambda each: _BLOCKING_FIRST.index(each.status))
        yield Custom(_("Gate conditions"), {"conditions": conditions}, template="releases/conditions.html")
        items = sorted(verdict.items, key=lambda item: (item.status != "blocking", item.status in _CALM))
        yield Table(_("Items"), [_item_cells(item) for item in items[:_ITEMS_SHOWN]], note=_sensitivity(verdict))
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
        _("Fix shown on"): reach and Badge(reach),
        _("Trials"): [Link(f"#{batch.pk}", url_of(batch)) for batch in comparison.batches.order_by("pk")],
    }


def _item_cells(item: ItemResult) -> Row:
    return {
        _("Item"): Link(item.title, row_url(Investigation, item.case))
        if item.case and item.role == "original"
        else item.title,
        _("Role"): [Badge(item.role), *([Badge(item.exempt)] if item.exempt else [])],
        _("Baseline"): Share(item.baseline_passes, item.baseline_trials) if item.baseline_trials else None,
        _("New revision"): Share(item.candidate_passes, item.candidate_trials),
        _("Result"): Badge(item.status),
    }


def _sensitivity(verdict: GateVerdict) -> str:
    if verdict.detectable_drop is None:
        return _("There are too few items to show a drop in the overall pass rate, so only per-item tests apply.")
    return _("This dataset can detect a drop of %s points or more in the pass rate.") % verdict.detectable_drop
