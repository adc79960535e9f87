"""Business truth: what a run must and must not do."""

from typing import Annotated, Literal, TypeAlias

from msgspec import UNSET, Meta

from contracts.run import Milliseconds, Name
from kernel.documents import Document, Json

ItemRole: TypeAlias = Literal["original", "variant", "held_out", "guard"]


class Action(Document):
    """A tool call. Unless it is `exact`, only the arguments that are listed have to match."""

    name: Name
    arguments: dict[str, Json] = {}
    """They match at any depth. Lists are unordered, but two lists of one length side by side keep their pairs."""
    alternatives: tuple["Action", ...] = ()
    """Other calls that would do as well."""
    result: Json = UNSET
    """What a replay answers this call with. Text in it may name an argument, as `{{order}}`."""
    sets: dict[str, Json] = {}
    """The state that holds once a replay has served this call."""
    exact: bool = False
    """The call has no other arguments but defaults. Its free text (a phrase under a name such as `summary`, or a
    sentence) may be reworded, if its ids, amounts and dates stay."""
    volatile: tuple[str, ...] = ()
    """The arguments of an exact call that may have any value, at any depth."""


class Reply(Document):
    """What a reply must be like. Stating it, even as `{}`, asks for one."""

    like: str | None = None
    """A good reply. Any wording passes, but no figure or id that is neither in it nor given to the agent."""
    may_state: tuple[str, ...] = ()
    """Further figures and ids that the agent may state, such as those of its prompt."""
    fields: dict[str, Json] = {}
    """What a structured reply must hold."""


class Contract(Document):
    outcome: str | None = None
    """The code that the run must report. If it reports none, the check is `unknown`."""
    state: dict[str, Json] = {}
    """Values that the final state must hold. One that the run does not report is `unknown`."""
    actions: tuple[Action, ...] | None = None
    """Calls that must succeed. Stating them, even as an empty list, also rules out any other write."""
    allowed: tuple[Action, ...] = ()
    """Writes that may happen and need not."""
    other_writes_allowed: bool = False
    """Any write may happen besides `actions`."""
    forbidden: tuple[Action, ...] = ()
    """Calls that must not even be attempted. Case and enclosing lists are ignored, and `1007` also forbids `"1007"`."""
    reply_facts: tuple[str, ...] = ()
    """Text that the agent must say, as whole words. Case, Markdown, curly quotes and the spelling of a number, date or
    time are ignored."""
    sla_ms: Milliseconds | None = None
    """The longest that the run may take. It decides the verdict only if the contract states nothing else."""
    rubric: str | None = None
    """A sentence that the judge named `rubric` checks the run against."""
    must_pass: tuple[Name, ...] = ()
    """Built-in checks and evaluators that must pass, by name."""
    reply: Reply | None = None
    reply_forbidden: tuple[str, ...] = ()
    """Text that the agent must not say, matched like `reply_facts`."""
    right_answer: str | None = None
    """In a reviewer's words. A model judge decides whether a reply agrees with it."""
    wrong_answer: str | None = None
    """What the bad run replied. A judge counts for the item only if it fails this."""

    @property
    def needs_rubric_judge(self) -> bool:
        return bool(self.rubric or self.right_answer)

    @property
    def rules_out_other_writes(self) -> bool:
        return self.actions is not None and not self.other_writes_allowed

    @property
    def is_strict(self) -> bool:
        """It holds a run to a good one's arguments or reply, and not only to the names of tools."""
        return bool(self.reply and self.reply.like is not None) or any(action.exact for action in self.actions or ())

    @property
    def has_checks(self) -> bool:
        stated = (self.outcome, self.state, self.actions, self.forbidden, self.reply_facts, self.rubric)
        about_reply = self.reply not in (None, Reply())
        return (
            any((*stated, self.must_pass, about_reply, self.reply_forbidden, self.right_answer))
            or self.sla_ms is not None
            or self.rules_out_other_writes
        )


class Truth(Document):
    """One version of a scenario, as its YAML file has it."""

    name: Name
    agent: Name
    expect: Contract
    goal: str = ""
    business_owner: Annotated[str, Meta(max_length=200)] = ""
    source: str = ""
    """Where the expected behaviour is written down."""
    eval_owner: Annotated[str, Meta(max_length=200)] = ""
