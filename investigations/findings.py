"""What is wrong with an investigation's run. A contract that a review changed takes the place of the run's own."""

from msgspec.structs import replace

from contracts.contract import Contract
from contracts.findings import Findings
from investigations.drafts import contract_for, for_turn, scenario_version_for, try_contract, with_reply
from investigations.models import Investigation
from investigations.services.intake import flag_summary, triage
from runs.models import Run
from runs.selectors import findings_of

_APART_FROM_CONTRACT = {"screening", "function", "judge", "feedback"}


def judged_anew(run: Run, contract: Contract, turn: int | None) -> Findings | None:
    """What a review's contract finds. None if that adds nothing: it judged the run already, or does not fail it."""
    drafted = with_reply(run, for_turn(run, contract_for(run), turn), turn)
    if scenario_version_for(run) == run.scenario_version and contract == drafted:
        return None
    findings = try_contract(run, contract, turn)
    return findings if findings.verdict == "fail" else None


def reviewed_findings(investigation: Investigation) -> Findings | None:
    review = investigation.own_review
    return review.assessment.findings if review and review.assessment and not review.is_stale else None


def current_findings(investigation: Investigation) -> Findings:
    own, reviewed = findings_of(investigation.run), reviewed_findings(investigation)
    if reviewed is None:
        return own
    kept = [check for check in own.checks if check.kind in _APART_FROM_CONTRACT]
    # Trying a contract runs no function or judge, so their own results stand in for its `unknown`.
    answered = {check.name for check in kept}
    checks = (*(check for check in reviewed.checks if check.name not in answered), *kept)
    return replace(reviewed, checks=checks)


def current_summary(investigation: Investigation) -> str:
    # An erased run has no checks left to name.
    if investigation.run.document and (found := triage(investigation.agent.name, current_findings(investigation))):
        return found.summary
    return flag_summary(investigation.flag_reason) if investigation.flag_reason else investigation.summary
