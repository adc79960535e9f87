"""Business truth: what a run must and must not do."""

from typing import Annotated

from msgspec import UNSET, Meta

from resolveai.kernel.documents import Document, Json
from runs.format import Milliseconds, Name


class Action(Document):
    """A tool call. Only the arguments that are listed have to match."""

    name: Name
    arguments: dict[str, Json] = {}
    alternatives: tuple["Action", ...] = ()
    """Other calls that would do as well."""
    result: Json = UNSET
    """What a replay answers this call with. Text in it may name an argument, as `{{order}}`."""
    sets: dict[str, Json] = {}
    """The state that holds once a replay has served this call."""


class Contract(Document):
    outcome: str | None = None
    state: dict[str, Json] = {}
    actions: tuple[Action, ...] | None = None
    """Required calls. Stating them, even as an empty list, also rules out any other write."""
    allowed: tuple[Action, ...] = ()
    """Writes that may happen and need not."""
    other_writes_allowed: bool = False
    forbidden: tuple[Action, ...] = ()
    reply_facts: tuple[str, ...] = ()
    sla_ms: Milliseconds | None = None
    rubric: str | None = None
    """A sentence for a model judge."""
    must_pass: tuple[Name, ...] = ()
    """Built-in checks and evaluators, by name."""

    @property
    def rules_out_other_writes(self) -> bool:
        return self.actions is not None and not self.other_writes_allowed

    @property
    def has_checks(self) -> bool:
        stated = (self.outcome, self.state, self.actions, self.forbidden, self.reply_facts, self.rubric)
        return any(stated) or bool(self.must_pass) or self.sla_ms is not None or self.rules_out_other_writes


class Truth(Document):
    """One version of a scenario, as its YAML file has it."""

    name: Name
    agent: Name
    expect: Contract
    goal: str = ""
    business_owner: Annotated[str, Meta(max_length=200)] = ""
    source: str = ""
    eval_owner: Annotated[str, Meta(max_length=200)] = ""
