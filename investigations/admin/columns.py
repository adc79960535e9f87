"""The projection, laid out: why it is wrong, where it first diverged, and whether it is fixed."""

from collections.abc import Iterable
from typing import Any

from django.utils.translation import gettext as _

from investigations.evidence.package import CaseEvidencePackage, ImprovementEvidence
from investigations.models import Investigation
from kernel.console.actions import Button
from kernel.console.cells import Badge, Code, Hash, Link, Noted, clipped
from kernel.console.panels import Custom, Notice, Panel, Row, filled
from kernel.console.responses import url_of
from kernel.models import User
from runs.admin.checks import sorted_checks
from runs.admin.contracts import contract_facts


def context(evidence: CaseEvidencePackage, investigation: Investigation, user: User) -> dict[str, Any]:
    truth, execution = evidence.business_truth, evidence.execution_evidence
    divergence = execution.first_divergence
    return {
        "evidence": evidence,
        "row": investigation,
        "goal": clipped(truth.goal, 1500),
        "reasons": _reasons(evidence),
        "checks": sorted_checks(truth.checks),
        "contract": contract_facts(truth.contract) if truth.contract else None,
        "owners": _owners(evidence, investigation),
        "identities": _identities(evidence),
        "diverging": divergence and clipped(execution.steps[divergence.step].name, 100),
        "suspects": [each for each in execution.suspects if divergence is None or each.step != divergence.step],
        "fix_status": _fix_status(evidence.improvement_evidence),
        "mending": list(_mending(investigation, user)) if truth.judgment == "false_positive" else [],
    }


def notices(evidence: CaseEvidencePackage) -> Iterable[Panel]:
    if evidence.investigation.facts_requested:
        yield Notice(_("More facts were requested."), note=evidence.investigation.facts_requested)
    if evidence.execution_evidence.completeness == "erased":
        yield Notice(_("Erased."), note=_("Only the identities and hashes of this run are left."))
    if any(review.standing and review.stale for review in evidence.business_truth.reviews):
        yield Notice(_("The review is stale."), note=_("More of the run has arrived since. Read it again."))


def findings(evidence: CaseEvidencePackage) -> Iterable[Panel]:
    """What a model and people made of the run."""
    if evidence.diagnosis:
        note = _("Drafted by %s. It decides nothing.") % evidence.diagnosis.model
        yield Custom(
            _("Diagnosis"),
            {"diagnosis": evidence.diagnosis},
            note=note,
            aside=True,
            template="investigations/diagnosis.html",
        )
    if reviews := evidence.business_truth.reviews:
        yield Custom(_("Review"), {"reviews": reviews[::-1]}, aside=True, template="investigations/reviews.html")


def _reasons(evidence: CaseEvidencePackage) -> Row:
    """What people said, where the run's own checks did not say it all."""
    truth, flag = evidence.business_truth, evidence.investigation.flag_reason
    reasons = {_("Reason for the flag"): flag or ""}
    if truth.judgment == "confirmed_issue" and (flag or truth.checked_by_review):
        reasons[_("Reason given in review")] = next((each.reason for each in truth.reviews if each.standing), "")
    return filled({label: clipped(reason, 600) for label, reason in reasons.items()})


def _fix_status(progress: ImprovementEvidence) -> str:
    """The projection's states are coarse: all between a verification and a usable release is `verifying`."""
    if progress.improvement not in ("verifying", "ready_for_external_approval"):
        return progress.improvement
    if progress.release:
        return progress.release.standing
    return progress.verification.state if progress.verification else progress.improvement


def _owners(evidence: CaseEvidencePackage, investigation: Investigation) -> Row:
    truth, version = evidence.business_truth, investigation.run.scenario_version
    name = f"{truth.scenario} v{truth.scenario_version}"
    facts = {
        _("Scenario"): Link(name, url_of(version.scenario)) if version else truth.scenario and name,
        _("Business owner"): truth.business_owner,
        _("Source"): truth.source,
        _("Evaluation owner"): truth.eval_owner,
    }
    return filled(facts)


def _identities(evidence: CaseEvidencePackage) -> Row:
    execution, pinned = evidence.execution_evidence, evidence.execution_evidence.identities
    facts = {
        _("Revision"): pinned.revision
        and [pinned.revision, *([Hash(pinned.fingerprint)] if pinned.fingerprint else [])],
        _("Model"): pinned.models and Noted(pinned.models[:5], _("Provider attempts: %s") % pinned.provider_attempts),
        _("Prompt"): [Code(prompt, 60) for prompt in pinned.prompts[:5]],
        _("Input hash"): pinned.input_hash and Hash(pinned.input_hash),
        _("Evidence"): None if execution.completeness == "complete" else Badge(execution.completeness),
        _("Replayable"): Noted(execution.replayable, " ".join(execution.not_replayable_because)),
    }
    return filled(facts)


def _mending(investigation: Investigation, user: User) -> Iterable[Button]:
    """A false alarm will come again unless what raised it is mended."""
    run = investigation.run
    if run.scenario_version and user.has_perm("runs.apply_scenario"):
        yield Button(_("Edit the scenario"), url_of(run.scenario_version.scenario, "edit"), "primary", dialog=False)
    if user.has_perm("runs.configure_agent"):
        yield Button(_("Edit the agent's rules"), url_of(run.agent, "rules"), "")
