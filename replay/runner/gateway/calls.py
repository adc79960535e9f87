"""Which way each tool call goes: to a hook, to the agent's own code, or no further than the gateway."""

from collections.abc import Callable
from typing import NamedTuple

import msgspec

from contracts.run import Effect
from kernel.documents import Json
from replay.config import AgentSettings, ToolSettings
from replay.items.spec import Script, ToolError
from replay.runner.gateway.messages import Halt
from replay.runner.gateway.witness import VIA, Witness
from replay.runner.player.answers import Asked
from resolveai_sdk.hooks import Reach
from resolveai_sdk.providers.dialects.base import ToolResult, ToolUse
from resolveai_sdk.providers.requests import Request
from resolveai_sdk.replay.protocol import Missed, Reply, RunBody, Served


class Known(msgspec.Struct):
    """What the agent says of one tool."""

    reach: Reach | None = None
    effect: Effect | None = None
    volatile: tuple[str, ...] = ()
    structured: bool = False
    """An MCP server lists a schema for its results."""


class Told(msgspec.Struct):
    """What the SDK says of a request."""

    tools: dict[str, Known] = {}
    hooked: bool = False
    number: int | None = None
    aws_key: tuple[str, str] | None = None


class ModelCall(NamedTuple):
    """A tool call in a model's answer."""

    use: ToolUse
    request: Request
    told: Told


class Calls:
    """Its callers take turns."""

    def __init__(
        self, script: Script, settings: AgentSettings, reply: Callable[[Asked], Reply], witness: Witness
    ) -> None:
        named = {*(each.tool for each in script.recordings), *(each.name for each in script.stated), *script.static}
        self.recorded = {tool for tool in named if script.effects.get(tool) != "pure"}
        """The tools that the item knows to read or write."""
        self.hooks: dict[str, Known] = {}
        """The tools that a program without the SDK will ask the gateway about."""
        self._script, self._settings, self._reply, self._witness = script, settings, reply, witness

    def is_hooked(self, tool: str, told: Told) -> bool:
        return self._known(tool, told).reach == "hooked"

    def may_go_on(self, call: ModelCall) -> bool:
        name = call.use.name
        pure = "pure" in (self._effect(call), self._script.effects.get(name))
        return pure or self._settings.tools.get(name, ToolSettings()).policy == "passthrough"

    def serve(self, call: ModelCall) -> ToolResult | None:
        """For a call that no hook would catch. None if it goes on to the agent."""
        use, effect = call.use, self._effect(call)
        reply = self._reply(Asked(use.name, use.arguments, effect, self._known(use.name, call.told).volatile))
        # A trace records a hand-off like any tool. That keeps its place in history, but the agent must hear of it.
        hands_off = effect == "pure" and isinstance(reply, Served) and call.request.steers(use)
        goes_on = hands_off or isinstance(reply, RunBody)
        self._saw(call.told.number, use.name, "agent" if goes_on else "gateway")
        if goes_on:
            return None
        served = _served(reply)
        failed = served.error is not None
        return ToolResult(use.id, use.name, error_text(served.error) if served.error else served.output, failed)

    def serve_hook(self, asked: Asked) -> Served | None:
        """For a call that the agent itself brings to the gateway. None if its body is to run."""
        reply = self._reply(asked)
        self._saw(None, asked.tool, "hook")
        return None if isinstance(reply, RunBody) else _served(reply)

    def _known(self, tool: str, told: Told) -> Known:
        return self.hooks.get(tool) or told.tools.get(tool, Known())

    def _effect(self, call: ModelCall) -> Effect | None:
        """What the agent declares, or else `pure` for a call that only steers it."""
        use, known = call.use, self._known(call.use.name, call.told)
        may_steer = known.reach == "wrapper" or call.request.demands(use)
        steers = call.request.steers(use) or (may_steer and use.name not in self.recorded)
        return known.effect or ("pure" if steers else None)

    def _saw(self, number: int | None, tool: str, via: str) -> None:
        step: dict[str, Json] = {"layer": "tool", "name": tool, "attributes": {VIA: via}}
        self._witness.saw(number, step)


def error_text(error: ToolError) -> str:
    return error if isinstance(error, str) else f"{error.get('type', 'Error')}: {error.get('message', '')}"


def _served(reply: Reply) -> Served:
    if not isinstance(reply, Served):
        raise Halt(reply.reason if isinstance(reply, Missed) else "This call has no answer.")
    return reply
