"""An item: everything that a replay needs, and the contract that judges it."""

import re
from datetime import datetime
from typing import Annotated, Literal, TypeAlias

from msgspec import Meta
from msgspec.structs import replace

from contracts.activity import text_of
from contracts.contract import Action, Contract
from contracts.run import Effect, Name
from contracts.turns import Earlier
from kernel.documents import Document, Json, printable

_ASKED_LENGTH = 120
_SAID = re.compile(r"(user|customer)?_?(content|input|messages?|msg|prompt|query|question|request|text)", re.IGNORECASE)

ItemKind: TypeAlias = Literal["turn", "conversation"]
ToolError: TypeAlias = str | dict[str, Json]


class Write(Document):
    """A write that took effect. An item's writes form a tree, and each path from the root is one history."""

    tool: str
    arguments: Json = None
    after: int | None = None
    """The index of the write before it. None at the start of the item."""
    group: int | None = None
    """Writes that were made in parallel may come in any order. This is the index of the last of them."""


class Recording(Document):
    """What one call returned, given the writes before it."""

    tool: str
    arguments: Json = None
    output: Json = None
    error: ToolError | None = None
    after: int | None = None
    """The index of the last write before it. None at the start of the item."""
    origin: Literal["run", "pooled", "supplied"] = "run"
    types: Json = None
    """What the SDK needs to turn `output` back into the tool's own classes."""
    during: int | None = None
    """The group of writes that it was made in parallel with. It holds before, among and just after them."""
    sets: dict[str, Json] = {}
    """The state that holds once it has been served."""
    unsettles: tuple[str, ...] = ()
    """The state that it may have changed, to a value that nobody recorded."""


class Fault(Document):
    """Makes a tool misbehave."""

    tool: Name
    kind: Literal["timeout", "error", "empty"]
    times: Annotated[int, Meta(ge=1)] | None = None
    """How many of its first calls. None is all of them."""


class CustomerFact(Document):
    says: str
    when: tuple[str, ...] = ()
    """Words of the agent's that call for it, where no model plays the customer."""


class FactSheet(Document):
    """All that a simulated customer knows."""

    opening: str
    goal: str = ""
    facts: tuple[CustomerFact, ...] = ()
    max_turns: Annotated[int, Meta(ge=1, le=200)] = 20


class Script(Document):
    """What a runner may see of an item: enough to start the agent and answer its calls, and nothing to judge by."""

    input: Json = None
    history: tuple[dict[str, Json], ...] = ()
    """The chat messages before a turn that was cut from a conversation."""
    clock: datetime | None = None
    snapshot: Json = None
    starting_state: dict[str, Json] = {}
    inferred_state: dict[str, Json] = {}
    """What the run and the contract imply of the starting state, where it is not stated."""
    recordings: tuple[Recording, ...] = ()
    writes: tuple[Write, ...] = ()
    stated: tuple[Action, ...] = ()
    """The calls that the contract expects or allows, each with its result and its effect on state."""
    static: dict[str, Json] = {}
    """Tools that give one result, whatever they are asked."""
    effects: dict[str, Effect] = {}
    volatile: dict[str, tuple[str, ...]] = {}
    """For each tool, the arguments that matching ignores."""
    faults: tuple[Fault, ...] = ()
    customer: FactSheet | None = None

    @property
    def state_at_start(self) -> dict[str, Json]:
        return self.inferred_state | self.starting_state


class ItemSpec(Script):
    """An item's content: its script, and what never leaves the server."""

    kind: ItemKind = "turn"
    turn: int | None = None
    """Which turn of its run it is, if it was cut from one."""
    earlier: Earlier | None = None
    """The turns before it, which rules look into."""
    final_state: dict[str, Json] = {}
    """Where the recorded run ended."""
    contract: Contract | None = None
    origins: tuple[str, ...] = ()
    """The ids of the runs whose content this holds, its own run first."""
    salt: str = ""
    """Keeps content that is secret, and easy to guess, from being found by its digest. It seeds other identifiers."""


def asked_in(spec: ItemSpec | None) -> str:
    """The customer's first words and, in a later turn, their latest, on one line. Nothing, once the item is erased."""
    if spec is None:
        return ""
    earlier = [message.get("content") for message in spec.history if message.get("role") == "user"]
    turns: list[Json] = [spec.customer.opening] if spec.customer else [*earlier[:1], spec.input]
    texts = dict.fromkeys(" ".join(printable(text_of(_words_in(each))[:1000]).split()) for each in turns)
    length = _ASKED_LENGTH // len(texts)
    return " / ".join(text if len(text) <= length else f"{text[:length]}…" for text in texts)


def _words_in(value: Json) -> Json:
    """What the customer said, without the ids and settings beside it. An input with no words is given whole."""
    if isinstance(value, list):
        said = (each.get("content") for each in value if isinstance(each, dict) and each.get("role") == "user")
        parts = (each.get("text") for each in value if isinstance(each, dict))
        return _words_in(words) if (words := next(filter(None, (*said, *parts)), None)) else value
    if not isinstance(value, dict):
        return value
    named = (each for name, each in value.items() if len(value) == 1 or _SAID.fullmatch(name))
    chats = (each for each in value.values() if isinstance(each, list) and any(map(_is_the_users, each)))
    return _words_in(words) if (words := next(filter(None, (*named, *chats)), None)) else value


def _is_the_users(message: Json) -> bool:
    return isinstance(message, dict) and message.get("role") == "user"


def script_of(spec: ItemSpec) -> Script:
    contract = spec.contract or Contract()
    # Only the contract's own results count. Items of release 0.1.0 also hold copies of other calls' results.
    own = zip(spec.stated, (*(contract.actions or ()), *contract.allowed), strict=False)
    script = Script(*(getattr(spec, name) for name in Script.__struct_fields__))
    return replace(script, stated=tuple(replace(each, result=action.result) for each, action in own))
