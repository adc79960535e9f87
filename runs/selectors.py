"""Reading agents, scenarios and runs."""

from typing import cast

from django.db.models import Exists, OuterRef, Q, QuerySet
from django.utils.crypto import salted_hmac

from contracts.findings import Findings, Verdict
from contracts.run import Effect
from kernel.errors import Invalid, NotFound
from kernel.models import User
from runs.models import Agent, Assessment, Case, HiddenRun, Run, ScenarioVersion, Tool
from runs.redaction import redact_id

_MIN_PREFIX = 4
_MAX_NAMED = 5


def agent_named(name: str, user: User) -> Agent:
    agents: QuerySet[Agent] = user.within_reach(Agent.objects.all(), "")
    agent = agents.filter(name=name).first()
    if agent is None:
        known = ", ".join(agents.order_by("name").values_list("name", flat=True)[:20]) or "none yet"
        raise NotFound("unknown_agent", f"There is no agent {name!r}; its first run registers it. Known: {known}.")
    return agent


def visible_runs(user: User) -> QuerySet[Run]:
    """Every run that the user may open. Each page, list and export starts from here."""
    return _not_hidden_from(user, user.within_reach(Run.objects.all()))


def visible_cases(user: User) -> QuerySet[Case]:
    """Those with a run that the user may open. Asked for an agent's runs too, SQLite would walk all of them."""
    runs = _not_hidden_from(user, Run.objects.filter(case=OuterRef("pk")))
    return user.within_reach(Case.objects.filter(Exists(runs)))


def _not_hidden_from(user: User, runs: QuerySet[Run]) -> QuerySet[Run]:
    user.require("runs.view_run")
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


def customer_hash(customer: str) -> str:
    return salted_hmac("customer", customer, algorithm="sha256").hexdigest()


def spellings(name: str | None) -> set[str]:
    """A name as it was sent, and as it is stored if redaction takes it for personal data."""
    return {name, redact_id(name) or name} if name else set()


def of_customer(customer: str | None) -> Q:
    """The condition for a customer's runs. Its second part is that of the partial index."""
    return Q(customer_hash__in=[customer_hash(each) for each in spellings(customer)]) & ~Q(customer_hash="")


def run_keyed(key: str, user: User) -> Run:
    run = current(visible_runs(user)).filter(key=key).select_related("agent", "payload").first()
    if run is None:
        raise NotFound("unknown_run", f"There is no run {key!r}.")
    return run


def run_by_prefix(start: str, user: User) -> Run:
    """For an id that a person types: the run with that id or, as in git, the only one whose id starts so."""
    runs = current(visible_runs(user))
    if len(start) < _MIN_PREFIX or runs.filter(key=start).exists():
        return run_keyed(start, user)
    keys = list(runs.filter(key__startswith=start).order_by("key").values_list("key", flat=True)[: _MAX_NAMED + 1])
    if len(keys) > 1:
        named = ", ".join(keys[:_MAX_NAMED]) + (" and more" if len(keys) > _MAX_NAMED else "")
        raise Invalid("ambiguous_run", f"Several runs start with {start!r}: {named}. Give more of the id.")
    return run_keyed(keys[0] if keys else start, user)


def findings_of(run: Run) -> Findings:
    """What the run was found to be on arrival, with the checks of each later assessment added.

    A review's assessment is left out: it holds only while that review stands, and evaluators are measured against it.
    """
    assessments = sorted(run.assessments.all(), key=lambda a: a.pk)
    found = [each.findings for each in assessments if each.findings and each.occasion != Assessment.Occasion.REVIEW]
    checks = tuple(check for findings in found for check in findings.checks)
    suspects = next((findings.suspects for findings in reversed(found) if findings.suspects), ())
    return Findings(cast(Verdict, run.verdict), checks, suspects)


def current_scenario_version(agent: str, name: str) -> ScenarioVersion | None:
    versions = ScenarioVersion.objects.filter(scenario__agent__name=agent, scenario__name=name)
    return versions.order_by("-number").first()


def guessed_tools(agent: str) -> list[str]:
    return sorted(Tool.objects.filter(agent__name=agent, guessed=True).values_list("name", flat=True))


def tool_effects(agent: str) -> dict[str, Effect]:
    return cast(dict[str, Effect], dict(Tool.objects.filter(agent__name=agent).values_list("name", "effect")))
