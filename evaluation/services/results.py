"""Judging stored runs. It adds results and changes none."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import Any

from django.db import transaction
from django.db.models import prefetch_related_objects

from contracts.assessment import assess
from contracts.run import RunDocument
from evaluation.calibration import rubric_of
from evaluation.execution import run_function, run_judge
from evaluation.labels import rulings
from evaluation.models import Evaluation, Evaluator, EvaluatorVersion, Label, Result
from evaluation.selectors import active_versions
from kernel.erasure import erase_text
from kernel.errors import Refused
from kernel.ledger import take_turn
from kernel.models import User
from kernel.rows import in_chunks
from runs.events import Assessed
from runs.models import Agent, Assessment, Run
from runs.selectors import findings_of
from runs.services.assessments import insert_assessments, later
from runs.services.identities import Identities
from runs.turns import turns_of_many

PERMISSION = "evaluation.evaluate_run"
BATCH = 100


def evaluate_again(
    agent: Agent, run_ids: Sequence[int], judges: Sequence[Evaluator] = (), *, by: User
) -> dict[str, Counter[str]]:
    """Count what today's checks, the active functions and these judges find. A run keeps the verdict it came with."""
    by.require(PERMISSION, agent=agent.name)
    if idle := [judge.name for judge in judges if judge.active_id is None]:
        raise Refused("not_active", f"The evaluator {idle[0]!r} has no active version.")
    stored = agent.runs.values_list("pk", flat=True)
    own = [run for batch in in_chunks(run_ids, BATCH) for run in stored.filter(pk__in=batch)]
    counts = {"checks": Counter(_check_again(own, by))}
    for version in active_versions(agent.name):
        if version.evaluator.kind == Evaluator.Kind.FUNCTION or version.evaluator in judges:
            counts[version.evaluator.name] = evaluate(version, own)
    return counts


def try_again(version: EvaluatorVersion, *, by: User) -> None:
    """Give a version its turn at each labelled run that it has not decided, its errors included."""
    by.require(PERMISSION, agent=version.agent.name)
    evaluate(version, list(rulings(version.agent, version.evaluator)), trying=True)


def evaluate(
    version: EvaluatorVersion, run_ids: Sequence[int], *, live: bool = False, trying: bool = False
) -> Counter[str]:
    """Run a version on the runs that it has not decided. While only `trying` it, no run's checks are added to."""
    statuses = Counter[str]()
    is_function = version.evaluator.kind == Evaluator.Kind.FUNCTION
    for batch in in_chunks(run_ids, BATCH if is_function else 1):
        decided = version.results.filter(run__in=batch).exclude(status="error").values_list("run", flat=True)
        runs = _with_content(set(batch) - set(decided))
        if is_function:
            found = list(zip(runs, run_function(version, list(runs.values())), strict=True))
        else:
            judgeable = [run for run in runs if version.definition.rubric or rubric_of(run)]
            found = [(run, run_judge(version, runs[run], rubric_of(run))) for run in judgeable]
        if found:
            _record(version, found, live=live, trying=trying)
        statuses.update(evaluation.check.status for _, evaluation in found)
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
    erase_text(Label.objects.filter(run__in=run_ids))


def _check_again(run_ids: Sequence[int], by: User) -> Iterator[str]:
    identities = Identities()
    for batch in in_chunks(run_ids, BATCH):
        runs = _with_content(batch)
        prefetch_related_objects(list(runs), "assessments")
        added, turns = [], turns_of_many()
        for run, document in runs.items():
            criteria = identities.criteria(document, identities.scenario_version(document))
            findings = assess(document, replace(criteria, earlier=turns))
            known = findings_of(run).checks
            if new := [check for check in findings.checks if check not in known]:
                added.append(later(run, new, findings.suspects))
            yield findings.verdict
        with transaction.atomic():
            take_turn()
            kept = set(Run.objects.filter(pk__in=batch, payload__salt__isnull=False).values_list("pk", flat=True))
            insert_assessments([each for each in added if each.run.pk in kept], Assessment.Occasion.EVALUATION, by)


def _with_content(run_ids: Iterable[int]) -> dict[Run, RunDocument]:
    runs = Run.objects.filter(pk__in=run_ids).select_related("agent", "payload", "scenario_version")
    return {run: run.document for run in runs.order_by("pk") if run.document}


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
        if not trying:
            insert_assessments([later(run, [each.check]) for run, each in found], Assessment.Occasion.EVALUATION)
