"""A person says whether a run failed."""

from contracts.findings import Check
from evaluation.models import Evaluator, Label
from kernel.errors import Invalid, Refused
from kernel.ledger import governed
from kernel.models import User
from runs.models import Assessment, Payload, Run
from runs.services.assessments import add_assessment


def label_run(run: Run, *, failed: bool, by: User, evaluator: Evaluator | None = None, reason: str = "") -> Label:
    """Label a run. A failure that no check caught also opens an investigation."""
    with governed(by, "evaluation.label_run", lock=run) as ledger:
        if evaluator and evaluator.agent_id != run.agent_id:
            raise Invalid("invalid_field", f"The evaluator {evaluator.name!r} belongs to another agent.")
        if Payload.objects.filter(run=run, salt=None).exists():
            raise Refused("run_erased", f"The run {run.key!r} was erased, so there is nothing to label.")
        label = Label.objects.create(run=run, failed=failed, evaluator=evaluator, labelled_by=by)
        ledger.record("run.labelled", label, reason=reason, content_hash=run.content_hash, failed=failed)
        if failed and run.verdict != "fail":
            check = Check("label", "feedback", "fail", f"{by} labelled this run as failing.")
            add_assessment(run, [check], occasion=Assessment.Occasion.FEEDBACK, by=by)
    return label
