"""Runs and scenarios, as the API and the commands show them."""

from collections.abc import Iterator
from datetime import datetime

from django.db.models import F, QuerySet

from contracts.contract import Truth
from contracts.prices import spend_of
from contracts.run import RunDocument, replay_obstacles, spelled_out
from kernel.documents import Json, View, plain
from kernel.models import User
from kernel.rows import view_of, where
from runs.models import Run, ScenarioVersion
from runs.selectors import findings_of


class RunSummary(View):
    id: str
    agent: str
    revision: str | None
    case: str | None
    scenario: str | None
    verdict: str
    kept_rules: bool
    origin: str
    partial: bool
    replayable: bool
    step_count: int
    tokens: int
    started_at: datetime
    source: dict[str, Json]


class ScenarioView(View):
    name: str
    agent: str
    version: int
    digest: str
    truth: Truth


class AppliedScenario(View):
    name: str
    agent: str
    version: int
    digest: str
    changed: bool


def with_names(runs: QuerySet[Run]) -> QuerySet[Run]:
    """The runs, with the related rows that a summary names."""
    return runs.prefetch_related("agent", "revision", "case", "scenario_version")


def summarize_run(run: Run) -> RunSummary:
    revision = run.revision.name if run.revision else None
    scenario = run.scenario_version.truth.name if run.scenario_version else None
    return view_of(run, RunSummary, id=run.key, revision=revision, scenario=scenario)


def exported(run: Run) -> dict[str, Json]:
    """`run-v1` with what we found. An erased run keeps its identity and verdict."""
    findings, obstacles = findings_of(run), replay_obstacles(run.document)
    suspect = findings.first_divergence
    scenario = run.scenario_version.scenario.current if run.scenario_version else None
    return {
        **spelled_out(run.document or RunDocument(run.key, run.agent.name, None)),
        **({"task": run.task} if run.task else {}),
        "source": run.source,
        "verdict": run.verdict,
        "checks": plain(findings.checks),
        "cost": cost_of(run),
        "replayable": not obstacles,
        "not_replayable_because": obstacles,
        "first_divergence": suspect and {name: getattr(suspect, name) for name in ("step", "layer", "message_index")},
        "truth": scenario and plain(scenario.truth),
    }


def cost_of(run: Run) -> float | None:
    """A run's cost at the published prices of its day. None if it called no model, or one that has no price."""
    spend = spend_of(run.document.steps if run.document else (), at=run.started_at)
    return spend.cost if spend.calls else None


def export(runs: QuerySet[Run]) -> Iterator[dict[str, Json]]:
    """The runs that are not erased, as they are exported: oldest first, and a few in memory at a time."""
    kept = runs.filter(payload__salt__isnull=False).select_related("payload")
    kept = kept.prefetch_related("assessments", "scenario_version__scenario__current")
    return map(exported, kept.order_by("pk").iterator(chunk_size=50))


def visible_scenarios(user: User, agent: str | None = None) -> QuerySet[ScenarioVersion]:
    """The current version of each scenario that the user may see."""
    user.require("runs.view_scenario")
    versions = user.within_reach(ScenarioVersion.objects.filter(scenario__current=F("pk")), "scenario__agent")
    return where(versions, scenario__agent__name=agent)


def show_scenario(version: ScenarioVersion) -> ScenarioView:
    return ScenarioView(version.truth.name, version.truth.agent, version.number, version.digest, version.truth)


def show_applied(version: ScenarioVersion, changed: bool) -> AppliedScenario:
    return AppliedScenario(version.truth.name, version.truth.agent, version.number, version.digest, changed)
