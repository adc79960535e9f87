"""This app's part of the case evidence projection."""

from investigations.diagnosis.selectors import explanation_of, is_stale
from investigations.evidence.package import DiagnosisPart
from investigations.evidence.projection import Parts


def add_diagnosis(parts: Parts) -> None:
    diagnoses = list(parts.investigation.diagnoses.defer("record").order_by("pk"))
    if diagnoses:
        last = diagnoses[-1]
        parts.subjects += diagnoses
        parts.diagnosis = DiagnosisPart(
            last.pk, str(last.state), last.model, is_stale(last), explanation_of(last), last.step, last.layer or None
        )
