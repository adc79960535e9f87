"""Which way each tool call goes: to a hook, to the agent's own code, or no further than the gateway."""

import threading
from collections import defaultdict
from collections.abc import Callable
from typing import NamedTuple, TypeAlias

import msgspec

from contracts.run import SYSTEM_PROMPT, Effect
from kernel.documents import Json
from replay.config import AgentSettings, ToolSettings
from replay.items.spec import Script, ToolError
from replay.runner.gateway.server import Client, Halt, HttpResponse
from replay.runner.transcript import VIA
from resolveai_sdk.hooks import Reach
from resolveai_sdk.interception import Answer
from resolveai_sdk.providers.dialects.base import ToolResult, ToolUse
from resolveai_sdk.providers.requests import Request
from resolveai_sdk.providers.routes import NUMBER
from resolveai_sdk.replay.protocol import Called, Missed, Reply, RunBody


class ToolInfo(msgspec.Struct):
    """What the agent says of one tool."""

    reach: Reach | None = None
    effect: Effect | None = None
    volatile: tuple[str, ...] = ()
    structured: bool = False
    """An MCP server lists a schema for its results."""


class RequestInfo(msgspec.Struct):
    """What the SDK says of a request."""

    tools: dict[str, ToolInfo] = {}
    hooked: bool = False
    number: int | None = None
    aws_key: tuple[str, str] | None = None


class ModelCall(NamedTuple):
    """A tool call in a model's answer."""

    use: ToolUse
    request: Request
    info: RequestInfo
    response: HttpResponse
    client: Client


Replier: TypeAlias = Callable[[Called, ModelCall | None], Reply]
"""Answers a call. One that has no hook comes with the model's answer that asked for it."""


class Calls:
    """The tool calls of one trial, and the steps that the gateway saw. Its callers hold `lock`."""

    def __init__(self, script: Script, settings: AgentSettings, reply: Replier) -> None:
        self.lock = threading.RLock()
        named = {*(each.tool for each in script.recordings), *(each.name for each in script.stated), *script.static}
        self.recorded = {tool for tool in named if script.effects.get(tool) != "pure"}
        """The tools that the item knows to read or write."""
        self.hooks: dict[str, ToolInfo] = {}
        """The tools that a program without the SDK will ask the gateway about."""
        self._script, self._settings, self._reply = script, settings, reply
        self.seen: dict[int | None, list[dict[str, Json]]] = defaultdict(list)
        """Steps, by the number of the agent's own step for their request, if it has one."""
        self.prompts: dict[str, str] = {}
        """The system prompts of the turn's requests, by their digests."""

    def is_hooked(self, tool: str, info: RequestInfo) -> bool:
        return self._known(tool, info).reach == "hooked"

    def may_go_on(self, call: ModelCall) -> bool:
        name = call.use.name
        pure = "pure" in (self._effect(call), self._script.effects.get(name))
        return pure or self._settings.tools.get(name, ToolSettings()).policy == "passthrough"

    def serve(self, call: ModelCall) -> ToolResult | None:
        """Answer a call that no hook would catch. None if it goes on to the agent."""
        use, effect = call.use, self._effect(call)
        reply = self._reply(Called(use.name, use.arguments, effect, self._known(use.name, call.info).volatile), call)
        # A trace records a hand-off like any tool. That keeps its place in history, but the agent must hear of it.
        hands_off = effect == "pure" and isinstance(reply, Answer) and call.request.steers(use)
        goes_on = hands_off or isinstance(reply, RunBody)
        self._saw(call.info.number, use.name, "agent" if goes_on else "gateway")
        if goes_on:
            return None
        served = _served(reply)
        failed = served.error is not None
        return ToolResult(use.id, use.name, error_text(served.error) if served.error else served.output, failed)

    def serve_hook(self, asked: Called) -> Answer | None:
        """Answer a call that the agent itself brings to the gateway. None if its body is to run."""
        reply = self._reply(asked, None)
        self._saw(None, asked.tool, "hook")
        return None if isinstance(reply, RunBody) else _served(reply)

    def corrected(self, run: dict[str, Json]) -> dict[str, Json]:
        """The agent's account of a turn, with what was seen since the last one in place of its own provider steps."""
        seen, self.seen = self.seen, defaultdict(list)
        prompts, self.prompts = self.prompts, {}
        told = {step.get("prompt") for step in run.get("steps", ())}  # The SDK records them itself.
        steps: list[Json] = [
            {"layer": "context", "name": SYSTEM_PROMPT, "output": text, "prompt": prompt}
            for prompt, text in prompts.items()
            if text and prompt not in told
        ]
        for step in run.get("steps", ()):
            if step.get("layer") == "tool" or "effect" in step:
                step["attributes"] = step.get("attributes", {}) | {VIA: "hook"}
            attributes = step.get("attributes", {}) if step.get("layer") == "provider" else {}
            number = attributes.pop(NUMBER, None)
            witnessed = seen.pop(number, []) if number else []
            steps += [each | {"attributes": attributes | each.get("attributes", {})} for each in witnessed[:1]]
            steps += witnessed[1:] if witnessed else [step]
        return run | {"steps": [*steps, *(step for unclaimed in seen.values() for step in unclaimed)]}

    def _known(self, tool: str, info: RequestInfo) -> ToolInfo:
        return self.hooks.get(tool) or info.tools.get(tool, ToolInfo())

    def _effect(self, call: ModelCall) -> Effect | None:
        """What the agent declares, or else `pure` for a call that only steers it."""
        use, known = call.use, self._known(call.use.name, call.info)
        may_steer = known.reach == "wrapper" or call.request.demands(use)
        steers = call.request.steers(use) or (may_steer and use.name not in self.recorded)
        return known.effect or ("pure" if steers else None)

    def _saw(self, number: int | None, tool: str, via: str) -> None:
        self.seen[number].append({"layer": "tool", "name": tool, "attributes": {VIA: via}})


def error_text(error: ToolError) -> str:
    return error if isinstance(error, str) else f"{error.get('type', 'Error')}: {error.get('message', '')}"


def _served(reply: Reply) -> Answer:
    if not isinstance(reply, Answer):
        raise Halt(reply.reason if isinstance(reply, Missed) else "This call has no answer.")
    return reply
