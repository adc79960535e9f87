"""Deciding an investigation, and correcting a decision by a new one."""

from typing import Literal, NamedTuple

from msgspec.structs import replace

from contracts.activity import Activity
from contracts.checks.reply import prose
from contracts.contract import Contract
from contracts.findings import Findings
from contracts.run import Count, Name
from evaluation.services.standings import Standing, standings
from investigations.drafts import (
    TurnChoice,
    amend,
    chosen_turn,
    content_of,
    draft_contract,
    one_turn,
    scenario_version_for,
    standing_spec,
    try_contract,
)
from investigations.events import investigation_corrected
from investigations.findings import current_summary, judged_anew
from investigations.models import DEFAULT_DATASET, Candidate, Investigation, ItemRole, Origin, Review
from investigations.services import candidates, groups
from kernel.documents import Document, Json, printable
from kernel.errors import Invalid, Refused
from kernel.ledger import Ledger, Reason, governed, require_reason
from kernel.models import User
from replay.items.spec import FactSheet, ItemSpec
from replay.items.store import draft_item, freeze_item
from replay.items.turns import example_of
from runs.models import Assessment
from runs.redaction import redact_fields
from runs.services.scenarios import require_evaluators

PERMISSION = "investigations.review_investigation"
State = Investigation.State


class Decision(Document):
    verdict: Literal["regression_candidate", "false_positive"]
    reason: Reason = ""
    contract: dict[str, Json] = {}
    """Fields that replace those of the drafted contract."""
    turn: TurnChoice = None
    """For a run that holds a whole conversation. By default, the turn in which it went wrong."""
    customer: FactSheet | None = None
    """Replay the whole conversation, with a simulated customer who knows this."""
    divergence_step: Count | None = None
    title: Name | None = None
    dataset: Name = DEFAULT_DATASET
    critical: bool = False
    whole_group: bool = False
    """Also decide the other open investigations with this signature, as grouped under this review.

    Those that are assigned to somebody else are left to them.
    """
    members: tuple[int, ...] | None = None
    """With `whole_group`, only these: the ones that the reviewer was shown."""
    seen: str | None = None
    """The `version` of the evidence that the reviewer saw. If it has changed since, the decision is refused."""


class _Drafted(NamedTuple):
    spec: ItemSpec
    turn: int | None
    findings: Findings | None


def review(investigation: Investigation, decision: Decision, *, by: User) -> Review:
    """Confirm an open investigation and approve its candidate, or dismiss it."""
    by.require(PERMISSION, agent=investigation.agent.name)
    _require_open(investigation)
    seen = decision.seen or investigation.version
    drafted = _prepare(investigation, decision)
    with governed(by, PERMISSION, lock=investigation) as ledger:
        _require_open(investigation)
        _require_unchanged(investigation, seen)
        return _decide(investigation, decision, drafted, by, ledger)


def correct_review(investigation: Investigation, decision: Decision, *, by: User) -> Review:
    """Replace the standing review, which stays on record. Its candidate is withdrawn."""
    by.require(PERMISSION, agent=investigation.agent.name)
    require_reason(decision.reason)
    seen = decision.seen or investigation.version
    drafted = _prepare(investigation, decision)
    with governed(by, PERMISSION, lock=investigation) as ledger:
        _require_unchanged(investigation, seen)
        if investigation.review is None:
            raise Refused("not_reviewed", "This investigation is `open`, with no review to correct. Review it.")
        ledger.record("investigation.corrected", investigation, reason=decision.reason, was=investigation.review_id)
        # Variants and guards outlive a change of contract, but not the finding that nothing was wrong.
        standing = investigation.candidates.exclude(state=Candidate.State.WITHDRAWN)
        candidates.withdraw(standing.filter(origin=Origin.FAILURE) if drafted else standing, decision.reason, ledger)
        if investigation.state == State.RESOLVED:
            investigation.unresolve()
        if investigation.state == State.DISMISSED:
            investigation.reopen()
        corrected = _decide(investigation, decision, drafted, by, ledger)
        investigation_corrected.send(Investigation, investigation=investigation)
    return corrected


def reopen(investigation: Investigation, *, by: User, reason: str) -> None:
    """Put a dismissed investigation back in the queue, with those that were grouped under it."""
    require_reason(reason)
    with governed(by, PERMISSION, lock=investigation) as ledger:
        investigation.reopen()
        groups.save_with_members(investigation)
        ledger.record("investigation.reopened", investigation, reason=reason)


def judge_standings(investigation: Investigation) -> list[Standing]:
    """Whether each judge that the confirmed item needs counts for it. The first call tests them, and waits."""
    spec = standing_spec(investigation)
    return standings(investigation.agent.name, spec.contract, example_of(spec)) if spec and spec.contract else []


