"""A person says whether a run failed."""

from resolveai.kernel.errors import Invalid, Refused
from resolveai.kernel.governance import governed
from resolveai.kernel.models import User
from runs.evaluation.findings import Check
from runs.evaluation.models import Evaluator, Label
from runs.evaluation.services.assessments import add_assessment
from runs.models import Assessment, Payload, Run


def label_run(run: Run, *, failed: bool, by: User, evaluator: Evaluator | None = None, reason: str = "") -> Label:
    """A failure that no check caught also opens an investigation."""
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
