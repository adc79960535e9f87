"""From the names in a run to rows, looked up once for a whole batch."""

from functools import cache

from runs.evaluation.assessing import Criteria
from runs.evaluation.rules import AgentRules
from runs.format import RunDocument
from runs.models import Agent, Case, Revision, ScenarioVersion
from runs.selectors import current_scenario_version, tool_effects


class Identities:
    """`agent`, `revision` and `case` register a name on first sight. The others only read."""

    def __init__(self) -> None:
        self.agent = cache(register_agent)
        self._revision = cache(Revision.objects.get_or_create)
        self._case = cache(Case.objects.get_or_create)
        self._scenario_version = cache(current_scenario_version)
        self._effects = cache(tool_effects)
        self._rules = cache(_rules)

    def revision(self, run: RunDocument) -> Revision | None:
        if not (name := run.revision or run.fingerprint):
            return None
        return self._revision(agent=self.agent(run.agent), name=name, fingerprint=run.fingerprint or "")[0]

    def case(self, run: RunDocument) -> Case | None:
        return self._case(agent=self.agent(run.agent), key=run.case)[0] if run.case else None

    def scenario_version(self, run: RunDocument) -> ScenarioVersion | None:
        name = self._rules(run.agent).scenario_of(run)
        return self._scenario_version(run.agent, name) if name else None

    def criteria(self, run: RunDocument, version: ScenarioVersion | None) -> Criteria:
        contract = version.truth.expect if version else None
        return Criteria(contract, self._effects(run.agent), self._rules(run.agent))


def register_agent(name: str) -> Agent:
    return Agent.objects.get_or_create(name=name, defaults={"rules": AgentRules()})[0]


def _rules(agent: str) -> AgentRules:
    return Agent.objects.filter(name=agent).values_list("rules", flat=True).first() or AgentRules()
