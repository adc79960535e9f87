"""What is found after a run arrived. It adds to the record and changes none of it."""

from collections.abc import Sequence
from typing import cast

from django.db import transaction

from resolveai.kernel.errors import Refused
from resolveai.kernel.ledger import take_turn
from resolveai.kernel.models import User
from runs.evaluation.findings import Check, Findings, Suspect, Verdict
from runs.events import Assessed, runs_assessed
from runs.models import Assessment, Payload, Run


def add_assessment(
    run: Run,
    checks: Sequence[Check],
    *,
    occasion: Assessment.Occasion,
    by: User | None = None,
    suspects: Sequence[Suspect] = (),
) -> Assessment:
    """The caller has checked the permission. A failed check opens an investigation; the run's verdict stays."""
    findings = Findings(cast(Verdict, run.verdict), tuple(checks), tuple(suspects))
    with transaction.atomic():
        take_turn()
        if not Payload.objects.filter(run=run, salt__isnull=False).exists():
            raise Refused("run_erased", f"The run {run.key!r} was erased, so nothing can be added to it.")
        assessment = Assessment.objects.create(run=run, occasion=occasion, findings=findings, created_by=by)
        runs_assessed.send(Run, assessed=[Assessed(run, findings)])
    return assessment
