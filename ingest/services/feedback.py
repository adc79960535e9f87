"""Feedback and scores that come after a run. A bad one opens an investigation."""

from collections.abc import Sequence

from django.db import transaction

from contracts.findings import Check
from ingest.mapping.scores import Score, as_check
from ingest.mapping.spans import identifier
from ingest.models import Arrival
from kernel.errors import Busy, NotFound
from kernel.ledger import take_turn
from kernel.models import User
from runs.models import Assessment, Run
from runs.redaction import redact_fields
from runs.selectors import current
from runs.services.assessments import add_assessment, insert_assessments, later


def give_feedback(key: str, score: Score, *, by: User) -> tuple[Run, bool]:
    """`key` is a run's id, or a trace's in any spelling. Also says whether the score is new."""
    by.require("ingest.give_feedback")
    runs = current(by.within_reach(Run.objects.filter(origin=Run.Origin.RECORDED)))
    run = runs.filter(key=key).first() or runs.filter(key=identifier(key)).first()
    if run is None and Arrival.objects.filter(trace=identifier(key)).exists():
        raise Busy("trace_incomplete", f"The trace {key!r} is still arriving. Send this again shortly.", retry_after=2)
    if run is None:
        raise NotFound("unknown_run", f"There is no run {key!r}.")
    return run, add_scores(run, [score], by=by)


def add_scores(run: Run, scores: Sequence[Score], *, by: User | None = None) -> bool:
    """Add those that the run does not have yet, so that sending one twice does no harm."""
    if not scores:
        return False
    with transaction.atomic():
        take_turn()
        if new := _new_checks(run, scores):
            add_assessment(run, new, occasion=Assessment.Occasion.FEEDBACK, by=by)
    return bool(new)


def insert_scores(run: Run, scores: Sequence[Score]) -> None:
    """The same for the transaction that stores the run. It has the ledger's turn, or nobody else sees the run yet."""
    if scores and (new := _new_checks(run, scores)):
        insert_assessments([later(run, new)], Assessment.Occasion.FEEDBACK)


def _new_checks(run: Run, scores: Sequence[Score]) -> list[Check]:
    given = Assessment.objects.filter(run=run, occasion=Assessment.Occasion.FEEDBACK)
    known = [check for assessment in given if assessment.findings for check in assessment.findings.checks]
    checks = dict.fromkeys(as_check(redact_fields(score, "value", "comment")) for score in scores)
    return [check for check in checks if check not in known]
