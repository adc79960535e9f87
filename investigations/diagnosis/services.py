"""Asking for a diagnosis, and erasing one."""

from collections.abc import Sequence
from typing import Any

from evaluation.execution import model_server
from investigations.diagnosis import tasks
from investigations.diagnosis.models import Diagnosis
from investigations.diagnosis.selectors import evidence_hash
from investigations.drafts import content_of
from investigations.models import Investigation
from kernel.ledger import governed
from kernel.models import User
from kernel.tasks import enqueue


def request_diagnosis(investigation: Investigation, *, by: User) -> Diagnosis:
    """Queue a diagnosis. Asking again while one is queued gives that one."""
    with governed(by, "diagnosis.request_diagnosis", lock=investigation) as ledger:
        run, model = investigation.run, model_server().model
        content_of(run)
        diagnosis = investigation.diagnoses.filter(state=Diagnosis.State.QUEUED).first()
        if diagnosis is None:
            fields = {"run": run, "model": model, "evidence_hash": evidence_hash(run), "requested_by": by}
            diagnosis = investigation.diagnoses.create(**fields)
            ledger.record("diagnosis.requested", diagnosis, content_hash=diagnosis.evidence_hash, model=model)
        enqueue(tasks.diagnose, diagnosis.pk)
    return diagnosis


def erase_diagnoses(run_ids: Sequence[int], **_: Any) -> None:
    Diagnosis.objects.filter(run__in=run_ids).update(record=None)
