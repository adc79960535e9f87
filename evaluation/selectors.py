"""Reading evaluators and agents' settings, and what their results add up to."""

from datetime import datetime

from django.db.models import Count, Q, QuerySet

from contracts import checks
from contracts.rules import AgentRules
from contracts.run import Effect
from contracts.statistics import Reliability, ScenarioPasses, reliability
from evaluation.agreement import below_the_bar, has_enough_labels
from evaluation.calibration import agreement_with_people
from evaluation.models import Definition, Evaluator, EvaluatorVersion
from kernel.documents import View
from kernel.errors import NotFound
from kernel.hashes import digest
from kernel.ledger import timeline
from kernel.models import User
from kernel.rows import view_of, where
from runs.models import Agent
from runs.selectors import guessed_tools, production, tool_effects, visible_runs


def visible_agents(user: User) -> QuerySet[Agent]:
    user.require("runs.view_agent")
    return user.within_reach(Agent.objects.all(), "")


def visible_evaluators(user: User) -> QuerySet[Evaluator]:
    user.require("evaluation.view_evaluator")
    return user.within_reach(Evaluator.objects.select_related("agent", "active"))


def evaluator_named(agent: Agent, name: str, user: User) -> Evaluator:
    evaluator = visible_evaluators(user).filter(agent=agent, name=name).first()
    if evaluator is None:
        raise NotFound("unknown_evaluator", f"The agent {agent.name!r} has no evaluator {name!r}.")
    return evaluator


def version_numbered(evaluator: Evaluator, number: int | None) -> EvaluatorVersion:
    """An evaluator's version or, with None, its newest."""
    versions = evaluator.versions.order_by("number")
    version = versions.last() if number is None else versions.filter(number=number).first()
    if version is None:
        raise NotFound("unknown_version", f"The evaluator {evaluator.name!r} has no version {number}.")
    return version


def was_retired(evaluator: Evaluator) -> bool:
    return any(entry.event == "evaluator.retired" for entry in timeline([evaluator]))


def active_versions(agent: str) -> list[EvaluatorVersion]:
    """The versions that judge an agent's runs: functions first, then judges."""
    active = Evaluator.objects.filter(agent__name=agent).values("active")
    versions = EvaluatorVersion.objects.filter(pk__in=active).select_related("evaluator__agent")
    return list(versions.order_by("evaluator__kind", "evaluator__name"))


def evaluator_versions(agent: Agent) -> dict[str, str]:
    """Everything but the contract that decides this agent's verdicts. Evidence is bound to it."""
    rules = Agent.objects.values_list("rules", flat=True).get(pk=agent.pk)
    added = {each.evaluator.name: _identity(each) for each in active_versions(agent.name)}
    return {"built_in": checks.VERSION, "rules": digest([rules, tool_effects(agent.name)])[:16], **added}


def reliability_of(user: User, *, agent: Agent | None = None, revision: str | None = None) -> Reliability:
    """pass^k over the recorded runs that have a scenario."""
    runs = production(visible_runs(user)).filter(scenario_version__isnull=False)
    runs = where(runs, agent=agent, revision__name=revision)
    scenario = ("agent__name", "scenario_version__scenario__name")
    counts = runs.values_list(*scenario).annotate(
        total=Count("pk"),
        passed=Count("pk", filter=Q(verdict="pass")),
        unknown=Count("pk", filter=Q(verdict="unknown")),
    )
    return reliability([ScenarioPasses(*row) for row in counts.order_by(*scenario)])


def _identity(version: EvaluatorVersion) -> str:
    """With what a judge's verdicts rest on. When that changes, it decides otherwise than before."""
    identity = f"{version.number}-{digest(version.definition)[:12]}"
    if version.evaluator.kind != Evaluator.Kind.JUDGE:
        return identity
    if below_the_bar(found := agreement_with_people(version)) is None:
        return f"{identity} (counts by its calibration on labels)"
    return f"{identity} ({'does not count' if has_enough_labels(found) else 'counts only by its test on each item'})"


class AgentSummary(View):
    name: str
    rules: AgentRules
    effects: dict[str, Effect]
    guessed: list[str]
    """The tools whose effect was guessed from their name."""


class EvaluatorVersionSummary(View):
    number: int
    definition: Definition
    created_by: str
    created_at: datetime


class EvaluatorSummary(View):
    id: int
    agent: str
    name: str
    kind: str
    active_version: int | None
    sample: float
    daily_budget: int
    versions: list[EvaluatorVersionSummary]


class RunToLabel(View):
    run: str
    verdict: str


def agent_summary(agent: Agent) -> AgentSummary:
    return AgentSummary(agent.name, agent.rules, tool_effects(agent.name), guessed_tools(agent.name))


def evaluator_summary(evaluator: Evaluator) -> EvaluatorSummary:
    versions = evaluator.versions.select_related("created_by").order_by("number")
    shown = [view_of(each, EvaluatorVersionSummary) for each in versions]
    active = evaluator.active.number if evaluator.active else None
    return view_of(evaluator, EvaluatorSummary, active_version=active, versions=shown)
