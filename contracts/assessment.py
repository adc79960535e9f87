"""Judge one run."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from contracts.activity import Activity
from contracts.checks.actions import action_checks
from contracts.checks.agent_wide import budget_checks, rule_checks
from contracts.checks.built_in import ALWAYS, WITHOUT_CONTRACT, fallback_step
from contracts.checks.outcome import outcome_checks
from contracts.checks.reply import reply_checks
from contracts.checks.screening import screening_checks
from contracts.contract import Contract
from contracts.divergence import suspects
from contracts.divergence.scene import Scene
from contracts.findings import Check, Findings, Verdict
from contracts.provenance import Provenance
from contracts.rules import AgentRules
from contracts.run import Effect, RunDocument
from contracts.turns import Earlier, earlier_turns

RUBRIC = "rubric"
"""The name of the judge that reads a contract's rubric sentence."""


@dataclass(frozen=True)
class Criteria:
    contract: Contract | None = None
    effects: Mapping[str, Effect] = field(default_factory=dict)
    """The agent's tool table."""
    rules: AgentRules = field(default_factory=AgentRules)
    passing: Callable[[], Sequence[RunDocument]] = tuple
    """Runs of the same scenario that passed. Asked for only when there is a failure to explain."""
    earlier: Callable[[RunDocument], Earlier] = earlier_turns
    """The turns before a run. Asked for only when a rule looks back."""
    trusted_signs: Sequence[str] = ()
    """The screening signs that may open an investigation."""
    evaluated: Sequence[Check] = ()
    """What the team's functions and judges found."""
    locate: bool = True
    """Whether to look for the first divergence, which on a large run takes longer than the checks."""


def assess(run: RunDocument, criteria: Criteria) -> Findings:
    activity = Activity(run, criteria.effects, criteria.earlier)
    checks = [*_checks(activity, criteria), *criteria.evaluated]
    required = _required(criteria.contract)
    checked = {check.name for check in checks}
    checks += [
        Check(name, "contract", "unknown", f"The contract requires {name}, which has not judged this run.")
        for name in required
        if name not in checked
    ]
    verdict = _verdict(run, checks, required)
    provenance = Provenance(activity)
    if verdict == "unknown" and "screening" not in criteria.rules.switched_off:
        checks += screening_checks(activity, provenance, criteria.trusted_signs)
    went_wrong = verdict == "degraded" or any(check.status == "fail" for check in checks)
    if not (went_wrong and criteria.locate):
        return Findings(verdict, tuple(checks))
    scene = Scene(activity, provenance, criteria.contract or Contract(), checks, criteria.passing)
    return Findings(verdict, tuple(checks), suspects(scene))


def _checks(activity: Activity, criteria: Criteria) -> Iterator[Check]:
    contract, rules = criteria.contract, criteria.rules
    if contract:
        yield from action_checks(activity, contract)
        yield from outcome_checks(activity, contract)
        yield from reply_checks(activity, contract)
    for name, find in (ALWAYS | WITHOUT_CONTRACT).items():
        if contract and name in contract.must_pass:
            yield find(activity) or _nothing_found(name, activity)
        elif (name in ALWAYS or not (contract or name in rules.switched_off)) and (failure := find(activity)):
            yield failure
    yield from rule_checks(activity, rules)
    sla_ms = contract.sla_ms if contract and contract.sla_ms is not None else rules.sla_ms
    yield from budget_checks(activity.run, sla_ms, rules.token_budget)


def _nothing_found(name: str, activity: Activity) -> Check:
    if activity.run.partial or (activity.may_lack_calls and name in ("tool_error", "loop")):
        return Check(name, "built_in", "unknown", "Part of the run is missing.")
    return Check(name, "built_in", "pass", f"No {name.replace('_', ' ')} was found.")


def _required(contract: Contract | None) -> tuple[str, ...]:
    """The checks that the contract names. One that states nothing but an SLA is decided by it."""
    if contract is None:
        return ()
    if contract.sla_ms is not None and contract == Contract(sla_ms=contract.sla_ms, reply=contract.reply):
        return ("sla",)
    return (*contract.must_pass, RUBRIC) if contract.needs_rubric_judge else contract.must_pass


def _verdict(run: RunDocument, checks: Sequence[Check], required: Sequence[str]) -> Verdict:
    """Only a contract can pass a run. Budgets, screening and judges decide nothing unless it names them."""
    owed = {check.status for check in checks if check.kind == "contract" or check.name in required}
    code = {check.status for check in checks if check.kind in ("built_in", "rule", "function")}
    if "fail" in owed | code:
        return "fail"
    if fallback_step(run) is not None:
        return "degraded"
    return "pass" if owed == {"pass"} and code <= {"pass"} else "unknown"
