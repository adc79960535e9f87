"""From the names in a run to rows, looked up once for a whole batch."""

from functools import cache, partial

from runs.evaluation.assessing import Criteria
from runs.evaluation.habits import Habits
from runs.evaluation.models import AgentHabits
from runs.evaluation.rules import AgentRules
from runs.format import RunDocument
from runs.models import Agent, Revision, Run, ScenarioVersion
from runs.selectors import current_scenario_version, production, tool_effects

_PASSING_RUNS = 3


class Identities:
    """`agent` and `revision` register a name on first sight. The others only read."""

    def __init__(self) -> None:
        self.agent = cache(register_agent)
        self._revision = cache(Revision.objects.get_or_create)
        self._scenario_version = cache(current_scenario_version)
        self._effects = cache(tool_effects)
        self._rules = cache(_rules)
        self._habits = cache(_habits)
        self._passing = cache(_passing)

    def revision(self, run: RunDocument) -> Revision | None:
        if not (name := run.revision or run.fingerprint):
            return None
        return self._revision(agent=self.agent(run.agent), name=name, fingerprint=run.fingerprint or "")[0]

    def scenario_version(self, run: RunDocument) -> ScenarioVersion | None:
        name = self._rules(run.agent).scenario_of(run)
        return self._scenario_version(run.agent, name) if name else None

    def criteria(self, run: RunDocument, version: ScenarioVersion | None) -> Criteria:
        return Criteria(
            version.truth.expect if version else None,
            self._effects(run.agent),
            self._rules(run.agent),
            passing=partial(self._passing, version.pk) if version else tuple,
            habits=partial(self._habits, run.agent),
        )


def register_agent(name: str) -> Agent:
    return Agent.objects.get_or_create(name=name, defaults={"rules": AgentRules()})[0]


def _rules(agent: str) -> AgentRules:
    return Agent.objects.filter(name=agent).values_list("rules", flat=True).first() or AgentRules()


def _habits(agent: str) -> Habits:
    return AgentHabits.objects.filter(agent__name=agent).values_list("habits", flat=True).first() or {}


def _passing(scenario_version: int) -> list[RunDocument]:
    runs = production(Run.objects.filter(scenario_version=scenario_version, verdict="pass")).order_by("-pk")
    return [document for document in runs.values_list("payload__document", flat=True)[:_PASSING_RUNS] if document]
