"""Each evaluator, measured against people."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cache, partial
from typing import Literal, TypeAlias

from django.db.models import QuerySet
from msgspec import structs

from contracts import checks
from contracts.assessment import RUBRIC
from evaluation.agreement import Agreement, Estimate, agreement_of, below_the_bar, wilson
from evaluation.evaluators.judges import sentence
from evaluation.labels import rulings
from evaluation.models import Evaluator, EvaluatorVersion, OwnAnswers, Result, Ruling
from evaluation.rechecks import recheck
from kernel.documents import View
from kernel.models import User
from runs.models import Agent, Run
from runs.selectors import visible_runs

Answers: TypeAlias = Mapping[int, bool | None]
"""For each run, whether an evaluator found it failing. None where it did not decide."""
Answer: TypeAlias = Literal["fail", "pass", "undecided"]

_SPELLED: dict[bool | None, Answer] = {True: "fail", False: "pass", None: "undecided"}
_FAILED = {"fail": True, "pass": False}


class Disagreement(View):
    run: str
    people: Answer
    evaluator: Answer


class Flip(View):
    run: str
    people: Answer
    before: Answer
    after: Answer


class Calibration(View):
    name: str
    version: str
    active: bool
    figures: Agreement
    disagreements: list[Disagreement]
    flips: list[Flip] = []
    """For a version that is not the active one: the labelled runs that it judges otherwise."""
    below_the_bar: str | None = None
    """For a judge: why it does not count in a gate."""
    right_step: Estimate | None = None
    """Of the runs whose first wrong step a reviewer named, the share in which it named the same."""


def calibrations(agent: Agent, user: User) -> list[Calibration]:
    """Each of an agent's evaluators against its labels. The built-in checks are run afresh."""
    user.require("evaluation.view_label", agent=agent.name)
    truth = rulings(agent)
    return [*own_calibrations(truth, recheck(truth), user), *added_calibrations(agent, user)]


def added_calibrations(agent: Agent, user: User) -> list[Calibration]:
    versions = EvaluatorVersion.objects.filter(evaluator__agent=agent)
    versions = versions.select_related("evaluator__active", "evaluator__agent").order_by("evaluator__name", "number")
    truth_for = cache(partial(rulings, agent))
    return [_calibration(version, truth_for(version.evaluator), user) for version in versions]


def calibration_of(version: EvaluatorVersion, user: User) -> Calibration:
    return _calibration(version, rulings(version.agent, version.evaluator), user)


def _calibration(version: EvaluatorVersion, truth: Mapping[int, Ruling], user: User) -> Calibration:
    evaluator = version.evaluator
    truth, answers = judged_rulings(version, truth)
    before = answers_of(evaluator.active, truth) if evaluator.active else answers
    changed = {run for run in truth if run in answers and before.get(run) != answers[run]}
    figures = _figures(truth, answers)
    return Calibration(
        evaluator.name,
        str(version.number),
        active=evaluator.active_id == version.pk,
        figures=figures,
        disagreements=disagreements(truth, answers, user),
        flips=[
            Flip(key, _SPELLED[truth[run].failed], _SPELLED[before.get(run)], _SPELLED[answers[run]])
            for run, key in _keys(changed, user)
        ],
        below_the_bar=below_the_bar(figures) if evaluator.kind == Evaluator.Kind.JUDGE else None,
    )


def agreement_with_people(judge: EvaluatorVersion) -> Agreement:
    return _figures(*judged_rulings(judge, rulings(judge.agent, judge.evaluator)))


def judged_rulings(version: EvaluatorVersion, truth: Mapping[int, Ruling]) -> tuple[dict[int, Ruling], Answers]:
    """The rulings on runs that the version has judged, and its answers. A run labelled a moment ago is left out."""
    answers = answers_of(version, truth)
    return {run: ruling for run, ruling in truth.items() if run in answers}, answers


def untried_runs(version: EvaluatorVersion) -> list[int]:
    """The labelled runs that this version could judge and has not."""
    runs = Run.objects.filter(pk__in=rulings(version.agent, version.evaluator)).exclude(results__version=version)
    if version.evaluator.name == RUBRIC:
        return [run.pk for run in runs.select_related("scenario_version") if rubric_of(run)]
    return list(runs.order_by("pk").values_list("pk", flat=True))


def unmended_errors(version: EvaluatorVersion) -> QuerySet[Result]:
    """A version's errors on the runs that it has not decided since."""
    return version.results.filter(status="error").exclude(run__in=version.results.exclude(status="error").values("run"))


def rubric_of(run: Run) -> str | None:
    return sentence(run.scenario_version.truth.expect) if run.scenario_version else None


def answers_of(version: EvaluatorVersion, truth: Mapping[int, Ruling]) -> Answers:
    results = version.results.filter(run__in=truth).order_by("pk").values_list("run_id", "status")
    return {run: _FAILED.get(status) for run, status in results}


def measured(name: str, version: str, truth: Mapping[int, Ruling], answers: Answers, user: User) -> Calibration:
    """The calibration of an evaluator with no versions to compare, over the runs that it answered."""
    truth = {run: ruling for run, ruling in truth.items() if run in answers}
    return Calibration(name, version, True, _figures(truth, answers), disagreements(truth, answers, user))


def share_of_right_steps(truth: Mapping[int, Ruling], steps: Mapping[int, int | None]) -> Estimate | None:
    right = [steps[run] == ruling.step for run, ruling in truth.items() if ruling.step is not None and run in steps]
    return wilson(sum(right), len(right))


def disagreements(truth: Mapping[int, Ruling], answers: Answers, user: User) -> list[Disagreement]:
    differing = {run for run, ruling in truth.items() if answers.get(run) not in (None, ruling.failed)}
    return [
        Disagreement(key, _SPELLED[truth[run].failed], _SPELLED[answers[run]]) for run, key in _keys(differing, user)
    ]


def own_calibrations(truth: Mapping[int, Ruling], found: Sequence[OwnAnswers], user: User) -> Iterator[Calibration]:
    decided = {each.run: _FAILED.get(each.contract) for each in found if each.contract}
    contract = measured("contract", checks.VERSION, truth, decided, user)
    steps = {each.run: each.step for each in found}
    yield structs.replace(contract, right_step=share_of_right_steps(truth, steps))
    yield measured("built_in", checks.VERSION, truth, {each.run: each.built_in for each in found}, user)
    screened = {each.run: each.screening for each in found if each.screening is not None}
    yield measured("screening", checks.VERSION, truth, screened, user)


def _figures(truth: Mapping[int, Ruling], answers: Answers) -> Agreement:
    return agreement_of((ruling.failed, answers.get(run)) for run, ruling in truth.items())


def _keys(runs: set[int], user: User) -> list[tuple[int, str]]:
    return list(visible_runs(user).filter(pk__in=runs).order_by("pk").values_list("pk", "key"))
