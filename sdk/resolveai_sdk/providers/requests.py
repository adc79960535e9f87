"""A request to a model, in any dialect: what it holds, and what of that is recorded."""

import hashlib
import json
import re
from collections.abc import Sequence
from itertools import takewhile
from typing import NamedTuple
from urllib.parse import unquote

from resolveai_sdk.providers.dialects import dialect_of
from resolveai_sdk.providers.dialects.base import Dialect, ToolUse
from resolveai_sdk.values import Json, map_texts, plain

SAMPLING = ("temperature", "top_p", "top_k", "seed", "reasoning_effort", "reasoning", "thinking")
_SAMPLING_GROUPS = ("generationConfig", "inferenceConfig", "options")

MALFORMED = (ValueError, TypeError, LookupError, AttributeError, RecursionError)
"""What a dialect raises for JSON of another shape."""

_CONTROL_TOOLS = re.compile(
    r"transfer_to_agent|exit_loop|set_model_response"  # ADK
    r"|handoff|handoff_to_agent"  # LlamaIndex, Strands
    r"|delegate_work_to_coworker|ask_question_to_coworker"  # CrewAI
    r"|final_answer|final_result(_\w+)?|json|json_tool_call"  # smolagents, pydantic-ai, the AI SDK, LiteLLM
)
_DESCRIBED = ("Handoff to the ", "IMPORTANT: This StructuredOutputTool")
"""How openai-agents and Strands begin to describe theirs."""
_HAND_OFF = re.compile(r"(transfer|transfer_back|hand_?off)_to_(?!.*human)\w+")

_latest: tuple[list[Json], str] = [], ""

LONGEST_TEXT = 20_000
"""A longer text is mostly an image or a file. It is left out whole, since half a secret would not be redacted."""


class Request(NamedTuple):
    dialect: Dialect
    model: str
    body: Json
    history: list[Json]
    system: str
    tools: dict[str, Json]
    """The definitions of the tools that the model is offered, by name."""
    forced: str | None
    hosted: list[str]

    def step(self) -> dict[str, Json]:
        """The `provider` step of one attempt, before its answer."""
        body = self.body
        sampling = {name: plain(body[name]) for name in (*SAMPLING, *_SAMPLING_GROUPS) if body.get(name) is not None}
        # The same for every call with the same instructions and tools, whatever the conversation.
        prompt = [self.system, body.get("tools") or body.get("toolConfig"), body.get("prompt")]
        return {
            "layer": "provider",
            "name": self.dialect.name,
            "model": self.model,
            "prompt": _digest(prompt),
            "attributes": {"sampling": sampling} if sampling else {},
        }

    def steers(self, use: ToolUse) -> bool:
        """Whether the call only steers the agent, by handing over or by giving its answer. No stand-in could do that.

        A call such as `transfer_to_savings` has arguments, and a hand-off between agents has none.
        """
        named = _CONTROL_TOOLS.fullmatch(use.name) or (_HAND_OFF.fullmatch(use.name) and not use.arguments)
        return bool(named) or str(self.tools.get(use.name, {}).get("description")).startswith(_DESCRIBED)

    def demands(self, use: ToolUse) -> bool:
        """Whether the model had to call this very tool, which is how clients get a structured answer."""
        return self.forced == use.name or (self.forced is not None and self.tools.keys() == {use.name})


def read_request(method: str, path: str, content: bytes | str) -> Request | None:
    """The model call, or None if it is none. Another service may have such a path, but its body names no model."""
    if not (dialect := dialect_of(method, path := unquote(path))):
        return None
    try:
        body = json.loads(content)
        in_path = found.groupdict().get("model") if (found := dialect.path.search(path)) else None
        model, tools = body.get("model") or in_path, {tool["name"]: tool for tool in dialect.tools(body)}
        if not (model or tools):
            return None
        asked = dialect.history(body), dialect.system(body), tools, dialect.forced(body), dialect.hosted(body)
    except MALFORMED:
        return None
    return Request(dialect, str(model or "unnamed"), body, *asked)


def _digest(prompt: list[Json]) -> str:
    """An agent sends the same one again and again, and comparing it costs far less than encoding it."""
    global _latest
    if (known := _latest)[0] != prompt:
        encoded = json.dumps(prompt, sort_keys=True).encode()
        known = _latest = prompt, f"sha256:{hashlib.sha256(encoded).hexdigest()[:16]}"
    return known[1]


def hosted(tool: str) -> str:
    return f"The model is given {tool}, which the provider runs itself. Use a function tool instead."


def news(before: Sequence[Json], messages: Sequence[Json]) -> dict[str, Json]:
    """What a model call was sent, without the messages that the call before it was sent too."""
    kept = sum(1 for _ in takewhile(lambda pair: pair[0] == pair[1], zip(before, messages, strict=False)))
    return {"kept": kept, "added": map_texts(plain(list(messages[kept:])), _unless_a_file)}


def _unless_a_file(text: str) -> str:
    return f"[{len(text)} characters]" if len(text) > LONGEST_TEXT else text
