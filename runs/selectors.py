"""Reading agents, scenarios and runs."""

from typing import cast

from django.db.models import Exists, OuterRef, QuerySet

from resolveai.kernel.errors import NotFound
from resolveai.kernel.models import User
from runs.evaluation.findings import Findings, Verdict
from runs.format import Effect
from runs.models import Agent, HiddenRun, Run, ScenarioVersion, Tool


def agent_named(name: str, user: User) -> Agent:
    agents: QuerySet[Agent] = user.within_reach(Agent.objects.all(), "")
    agent = agents.filter(name=name).first()
    if agent is None:
        known = ", ".join(agents.order_by("name").values_list("name", flat=True)[:20]) or "none yet"
        raise NotFound("unknown_agent", f"There is no agent {name!r}; its first run registers it. Known: {known}.")
    return agent


def visible_runs(user: User) -> QuerySet[Run]:
    """Every run that the user may open. Each page, list and export starts from here."""
    user.require("runs.view_run")
    runs = user.within_reach(Run.objects.all())
    if user.has_perm("runs.see_held_out"):
        return runs
    # Here and in `current`, a join would keep SQLite from stopping at the end of a page.
    return runs.filter(~Exists(HiddenRun.objects.filter(run=OuterRef("pk"))))


def current(runs: QuerySet[Run]) -> QuerySet[Run]:
    """Leave out runs that a later one superseded."""
    return runs.filter(~Exists(Run.objects.filter(supersedes=OuterRef("pk"))))


def production(runs: QuerySet[Run]) -> QuerySet[Run]:
    """Current runs of real traffic: no replays and no injected faults."""
    return current(runs).filter(origin=Run.Origin.RECORDED, fault_injected=False)


def run_keyed(key: str, user: User) -> Run:
    run = current(visible_runs(user)).filter(key=key).select_related("agent", "payload").first()
    if run is None:
        raise NotFound("unknown_run", f"There is no run {key!r}.")
    return run


def findings_of(run: Run) -> Findings:
    """What the run was found to be on arrival, with the checks of each later assessment added."""
    found = [each.findings for each in sorted(run.assessments.all(), key=lambda a: a.pk) if each.findings]
    checks = tuple(check for findings in found for check in findings.checks)
    suspects = next((findings.suspects for findings in reversed(found) if findings.suspects), ())
    return Findings(cast(Verdict, run.verdict), checks, suspects)


def current_scenario_version(agent: str, name: str) -> ScenarioVersion | None:
    versions = ScenarioVersion.objects.filter(scenario__agent__name=agent, scenario__name=name)
    return versions.order_by("-number").first()


def tool_effects(agent: str) -> dict[str, Effect]:
    return cast(dict[str, Effect], dict(Tool.objects.filter(agent__name=agent).values_list("name", "effect")))
