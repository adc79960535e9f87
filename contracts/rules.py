"""What holds for every run of an agent, whatever its scenario."""

from collections.abc import Sequence
from typing import Annotated, Literal, TypeAlias

from msgspec import Meta

from contracts.contract import Action
from contracts.matchers import holds
from contracts.run import Count, Milliseconds, Name, RunDocument
from kernel.documents import Document, Json, parse, plain

Switchable: TypeAlias = Literal["tool_error", "loop", "empty_reply", "screening"]


class Order(Document):
    """Never call one tool before another has succeeded."""

    never: Name
    before: Name


class Attachment(Document):
    """A run that names no scenario gets this one if it has all these attributes."""

    scenario: Name
    when: Annotated[dict[str, Json], Meta(min_length=1)]


Expression: TypeAlias = Annotated[str, Meta(min_length=1, max_length=2000)]
Variable: TypeAlias = Annotated[str, Meta(pattern=r"^[A-Za-z_][A-Za-z0-9_]{0,59}$")]


class Rule(Document, kw_only=True):
    """One sentence of business policy, with the CEL expression that is true where a run keeps to it."""

    name: Annotated[str, Meta(pattern=r"^\w[\w-]{0,79}$")]
    says: Annotated[str, Meta(min_length=1, max_length=1000)]
    """The policy in words. A failed check quotes it."""
    source: Annotated[str, Meta(max_length=300)] = ""
    tools: tuple[Name, ...] = ()
    """It judges each call of these. Without any, it judges the run once, at its end."""
    let: Annotated[dict[Variable, Expression], Meta(max_length=20)] = {}
    """Named values for `when` and `require`."""
    when: Expression | None = None
    """Limits the calls that the rule applies to."""
    require: Expression


class AgentRules(Document):
    sla_ms: Milliseconds | None = None
    """A slower run opens an investigation."""
    token_budget: Count | None = None
    """The most tokens that one run may use."""
    forbidden: tuple[Action, ...] = ()
    """Calls that no run may attempt."""
    order: tuple[Order, ...] = ()
    attach: tuple[Attachment, ...] = ()
    """The first that fits chooses the scenario."""
    switched_off: tuple[Switchable, ...] = ()
    """Built-in checks that this agent does not get."""
    policy: Annotated[tuple[Rule, ...], Meta(max_length=200)] = ()

    @property
    def judges_calls(self) -> bool:
        return bool(self.policy or self.forbidden or self.order)

    def with_policy(self, policy: Sequence[Rule]) -> "AgentRules":
        return parse(plain(self) | {"policy": plain(policy)}, AgentRules)

    def scenario_of(self, run: RunDocument) -> str | None:
        """The run's own scenario, or that of the first rule that fits."""
        return run.scenario or next((rule.scenario for rule in self.attach if holds(rule.when, run.attributes)), None)
