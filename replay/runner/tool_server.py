"""Replying to a trial's tool calls, by each tool's policy: from the item, a simulator, staging or the real read."""

import shlex
from collections.abc import Mapping

from msgspec.structs import replace

from contracts.run import MAX_STEPS, Effect
from replay.config import AgentSettings, ToolSettings
from replay.items.spec import Script
from replay.runner.channel import CutOff
from replay.runner.environment import addresses
from replay.runner.player.answers import Player
from replay.runner.player.reads import ReadOptions, RealReads
from replay.runner.stand_ins import StandIn, read_staging
from replay.runner.transcript import Assignment, Miss, ServedCall
from resolveai_sdk.interception import Answer
from resolveai_sdk.replay.protocol import Called, Missed, RealStands, Reply, RunBody
from runs.redaction import redact

MAX_MISSES = 20


class ToolServer:
    """The tools of one trial. Its callers take turns."""

    def __init__(
        self, assignment: Assignment, settings: AgentSettings, environment: Mapping[str, str], options: ReadOptions
    ) -> None:
        stated = _stated_effects(assignment, settings)
        self.script = _with_policies(assignment.script, settings, assignment.guessed | stated)
        self.player = Player(self.script, assignment.guessed.keys() - stated.keys())
        self.reads = RealReads(self.script, self.player, options)
        self.simulator: StandIn | None = None
        self._assignment, self._settings, self._environment, self._options = assignment, settings, environment, options

    def note(self, miss: Miss) -> None:
        """Note a miss for something that was stopped or refused."""
        self.reads.disturbed()
        miss = replace(miss, reason=redact(miss.reason))
        if len(self.player.misses) < MAX_MISSES and miss not in self.player.misses:
            self.player.misses.append(miss)

    def reply(self, asked: Called) -> Reply:
        if len(self.player.calls) >= MAX_STEPS:
            raise CutOff(f"The agent made over {MAX_STEPS:,} tool calls.")
        if len(self.player.misses) >= MAX_MISSES:
            raise CutOff(f"The trial was ended after {MAX_MISSES} misses.")
        tool = self._settings.tools.get(asked.tool, ToolSettings())
        served = self.player.override(asked) or self._by_policy(asked, tool) or self.player.answer(asked)
        guessed = self.player.is_guessed(asked.tool)
        undeclared = not (asked.effect or asked.tool in self.script.effects)
        if served.by in ("pure", "passthrough"):
            return RunBody(addresses(tool.hosts, self._environment) if served.by == "passthrough" else [])
        if asked.tool in self._options.stood_in:
            return self._from_staging(served)
        if asked.runnable and served.by == "miss" and ((guessed and served.effect != "write") or undeclared):
            self._advise_effect(asked.tool, guessed=guessed)
        elif asked.runnable and served.effect == "read" and not guessed and (request := self.reads.begin(served)):
            return request
        return self.as_reply(served)

    def _from_staging(self, served: ServedCall) -> Reply:
        if (served.by, served.effect) == ("miss", "read") and (request := self.reads.begin(served)):
            calls = [served.arguments if each is None else each for each in request.arguments]
            results = read_staging(self._settings, served.tool, calls)
            if (served := self.reads.settle(request.ticket, results)).by == "real":
                return Answer(served.output, served.error)
        return self.as_reply(served)

    def _advise_effect(self, tool: str, *, guessed: bool) -> None:
        command = shlex.join(["resolveai", "agent", "effect", self._assignment.agent, "read", tool])
        advice = f"If it changes nothing, say so with `resolveai.declare(read=[{tool!r}])`, and a replay can run it."
        if guessed:
            advice = f"Its effect is only a guess. If it changes nothing, run `{command}`, and a replay can run it."
        miss = self.player.misses[-1]
        if not miss.is_wrong and "`resolveai.declare" not in miss.reason:
            self.player.misses[-1] = replace(miss, reason=f"{miss.reason} {advice}")

    def as_reply(self, served: ServedCall) -> Reply:
        if served.by == "miss":
            return Missed(next(miss.reason for miss in reversed(self.player.misses) if miss.tool == served.tool))
        if served.by == "real":
            return RealStands()
        return Answer(served.output, served.error, served.types)

    def _by_policy(self, asked: Called, tool: ToolSettings) -> ServedCall | None:
        effect = self.player.effect(asked)
        if tool.policy == "passthrough" and effect == "read":
            return self.player.note(asked, ServedCall(asked.tool, asked.arguments, effect, "passthrough"))
        if tool.policy == "simulator" and self.simulator:
            answer = self.simulator.call(asked.tool, asked.arguments)
            output, error = redact([answer.output, answer.error])
            return self.player.note(asked, ServedCall(asked.tool, asked.arguments, effect, "simulator", output, error))
        return None


def _stated_effects(assignment: Assignment, settings: AgentSettings) -> dict[str, Effect]:
    """In rising order: resolveai.toml, what the item's runs declared, and the agent's tool table. A guess is below all.

    The player puts the agent's code first if it says `write`, and otherwise just above a guess.
    """
    configured: dict[str, Effect] = dict.fromkeys(settings.staging.reads, "read")
    configured |= {name: tool.effect for name, tool in settings.tools.items() if tool.effect}
    # An item holds the guesses of the day on which it was frozen among the rest.
    recorded = {name: effect for name, effect in assignment.script.effects.items() if name not in assignment.guessed}
    return configured | recorded | assignment.effects


def _with_policies(script: Script, settings: AgentSettings, effects: dict[str, Effect]) -> Script:
    """What the item says of a tool comes before what resolveai.toml says."""
    tools = settings.tools
    volatile = {name: (*tool.volatile, *script.volatile.get(name, ())) for name, tool in tools.items()}
    return replace(
        script,
        static={name: tool.result for name, tool in tools.items() if tool.policy == "static"} | script.static,
        effects=effects,
        volatile=script.volatile | volatile,
    )
