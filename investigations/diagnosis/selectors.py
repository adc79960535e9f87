"""Reading diagnoses, and whether they still fit the evidence."""

from datetime import datetime
from typing import Literal, NamedTuple

from django.db.models import QuerySet
from msgspec.structs import replace

from evaluation.calibration import Calibration, measured, share_of_right_steps
from evaluation.labels import rulings
from evaluation.models import Ruling
from investigations.diagnosis.models import Diagnosis
from investigations.diagnosis.packet import DiagnosisRecord
from investigations.evidence.package import DiagnosisPart
from investigations.evidence.projection import Parts
from investigations.models import Investigation
from investigations.selectors import visible_investigations
from kernel.documents import View
from kernel.hashes import digest
from kernel.models import User
from kernel.rows import view_of
from runs.models import Agent, Run
from runs.selectors import findings_of

State = Diagnosis.State


class Consistency(NamedTuple):
    status: Literal["none", "consistent", "stale", "rejected", "contradicted"]
    reason: str


class ReviewDraft(NamedTuple):
    reason: str
    divergence_step: int | None


class DiagnosisSummary(View):
    id: int
    investigation: int
    state: str
    problem: str | None
    stale: bool
    model: str
    evidence_hash: str
    requested_at: datetime
    record: DiagnosisRecord | None


def visible_diagnoses(user: User) -> QuerySet[Diagnosis]:
    user.require("diagnosis.view_diagnosis")
    return Diagnosis.objects.filter(investigation__in=visible_investigations(user))


def evidence_hash(run: Run) -> str:
    """A salted digest of what a diagnosis saw. It changes when more of the run arrives, or another check fails."""
    findings = findings_of(run)
    return digest([run.content_hash, findings.failed, findings.suspects])


def is_stale(diagnosis: Diagnosis) -> bool:
    return diagnosis.evidence_hash != evidence_hash(diagnosis.investigation.run)


def summarize_diagnosis(diagnosis: Diagnosis) -> DiagnosisSummary:
    investigation, problem = diagnosis.investigation_id, diagnosis.problem or None
    return view_of(diagnosis, DiagnosisSummary, investigation=investigation, problem=problem, stale=is_stale(diagnosis))


def explanation_of(diagnosis: Diagnosis) -> str:
    """What the model said or, if that cannot be used, why not."""
    record = diagnosis.record or DiagnosisRecord()
    return f"{record.reply.explanation} {record.reply.suggestion}".strip() if record.reply else record.detail


def review_draft(investigation: Investigation) -> ReviewDraft | None:
    """What a review form may start from. Never a verdict."""
    diagnosis = _last_answered(investigation)
    if diagnosis is None or diagnosis.state != State.DRAFTED or is_stale(diagnosis):
        return None
    return ReviewDraft(explanation_of(diagnosis), diagnosis.step)


def consistency(investigation: Investigation) -> Consistency:
    """Whether the diagnosis fits the evidence, for the gate. A request that got no answer says nothing."""
    diagnosis, review = _last_answered(investigation), investigation.own_review
    if diagnosis is None or diagnosis.state == State.ABSTAINED or diagnosis.record is None:
        return Consistency("none", "No model has given a diagnosis.")
    if diagnosis.state == State.REJECTED:
        return Consistency("rejected", f"Diagnosis {diagnosis.pk} was rejected ({diagnosis.problem}).")
    if is_stale(diagnosis):
        return Consistency("stale", f"Diagnosis {diagnosis.pk} is of older evidence.")
    named = review.divergence_step if review and not review.is_stale else None
    if named is not None and diagnosis.step not in (None, named):
        return Consistency(
            "contradicted", f"Diagnosis {diagnosis.pk} blames step {diagnosis.step}; the review, {named}."
        )
    return Consistency("consistent", f"Diagnosis {diagnosis.pk} keeps to the current evidence.")


def diagnosis_calibrations(agent: Agent, user: User) -> list[Calibration]:
    return measure_diagnoses(rulings(agent), user)


def measure_diagnoses(truth: dict[int, Ruling], user: User) -> list[Calibration]:
    """Each model's calibration. An accepted diagnosis says that the run failed, so a dismissal is a false alarm."""
    answered = visible_diagnoses(user).filter(run__in=truth).exclude(state__in=[State.QUEUED, State.FAILED])
    by_model: dict[str, dict[int, Diagnosis]] = {}
    for diagnosis in answered.defer("record").order_by("pk"):
        by_model.setdefault(diagnosis.model, {})[diagnosis.run_id] = diagnosis
    return [_calibration(model, latest, truth, user) for model, latest in by_model.items()]


def _calibration(model: str, latest: dict[int, Diagnosis], truth: dict[int, Ruling], user: User) -> Calibration:
    answers = {run: True if each.state == State.DRAFTED else None for run, each in latest.items()}
    right_step = share_of_right_steps(truth, {run: each.step for run, each in latest.items()})
    return replace(measured("diagnosis", model, truth, answers, user), right_step=right_step)


def _last_answered(investigation: Investigation) -> Diagnosis | None:
    return investigation.diagnoses.exclude(state__in=[State.QUEUED, State.FAILED]).order_by("pk").last()


def add_diagnosis(parts: Parts) -> None:
    diagnoses = list(parts.investigation.diagnoses.defer("record").order_by("pk"))
    if diagnoses:
        last = diagnoses[-1]
        parts.subjects += diagnoses
        parts.diagnosis = DiagnosisPart(
            last.pk, str(last.state), last.model, is_stale(last), explanation_of(last), last.step, last.layer or None
        )
