"""A run, sorted once into what the checks ask about."""

import json
import re
from collections.abc import Callable, Iterator, Mapping
from functools import cached_property, lru_cache
from typing import NamedTuple, TypeAlias

from contracts.run import ASSISTANT_MESSAGE, USER_MESSAGE, Effect, RunDocument, Step, coverage
from contracts.turns import Earlier, earlier_turns
from kernel.documents import Json

Leaf: TypeAlias = str | int | float

NAME_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])")
_as_json = json.JSONEncoder(ensure_ascii=False).encode
_NO_ANSWER = re.compile(r"timeout|timed? out|deadline|connection ?(reset|abort|error|lost)|disconnect", re.IGNORECASE)


class Call(NamedTuple):
    position: int
    step: Step
    writes: bool

    @property
    def name(self) -> str:
        return self.step.name

    @property
    def failed(self) -> bool:
        return self.step.error is not None and not is_pause(self.step)

    @property
    def succeeded(self) -> bool:
        return self.step.error is None and not self.step.unanswered


class Message(NamedTuple):
    position: int
    text: str


class Activity:
    def __init__(
        self, run: RunDocument, effects: Mapping[str, Effect], earlier: Callable[[RunDocument], Earlier] = earlier_turns
    ) -> None:
        self.run = run
        self._earlier = earlier
        self.steps = run.steps
        self._effects = effects
        self.calls = [
            Call(position, step, self.effect(step) == "write")
            for position, step in enumerate(run.steps)
            if step.layer == "tool"
        ]
        self.writes = [call for call in self.calls if call.writes]

    def effect(self, step: Step) -> Effect:
        """A tool whose effect nobody declared is a write."""
        return step.effect or self._effects.get(step.name, "write")

    def is_declared(self, step: Step) -> bool:
        return step.effect is not None or step.name in self._effects

    @cached_property
    def earlier(self) -> Earlier:
        return self._earlier(self.run)

    @cached_property
    def tools(self) -> dict[str, Effect]:
        """Those in the agent's tool table, and those that this run called."""
        return {**self._effects, **{call.name: self.effect(call.step) for call in self.calls}}

    @cached_property
    def said(self) -> list[Message]:
        """The agent's messages."""
        return self._messages(ASSISTANT_MESSAGE)

    @cached_property
    def heard(self) -> list[Message]:
        """The customer's messages."""
        return self._messages(USER_MESSAGE)

    @property
    def reply(self) -> Json:
        return self.run.outcome.reply if self.run.outcome else None

    @cached_property
    def may_lack_calls(self) -> bool:
        """Whether a call could have been made without showing here, so that its absence proves nothing."""
        return self.run.partial or coverage(self.run)["tool"] == "missing"

    def _messages(self, name: str) -> list[Message]:
        return [
            Message(position, text_of(step.output))
            for position, step in enumerate(self.steps)
            if step.name == name and step.layer != "tool"
        ]


def is_call(step: Step) -> bool:
    """A retrieval or a prompt fetch is played back like a read tool."""
    return step.layer == "tool" or (step.layer == "context" and step.effect == "read")


def may_have_acted(error: Json) -> bool:
    """A write that was turned down changed nothing. One that got no answer may have."""
    return error is None or _NO_ANSWER.search(str(error)) is not None


def is_pause(step: Step) -> bool:
    """A framework raised to hand control back, for an approval say. The step neither failed nor acted."""
    return isinstance(step.error, dict) and step.error.get("control_flow") is True


def text_of(value: Json) -> str:
    if isinstance(value, str):
        return value
    return "" if value is None else _as_json(value)


def brief(value: Json, limit: int = 80) -> str:
    """A value, short enough for a sentence."""
    text = _as_json(value)
    return text if len(text) <= limit else f"{text[: limit - 1]}…"


def leaves(value: Json) -> Iterator[Leaf]:
    """The texts and numbers in a value."""
    return (leaf for _, leaf in fields(value))


def fields(value: Json, path: tuple[str, ...] = ()) -> Iterator[tuple[tuple[str, ...], Leaf]]:
    """Each text and number, with the keys that lead to it."""
    if isinstance(value, dict):
        for key, child in value.items():
            yield from fields(child, (*path, key))
    elif isinstance(value, list):
        for child in value:
            yield from fields(child, path)
    elif value is not None and not isinstance(value, bool):
        yield path, value


@lru_cache(1024)
def name_words(name: str) -> tuple[str, ...]:
    """The words of `itemIds` or `list_orders`, in lower case and without a plural s."""
    return tuple(word.lower().removesuffix("s") for word in NAME_WORD.findall(name))
