"""What holds for every run of an agent, whatever its scenario."""

from typing import Annotated, Literal, TypeAlias

from msgspec import Meta

from resolveai.kernel.documents import Document, Json
from runs.contract import Action
from runs.evaluation.matching import holds
from runs.format import Count, Milliseconds, Name, RunDocument

Switchable: TypeAlias = Literal["tool_error", "loop", "empty_reply", "screening"]


class Order(Document):
    """Never call one tool before another has succeeded."""

    never: Name
    before: Name


class Attachment(Document):
    """A run that names no scenario gets this one if it has all these attributes."""

    scenario: Name
    when: Annotated[dict[str, Json], Meta(min_length=1)]


class AgentRules(Document):
    sla_ms: Milliseconds | None = None
    token_budget: Count | None = None
    forbidden: tuple[Action, ...] = ()
    order: tuple[Order, ...] = ()
    attach: tuple[Attachment, ...] = ()
    switched_off: tuple[Switchable, ...] = ()

    def scenario_of(self, run: RunDocument) -> str | None:
        """The run's own scenario, or that of the first rule that fits."""
        return run.scenario or next((rule.scenario for rule in self.attach if holds(rule.when, run.attributes)), None)
