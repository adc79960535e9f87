"""What every dialect can say of a request, a message and an answer."""

import json
import re
from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from resolveai_sdk.values import Json

ANY_TOOL = "*"
_MOST_TOKENS = 10**10
"""A larger count is a server's slip, and would have the whole run refused."""


class ToolUse(NamedTuple):
    """A tool call that a model asks for."""

    id: str | None
    name: str
    arguments: dict[str, Json]
    node: Json
    """The object that spells it out in the answer."""


class ToolResult(NamedTuple):
    """What a model is told of a call. It names the call by id or, in a dialect without ids, by tool."""

    id: str | None
    name: str | None
    output: Json
    failed: bool = False


class Tokens(NamedTuple):
    """Cached and reasoning tokens are parts of the two totals."""

    input_tokens: int
    output_tokens: int
    cached_tokens: int = 0
    cache_write_tokens: int = 0
    reasoning_tokens: int = 0


class Dialect(ABC):
    """`body` is a request's. `answer` is a whole response, as it is sent when not streamed."""

    name: str
    path: re.Pattern[str]
    """Matches the end of an endpoint's path. Its group `model` is the model, where the path names it."""
    history_key = "messages"
    stop_key = "stop_reason"
    usage_key = "usage"

    def history(self, body: Json) -> list[Json]:
        return list(body[self.history_key])

    def system(self, body: Json) -> str:
        return instructions(body.get("system"))

    @abstractmethod
    def tools(self, body: Json) -> list[Json]:
        """The definitions of the agent's own tools, each with its `name` and maybe a `description`."""

    def hosted(self, body: Json) -> list[str]:
        """What the provider would do or store by itself, where nothing of ours can see it."""
        return []

    def forced(self, body: Json) -> str | None:
        """The tool that the model must call, or `ANY_TOOL`."""
        return None

    def unforced(self, body: Json) -> Json:
        return omit(body, "tool_choice", "function_call")

    def is_models(self, message: Json) -> bool:
        return bool(message.get("role") == "assistant")

    def text(self, message: Json) -> str:
        return text_of(message.get("content"))

    @abstractmethod
    def uses(self, message: Json) -> list[ToolUse]: ...

    @abstractmethod
    def results(self, message: Json) -> list[ToolResult]: ...

    @abstractmethod
    def with_results(self, results: Sequence[tuple[ToolUse, ToolResult]], following: list[Json]) -> list[Json]:
        """The messages that follow the model's, with these results first among them."""

    @abstractmethod
    def messages(self, answer: Json) -> list[Json]:
        """The answer as it would go into the next request."""

    def stop(self, answer: Json) -> Json:
        """Why the model stopped, if the answer says."""
        return answer.get(self.stop_key)

    def tokens(self, answer: Json) -> Tokens | None:
        return self.counted(usage) if (usage := answer.get(self.usage_key)) else None

    @abstractmethod
    def counted(self, usage: Json) -> Tokens: ...

    @abstractmethod
    def assemble(self, events: Sequence[Json]) -> Json:
        """The answer that a stream adds up to. The stream may have been cut after any event."""

    def events(self, answer: Json) -> Iterable[Json]:
        """A stream that adds up to the answer."""
        return [answer]


def text_of(content: Json) -> str:
    if isinstance(content, list):
        return "".join(text_of(part.get("text")) for part in content if not part.get("thought"))
    return content if isinstance(content, str) else ""


def instructions(*stated: Json, messages: Iterable[Json] = ()) -> str:
    among = [each.get("content") for each in messages if each.get("role") in ("system", "developer")]
    return "\n\n".join(filter(None, map(text_of, (*stated, *among))))


def arguments_of(given: Json) -> dict[str, Json]:
    """A model's arguments are not always an object, or even JSON."""
    value = value_of(given or {})
    return value if isinstance(value, dict) else {"input": value}


def value_of(content: Json) -> Json:
    """The object or list that a text spells out. Anything else is left as it is."""
    try:
        return json.loads(content) if isinstance(content, str) and content.lstrip()[:1] in "{[" else content
    except ValueError:
        return content


def as_text(output: Json) -> str:
    return output if isinstance(output, str) else json.dumps(output, ensure_ascii=False)


def count(usage: Json, *path: str) -> int:
    for key in path:
        usage = usage.get(key) if isinstance(usage, dict) else None
    return usage if type(usage) is int and 0 <= usage < _MOST_TOKENS else 0


def omit(value: dict[str, Json], *keys: str) -> dict[str, Json]:
    return {key: item for key, item in value.items() if key not in keys}


def blocks_first(blocks: list[Json], following: list[Json], key: str = "content") -> list[Json]:
    """For dialects in which all the results of one answer are blocks of the one user message that follows it."""
    if following and following[0].get("role") == "user" and isinstance(following[0].get(key), list):
        return [following[0] | {key: [*blocks, *following[0][key]]}, *following[1:]]
    return [{"role": "user", key: blocks}, *following]
