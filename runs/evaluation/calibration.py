"""Each evaluator, measured against people."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Literal, TypeAlias

from msgspec import structs

from resolveai.kernel.documents import View
from resolveai.kernel.models import User
from runs.evaluation import checks
from runs.evaluation.agreement import Agreement, Estimate, agreement_of, below_the_bar, wilson
from runs.evaluation.assessing import RUBRIC, assess
from runs.evaluation.events import Ruling
from runs.evaluation.findings import Findings
from runs.evaluation.labels import rulings
from runs.evaluation.models import Evaluator, EvaluatorVersion
from runs.models import Agent, Run
from runs.selectors import visible_runs
from runs.services.identities import Identities

Answers: TypeAlias = Mapping[int, bool | None]
"""For each run, whether an evaluator found it failing. None where it did not decide."""
Answer: TypeAlias = Literal["fail", "pass", "undecided"]

_SPELLED: dict[bool | None, Answer] = {True: "fail", False: "pass", None: "undecided"}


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
    user.require("evaluation.view_label", agent=agent.name)
    versions = EvaluatorVersion.objects.filter(evaluator__agent=agent).select_related("evaluator__active")
    added = [calibration_of(version, user) for version in versions.order_by("evaluator__name", "number")]
    return [*_own_checks(agent, user), *added]


def calibration_of(version: EvaluatorVersion, user: User) -> Calibration:
    evaluator = version.evaluator
    truth, answers = judged_rulings(version)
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


def why_it_does_not_count(judge: EvaluatorVersion) -> str | None:
    return below_the_bar(_figures(*judged_rulings(judge)))


def judged_rulings(version: EvaluatorVersion) -> tuple[dict[int, Ruling], Answers]:
    """A run that was labelled a moment ago is left out until the version has had its turn at it."""
    truth = rulings(version.agent, version.evaluator)
    answers = answers_of(version, truth)
    return {run: ruling for run, ruling in truth.items() if run in answers}, answers


def untried_runs(version: EvaluatorVersion) -> list[int]:
    """The labelled runs that this version could judge and has not."""
    runs = Run.objects.filter(pk__in=rulings(version.agent, version.evaluator)).exclude(results__version=version)
    if version.evaluator.name == RUBRIC:
        return [run.pk for run in runs.select_related("scenario_version") if rubric_of(run)]
    return list(runs.order_by("pk").values_list("pk", flat=True))


def rubric_of(run: Run) -> str | None:
    return run.scenario_version.truth.expect.rubric if run.scenario_version else None


def answers_of(version: EvaluatorVersion, truth: Mapping[int, Ruling]) -> Answers:
    results = version.results.filter(run__in=truth).order_by("pk").values_list("run_id", "status")
    return {run: {"fail": True, "pass": False}.get(status) for run, status in results}


def measured(name: str, version: str, truth: Mapping[int, Ruling], answers: Answers, user: User) -> Calibration:
    """For an evaluator with no versions to compare, over the runs that it answered."""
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


def _own_checks(agent: Agent, user: User) -> Iterator[Calibration]:
    """Today's checks, run afresh: once with each run's contract, and once as if it had none."""
    truth, identities = rulings(agent), Identities()
    full: dict[int, Findings] = {}
    bare: dict[int, Findings] = {}
    for run in Run.objects.filter(pk__in=truth).select_related("payload", "scenario_version").iterator(100):
        if document := run.document:
            criteria = identities.criteria(document, run.scenario_version)
            bare[run.pk] = assess(document, replace(criteria, contract=None))
            full[run.pk] = assess(document, criteria) if criteria.contract else bare[run.pk]
    decided = {
        run: {"fail": True, "pass": False}.get(each.verdict) for run, each in full.items() if each is not bare[run]
    }
    steps = {run: each.first_divergence.step if each.first_divergence else None for run, each in full.items()}
    contract = measured("contract", checks.VERSION, truth, decided, user)
    yield structs.replace(contract, right_step=share_of_right_steps(truth, steps))
    yield measured("built_in", checks.VERSION, truth, {run: each.verdict == "fail" for run, each in bare.items()}, user)
    screened = {
        run: any(c.kind == "screening" for c in each.failed) for run, each in bare.items() if each.verdict == "unknown"
    }
    yield measured("screening", checks.VERSION, truth, screened, user)


def _figures(truth: Mapping[int, Ruling], answers: Answers) -> Agreement:
    return agreement_of((ruling.failed, answers.get(run)) for run, ruling in truth.items())


def _keys(runs: set[int], user: User) -> list[tuple[int, str]]:
    return list(visible_runs(user).filter(pk__in=runs).order_by("pk").values_list("pk", "key"))
