"""Building the projection. Later apps add their parts through `contributes`."""

from collections.abc import Callable
from dataclasses import dataclass

from django.db.models import Model
from django.utils.translation import gettext as _

from contracts.findings import Findings, Suspect
from contracts.run import RunDocument, coverage, replay_obstacles
from investigations.drafts import standing_candidate
from investigations.evidence.package import (
    BusinessTruth,
    CandidatePart,
    CaseEvidencePackage,
    DiagnosisPart,
    ExecutionEvidence,
    Identities,
    ImprovementEvidence,
    InvestigationSummary,
    ReviewRecord,
    Standing,
    TimelineEntry,
)
from investigations.findings import current_findings, reviewed_findings
from investigations.models import Candidate, Investigation, Severity
from kernel.hashes import digest
from kernel.ledger import timeline
from kernel.rows import view_of
from runs.models import Run

_STANDING: dict[str, Standing] = {
    Investigation.State.OPEN: "pending_review",
    Investigation.State.CONFIRMED: "confirmed_issue",
    Investigation.State.RESOLVED: "confirmed_issue",
    Investigation.State.DISMISSED: "false_positive",
}


@dataclass
class Parts:
    """What contributors fill in, in the order of the apps."""

    investigation: Investigation
    decided_through: Investigation
    """The investigation itself or, for a grouped one, its representative."""
    improvement: ImprovementEvidence
    subjects: list[Model]
    """Rows whose ledger entries belong on the timeline."""
    diagnosis: DiagnosisPart | None = None


_contributors: list[Callable[[Parts], None]] = []


def contributes(contributor: Callable[[Parts], None]) -> Callable[[Parts], None]:
    _contributors.append(contributor)
    return contributor


def evidence_package(investigation: Investigation) -> CaseEvidencePackage:
    lead = investigation.representative or investigation
    candidate, findings = standing_candidate(lead), current_findings(investigation)
    subjects: list[Model] = [investigation, lead, *lead.candidates.filter(origin="failure")]
    parts = Parts(investigation, lead, _improvement(lead, candidate), subjects)
    for contribute in _contributors:
        contribute(parts)
    return CaseEvidencePackage(
        schema="case-evidence-package-v1",
        investigation=summarize(investigation),
        business_truth=_business_truth(investigation, None if investigation.representative_id else candidate, findings),
        execution_evidence=execution_evidence(investigation, findings),
        improvement_evidence=parts.improvement,
        diagnosis=parts.diagnosis,
        timeline=[view_of(entry, TimelineEntry) for entry in timeline(parts.subjects)],
    )


def summarize(investigation: Investigation) -> InvestigationSummary:
    review = investigation.own_review
    return view_of(
        investigation,
        InvestigationSummary,
        severity=Severity(investigation.severity).name.lower(),
        flag_reason=investigation.flag_reason or None,
        facts_requested=investigation.facts_requested or None,
        reviewed_by=review.reviewed_by.username if review else None,
        grouped_under=investigation.representative_id,
    )


def _business_truth(investigation: Investigation, candidate: Candidate | None, findings: Findings) -> BusinessTruth:
    version = (candidate and candidate.scenario_version) or investigation.run.scenario_version
    truth, spec = version.truth if version else None, candidate.frozen.spec if candidate else None
    return BusinessTruth(
        judgment=_STANDING[investigation.state],
        scenario=truth.name if truth else None,
        scenario_version=version.number if version else None,
        goal=truth.goal if truth else "",
        business_owner=truth.business_owner if truth else "",
        source=truth.source if truth else "",
        eval_owner=truth.eval_owner if truth else "",
        contract=spec.contract if spec else truth.expect if truth else None,
        checked_by_review=reviewed_findings(investigation) is not None,
        verdict=findings.verdict,
        checks=findings.checks,
        reviews=[
            view_of(review, ReviewRecord, standing=review.pk == investigation.review_id, stale=review.is_stale)
            for review in investigation.reviews.select_related("reviewed_by").order_by("number")
        ],
    )


def _improvement(investigation: Investigation, candidate: Candidate | None) -> ImprovementEvidence:
    if investigation.state == Investigation.State.OPEN:
        return ImprovementEvidence("awaiting_review", _("A QA owner confirms or dismisses this run."))
    if investigation.state == Investigation.State.DISMISSED:
        return ImprovementEvidence("not_applicable", _("Mend the scenario or check that raised the false alarm."))
    if candidate is None:
        return ImprovementEvidence("not_applicable", _("Its item was retired. Correct the review to make a new one."))
    part = view_of(candidate, CandidatePart, digest=candidate.frozen.digest)
    return ImprovementEvidence("awaiting_dataset", _("A QA owner publishes the dataset."), part)


def execution_evidence(investigation: Investigation, findings: Findings) -> ExecutionEvidence:
    run, document = investigation.run, investigation.run.document
    obstacles = replay_obstacles(document)
    return ExecutionEvidence(
        run=run.key,
        case=run.case.key if run.case else None,
        verdict=run.verdict,
        started_at=run.started_at,
        completeness="erased" if document is None else "partial" if run.partial else "complete",
        layers=coverage(document) if document else {},
        identities=_identities(run, document),
        replayable=not obstacles,
        not_replayable_because=obstacles,
        first_divergence=_reviewers_step(investigation, document) or findings.first_divergence,
        suspects=findings.suspects,
        input=document.input if document else None,
        steps=document.steps if document else (),
        outcome=document.outcome if document else None,
        error=document.error if document else None,
    )


def _identities(run: Run, document: RunDocument | None) -> Identities:
    steps = document.steps if document else ()
    return Identities(
        content_hash=run.content_hash,
        input_hash=digest(document.input) if document else None,
        revision=run.revision.name if run.revision else None,
        fingerprint=run.revision.fingerprint or None if run.revision else None,
        models=list(dict.fromkeys(step.model for step in steps if step.model)),
        prompts=list(dict.fromkeys(step.prompt for step in steps if step.prompt)),
        provider_attempts=sum(step.layer == "provider" for step in steps),
    )


def _reviewers_step(investigation: Investigation, document: RunDocument | None) -> Suspect | None:
    review = investigation.own_review
    if review is None or review.divergence_step is None or review.is_stale or document is None:
        return None
    step = document.steps[review.divergence_step]
    return Suspect(review.divergence_step, step.layer, f"Named by {review.reviewed_by}.", step.message_index)
