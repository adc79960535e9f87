"""Judging stored runs. It adds results and changes none."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Any

from django.db import transaction
from django.db.models import QuerySet

from resolveai.kernel.ledger import take_turn
from resolveai.kernel.models import User
from runs.evaluation.assessing import RUBRIC, assess
from runs.evaluation.calibration import rubric_of
from runs.evaluation.evaluators.definitions import Evaluation
from runs.evaluation.findings import Status
from runs.evaluation.models import Evaluator, EvaluatorVersion, Result
from runs.evaluation.running import run_function, run_judge
from runs.evaluation.services.assessments import add_assessment
from runs.events import Assessed
from runs.models import Assessment, Run
from runs.selectors import findings_of
from runs.services.identities import Identities

PERMISSION = "evaluation.evaluate_run"
BATCH = 100


def check_again(runs: QuerySet[Run], *, by: User) -> Counter[str]:
    """Judge by today's scenario, rules and checks, and count the verdicts. A run keeps the one it arrived with."""
    identities, verdicts = Identities(), Counter[str]()
    for run in _with_content(runs.values_list("pk", flat=True)):
        by.require(PERMISSION, agent=run.agent.name)
        if document := run.document:
            findings, known = (
                assess(document, identities.criteria(document, identities.scenario_version(document))),
                findings_of(run),
            )
            verdicts[findings.verdict] += 1
            if new := [check for check in findings.checks if check not in known.checks]:
                add_assessment(run, new, occasion=Assessment.Occasion.EVALUATION, by=by, suspects=findings.suspects)
    return verdicts


def evaluate(
    version: EvaluatorVersion, run_ids: Iterable[int], *, live: bool = False, trying: bool = False
) -> Counter[Status]:
    """Run a version on the runs that it has not decided. When only `trying` it, no run's checks are added to."""
    statuses, run_ids = Counter[Status](), list(run_ids)
    is_function = version.evaluator.kind == Evaluator.Kind.FUNCTION
    size = BATCH if is_function else 1
    for start in range(0, len(run_ids), size):
        wanted = run_ids[start : start + size]
        decided = set(version.results.filter(run__in=wanted).exclude(status="error").values_list("run", flat=True))
        runs = [
            run for run in _with_content(set(wanted) - decided) if version.evaluator.name != RUBRIC or rubric_of(run)
        ]
        documents = [run.document for run in runs if run.document]
        if is_function:
            evaluations = run_function(version, documents)
        else:
            evaluations = [run_judge(version, document, rubric_of(runs[0])) for document in documents]
        _record(version, list(zip(runs, evaluations, strict=True)), live=live, trying=trying)
        statuses.update(evaluation.check.status for evaluation in evaluations)
    return statuses


def keep_trial_results(assessed: Sequence[Assessed], **_: Any) -> None:
    """A replay is judged before it is stored. Keep what each judge said, so that labelling it calibrates them."""
    for run, findings in assessed:
        for check in findings.checks if run.origin == Run.Origin.REPLAY else ():
            if check.kind == "judge":
                versions = EvaluatorVersion.objects.filter(evaluator__agent=run.agent, evaluator__name=check.name)
                said = check.status if check.value is None else "pass" if check.value else "fail"
                result = Result(version=versions.get(number=check.version), run=run, status=said)
                result.evaluation = Evaluation(check)
                Result.objects.bulk_create([result], ignore_conflicts=True)


def erase_results(run_ids: Sequence[int], **_: Any) -> None:
    Result.objects.filter(run__in=run_ids).update(evaluation=None)


def _with_content(run_ids: Iterable[int]) -> Iterable[Run]:
    wanted = sorted(run_ids)
    for start in range(0, len(wanted), BATCH):
        runs = Run.objects.filter(pk__in=wanted[start : start + BATCH], payload__salt__isnull=False)
        yield from runs.select_related("agent", "payload", "scenario_version").order_by("pk")


def _record(version: EvaluatorVersion, found: list[tuple[Run, Evaluation]], *, live: bool, trying: bool) -> None:
    with transaction.atomic():
        take_turn()
        # While the evaluator worked, a run may have been erased, or decided by another worker.
        runs = Run.objects.filter(pk__in=[run.pk for run, _ in found], payload__salt__isnull=False)
        still_open = set(runs.exclude(results__in=version.results.exclude(status="error")).values_list("pk", flat=True))
        found = [(run, evaluation) for run, evaluation in found if run.pk in still_open]
        Result.objects.bulk_create(
            Result(version=version, run=run, status=evaluation.check.status, evaluation=evaluation, live=live)
            for run, evaluation in found
        )
        for run, evaluation in () if trying else found:
            add_assessment(run, [evaluation.check], occasion=Assessment.Occasion.EVALUATION)
