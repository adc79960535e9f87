"""Replying to a trial's tool calls, by each tool's policy: from the item, a simulator, staging or the real read."""

import shlex
from collections.abc import Mapping, Sequence
from contextlib import closing

from msgspec.structs import replace

from contracts.run import MAX_STEPS, Effect
from ingest.mapping.effects import names_a_change
from kernel.documents import Json
from replay.config import AgentSettings, ToolSettings
from replay.items.spec import Script
from replay.runner.channel import Channel, CutOff, Gone, T
from replay.runner.environment import addresses
from replay.runner.host import CannotStart, Host, Program
from replay.runner.player.answers import Player
from replay.runner.player.reads import ReadOptions, RealReads, Unhooked
from replay.runner.transcript import Assignment, Miss, ServedCall
from resolveai_sdk.interception import Answer
from resolveai_sdk.replay.protocol import Called, Missed, RealStands, Reply, RunBody, StandInJob, Started, StoodIn
from runs.redaction import redact

MAX_MISSES = 20


class StandIn:
    """The operator's own object, with a method for each tool. It runs confined too, and apart from the agent."""

    def __init__(self, channel: Channel, state: dict[str, Json] | None) -> None:
        self.state = state
        self._channel = channel
        self._exchange(StandInJob(state), Started)

    def call(self, tool: str, arguments: Json) -> Answer:
        reply = self._exchange(Called(tool, arguments or {}), StoodIn)
        if reply.answer is None:
            raise CannotStart(f"The stand-in has no method {tool}.")
        self.state = reply.state if isinstance(reply.state, dict) else {}
        return reply.answer

    def _exchange(self, message: StandInJob | Called, kind: type[T]) -> T:
        try:
            self._channel.reset_limits()
            self._channel.send(message)
            return self._channel.receive(kind)
        except (Gone, CutOff) as error:
            raise CannotStart(f"The stand-in for the tools failed. {error}\n{self._channel.tail}") from None


def simulator_host(settings: AgentSettings) -> Host | None:
    """The simulator's host, run from the folder of resolveai.toml as it stands, so that no revision brings its own."""
    return Host(settings, Program(settings.simulator, settings.path("."))) if settings.simulator else None


def _read_staging(settings: AgentSettings, tool: str, calls: Sequence[Json]) -> list[Answer]:
    """What the staging object answers to each of these arguments."""
    staging = settings.staging
    program = Program(staging.entry or "", settings.path("."), hosts=staging.hosts, env=staging.env)
    with closing(Host(settings, program)) as host, host.fork() as child:
        tools = StandIn(child.channel, None)
        return [tools.call(tool, arguments) for arguments in calls]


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

    def reply(self, asked: Called, unhooked: Unhooked | None = None) -> Reply:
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
        may_run = served.effect == "read" and not guessed
        if may_run and unhooked:
            served = self.reads.run_unhooked(served, unhooked)
            return Answer(served.output, served.error) if served.by == "real" else self.as_reply(served)
        if may_run and asked.runnable and (request := self.reads.begin(served)):
            return request
        may_read = (guessed and served.effect != "write") or (undeclared and not names_a_change(asked.tool))
        could_run = asked.runnable or (unhooked and any(each.tool == asked.tool for each in self.script.recordings))
        if may_read and could_run and served.by == "miss":
            self._advise_effect(asked.tool, guessed=guessed, hooked=not unhooked)
        return self.as_reply(served)

    def _from_staging(self, served: ServedCall) -> Reply:
        if (served.by, served.effect) == ("miss", "read") and (request := self.reads.begin(served)):
            calls = [served.arguments if each is None else each for each in request.arguments]
            results = _read_staging(self._settings, served.tool, calls)
            if (served := self.reads.settle(request.ticket, results)).by == "real":
                return Answer(served.output, served.error)
        return self.as_reply(served)

    def _advise_effect(self, tool: str, *, guessed: bool, hooked: bool) -> None:
        command = shlex.join(["resolveai", "agent", "effect", self._assignment.agent, "read", tool])
        advice = f"If it changes nothing, say so with `resolveai.declare(read=[{tool!r}])`, and a replay can run it."
        if guessed or not hooked:
            known = "only a guess" if guessed else "not declared"
            advice = f"Its effect is {known}. If it changes nothing, run `{command}`, and a replay can run it."
        miss = self.player.misses[-1]
        if not miss.is_wrong and "`resolveai.declare" not in miss.reason:
            self.player.misses[-1] = replace(miss, reason=f"{miss.reason} {advice}")

    def as_reply(self, served: ServedCall) -> Reply:
        if (served.by, served.effect) == ("miss", "read"):
            served = self.player.answer_reworded(served, self.reads.tells_apart)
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
