"""From the names in a run to rows, looked up once for a whole batch."""

from collections.abc import Iterable, Sequence
from functools import cache, partial

from contracts.assessment import Criteria
from contracts.rules import AgentRules
from contracts.run import RunDocument
from runs.models import Agent, Revision, Run, ScenarioVersion
from runs.selectors import current_scenario_version, production, tool_effects
from runs.turns import stored_turns

_PASSING_RUNS = 3


class Identities:
    """`agent` and `revision` register a name on first sight. The others only read."""

    def __init__(self) -> None:
        self._known_agent = cache(_known_agent)
        self._known_revision = cache(_known_revision)
        self._new_agent = cache(register_agent)
        self._new_revision = cache(Revision.objects.get_or_create)
        self._scenario_version = cache(current_scenario_version)
        self._effects = cache(tool_effects)
        self._passing = cache(_passing)

    def are_known(self, runs: Iterable[RunDocument]) -> bool:
        """Whether storing these runs would register no agent and no revision."""
        for run in runs:
            agent, name = self._known_agent(run.agent), run.revision or run.fingerprint
            if not agent or (name and not self._known_revision(agent, name, run.fingerprint or "")):
                return False
        return True

    def agent(self, name: str) -> Agent:
        return self._known_agent(name) or self._new_agent(name)

    def revision(self, run: RunDocument) -> Revision | None:
        if not (name := run.revision or run.fingerprint):
            return None
        agent, fingerprint = self.agent(run.agent), run.fingerprint or ""
        known = self._known_revision(agent, name, fingerprint)
        return known or self._new_revision(agent=agent, name=name, fingerprint=fingerprint)[0]

    def scenario_version(self, run: RunDocument) -> ScenarioVersion | None:
        name = self._rules(run.agent).scenario_of(run)
        return self._scenario_version(run.agent, name) if name else None

    def criteria(
        self, run: RunDocument, version: ScenarioVersion | None, arriving: Sequence[RunDocument] = ()
    ) -> Criteria:
        return Criteria(
            version.truth.expect if version else None,
            self._effects(run.agent),
            self._rules(run.agent),
            passing=partial(self._passing, version.pk) if version else tuple,
            earlier=partial(stored_turns, arriving=arriving),
            trusted_signs=agent.trusted_signs if (agent := self._known_agent(run.agent)) else (),
        )

    def _rules(self, name: str) -> AgentRules:
        agent = self._known_agent(name)
        return agent.rules if agent else AgentRules()


def register_agent(name: str) -> Agent:
    return Agent.objects.get_or_create(name=name, defaults={"rules": AgentRules()})[0]


def _known_agent(name: str) -> Agent | None:
    return next(iter(Agent.objects.filter(name=name)), None)


def _known_revision(agent: Agent, name: str, fingerprint: str) -> Revision | None:
    return next(iter(Revision.objects.filter(agent=agent, name=name, fingerprint=fingerprint)), None)


def _passing(scenario_version: int) -> list[RunDocument]:
    runs = production(Run.objects.filter(scenario_version=scenario_version, verdict="pass")).order_by("-pk")
    return [document for document in runs.values_list("payload__document", flat=True)[:_PASSING_RUNS] if document]
