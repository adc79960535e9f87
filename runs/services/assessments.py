"""What is found after a run arrived. It adds to the record and changes none of it."""

from collections.abc import Sequence
from typing import cast

from django.db import transaction

from contracts.findings import Check, Findings, Suspect, Verdict
from kernel.errors import Refused
from kernel.ledger import take_turn
from kernel.models import User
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
    """Add checks to a run, whose verdict stays. A failed one opens an investigation. The caller has the right."""
    with transaction.atomic():
        take_turn()
        if not Payload.objects.filter(run=run, salt__isnull=False).exists():
            raise Refused("run_erased", f"The run {run.key!r} was erased, so nothing can be added to it.")
        return insert_assessments([later(run, checks, suspects)], occasion, by)[0]


def later(run: Run, checks: Sequence[Check], suspects: Sequence[Suspect] = ()) -> Assessed:
    return Assessed(run, Findings(cast(Verdict, run.verdict), tuple(checks), tuple(suspects)))


def insert_assessments(assessed: Sequence[Assessed], occasion: str, by: User | None = None) -> list[Assessment]:
    """Store assessments, inside a transaction that has taken its turn and seen that the runs are not erased."""
    made = Assessment.objects.bulk_create(
        Assessment(run=run, occasion=occasion, findings=findings, created_by=by) for run, findings in assessed
    )
    runs_assessed.send(Run, assessed=list(assessed))
    return made
