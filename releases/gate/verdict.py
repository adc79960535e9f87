"""From facts to `blocked` or `ready_for_approval`. The gate never approves."""

from typing import Literal, get_args

from contracts.contract import ItemRole
from evaluation.performance import Performance
from kernel.documents import View
from releases.gate.analysis import Analysis
from releases.gate.conditions import CONDITIONS, RELEASE_ONLY
from releases.gate.conditions.result import Condition
from releases.gate.facts import GateFacts, ItemTrials
from releases.gate.fixes import Fix, FixStatus
from releases.gate.policy import Generalization
from releases.gate.sensitivity import detectable_drop
from releases.gate.tallies import tally

GATE_VERSION = 5
"""Goes up with each release of ResolveAI in which the same facts can give another verdict."""

ItemStatus = Literal["blocking", "fixed", "passing", "flaky", "still_failing", "failing", "unknown"]


class FixResult(View):
    case: int
    remediation: int | None
    titles: tuple[str, ...]
    status: FixStatus
    generalization: Generalization | None


class ItemResult(View):
    key: str
    title: str
    role: ItemRole
    kind: str
    case: int | None
    exempt: str | None
    status: ItemStatus
    baseline_passes: int
    baseline_trials: int
    candidate_passes: int
    candidate_trials: int


class GateVerdict(View):
    state: Literal["blocked", "ready_for_approval"]
    conditions: tuple[Condition, ...]
    fixes: tuple[FixResult, ...]
    generalization: Generalization | None
    """The least that any of the fixes was shown to reach."""
    items: tuple[ItemResult, ...]
    detectable_drop: int | None
    """In points of pass rate. None if the suite's test can show no drop on so few items."""
    gate_version: int = 1
    """The version of the gate that decided. The first did not say."""
    sides: dict[str, Performance] = {}
    """On the trials that the suite tested."""

    @property
    def blocking(self) -> list[Condition]:
        return [condition for condition in self.conditions if condition.blocks]

    @property
    def reasons(self) -> list[str]:
        return [f"{condition.reason} {condition.next_step}" for condition in self.blocking]

    @property
    def still_failing(self) -> list[ItemResult]:
        """Confirmed failures that this release leaves as they were."""
        return [item for item in self.items if item.status == "still_failing"]


def decide(facts: GateFacts) -> GateVerdict:
    analysis = Analysis(facts)
    asked = [name for name in CONDITIONS if not (facts.verification and name in RELEASE_ONLY)]
    conditions = tuple(Condition(name, *CONDITIONS[name](analysis)) for name in asked)
    named = {key for condition in conditions if condition.blocks for key in condition.items}
    unproven = [fix for fix in analysis.noticed if fix not in analysis.fixes]
    fixes = tuple(_fix_result(fix, facts) for fix in analysis.fixes + unproven)
    fixed = {fix.case for fix in fixes if fix.status == "fixed"}
    reached = [fix.generalization for fix in fixes if fix.generalization]
    return GateVerdict(
        state="blocked" if any(condition.blocks for condition in conditions) else "ready_for_approval",
        conditions=conditions,
        fixes=fixes,
        generalization=min(reached, key=get_args(Generalization).index, default=None),
        items=tuple(_item_result(item, item.key in named, item.case in fixed) for item in facts.items),
        detectable_drop=detectable_drop([tally(item.baseline) for item in analysis.items], facts.policy),
        gate_version=GATE_VERSION,
        sides=analysis.performance,
    )


def _fix_result(fix: Fix, facts: GateFacts) -> FixResult:
    titles = tuple(reading.item.title for reading in fix.of("original"))
    reach = fix.generalization(facts.policy.variant_floor)
    return FixResult(fix.claim.case, fix.claim.remediation, titles, fix.status, reach)


def _item_result(item: ItemTrials, blocking: bool, fixed: bool) -> ItemResult:
    before, now = tally(item.baseline), tally(item.candidate)
    status: ItemStatus
    if blocking:
        status = "blocking"
    elif fixed and item.role == "original" and not item.exempt:
        status = "fixed"
    elif not now.failed:
        status = "passing" if now.meets(1) else "unknown"
    elif item.known_failure:
        status = "still_failing"
    else:
        status = "flaky" if now.passed else "failing"
    counts = before.passed, before.trials, now.passed, now.trials
    return ItemResult(item.key, item.title, item.role, item.kind, item.case, item.exempt, status, *counts)