def _prepare(investigation: Investigation, decision: Decision) -> _Drafted | None:
    """Check the decision and draft its item, before any lock is taken."""
    step = decision.divergence_step
    if step is not None and step >= investigation.run.step_count:
        raise Invalid("invalid_field", f"`divergence_step`: the run has {investigation.run.step_count} steps, from 0.")
    if decision.verdict == "false_positive":
        require_reason(decision.reason)
        return None
    standing = standing_spec(investigation)
    customer = decision.customer or (standing.customer if standing and decision.turn is None else None)
    choice: TurnChoice = "all" if customer else decision.turn
    turn = chosen_turn(investigation, choice, decision.contract)
    drafted = draft_contract(investigation, "all" if turn is None else turn)
    contract = amend(drafted, decision.contract)
    written = tuple(name for name in contract.must_pass if name not in drafted.must_pass)
    require_evaluators(investigation.agent.name, replace(contract, must_pass=written))
    if contract.right_answer and not contract.wrong_answer:
        said = prose(Activity(one_turn(content_of(investigation.run), turn), {}))
        contract = replace(contract, wrong_answer=said or None)
    spec = draft_item(
        investigation.run,
        contract,
        turn=turn,
        customer=redact_fields(replace(decision, customer=customer), "customer").customer,
    )
    candidates.require_decidable(spec)
    _require_reproducible(investigation, contract, turn)
    return _Drafted(spec, turn, judged_anew(investigation.run, contract, turn))


def _require_reproducible(investigation: Investigation, contract: Contract, turn: int | None) -> None:
    """A contract that the bad run passes, as with a misspelt tool, would make an item that catches nothing."""
    findings = try_contract(investigation.run, contract, turn, locate=False)
    if findings.verdict == "pass" and not findings.failed:
        calls = Activity(one_turn(content_of(investigation.run), turn), {}).calls
        called = ", ".join(dict.fromkeys(printable(call.name) for call in calls)) or "no tool"
        raise Invalid(
            "contract_passes", f"The bad run passes this contract, so no replay would catch it. It called: {called}."
        )


def _require_open(investigation: Investigation) -> None:
    if investigation.state != State.OPEN:
        message = f"This investigation is already `{investigation.state}`. To change that, correct its review."
        raise Refused("already_reviewed", message)


def _require_unchanged(investigation: Investigation, seen: str) -> None:
    if seen != investigation.version:
        raise Refused("stale_evidence", "Someone acted, or more of the run arrived, since you looked. Look again.")


def _decide(
    investigation: Investigation, decision: Decision, drafted: _Drafted | None, by: User, ledger: Ledger
) -> Review:
    run, assessment = investigation.run, None
    if drafted and drafted.findings:
        assessment = run.assessments.create(
            occasion=Assessment.Occasion.REVIEW, findings=drafted.findings, created_by=by
        )
    made = investigation.reviews.create(
        number=investigation.reviews.count() + 1,
        run=run,
        verdict=decision.verdict,
        reason=printable(decision.reason),
        divergence_step=decision.divergence_step,
        turn=drafted.turn if drafted else None,
        assessment=assessment,
        reviewed_by=by,
    )
    if drafted is None:
        investigation.dismiss()
    elif investigation.state != State.CONFIRMED:
        investigation.confirm()
    investigation.review, investigation.representative, investigation.facts_requested = made, None, ""
    investigation.summary = current_summary(investigation)
    groups.save_with_members(investigation)
    event = f"investigation.{investigation.state}"
    ledger.record(event, investigation, reason=decision.reason, content_hash=run.content_hash, review=made.pk)
    if decision.whole_group:
        groups.gather(investigation, decision.members, by, ledger)
    if drafted is not None:
        candidates.require_not_held_out(run)
        sampled = investigation.agent.candidates.filter(origin=Origin.SAMPLED, key=f"run-{run.pk}")
        guards = sampled.exclude(role=ItemRole.VARIANT).exclude(state=Candidate.State.WITHDRAWN)
        candidates.withdraw(guards, "Its run is a confirmed failure.", ledger)
        version = scenario_version_for(run)
        candidate = Candidate(
            agent=investigation.agent,
            dataset=decision.dataset,
            key=f"case-{investigation.pk}",
            title=decision.title or (f"{version.truth.name}: " if version else "") + investigation.summary,
            frozen=freeze_item(investigation.agent, drafted.spec, [run]),
            origin=Origin.FAILURE,
            critical=decision.critical,
            investigation=investigation,
            scenario_version=version,
            review=made,
        )
        candidates.approve(candidates.add([candidate], by, ledger), by, decision.reason, ledger)
    return made
