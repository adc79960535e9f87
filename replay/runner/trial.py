"""Playing one trial: the agent's turns on one side, the tools, the gateway and the customer on the other."""

import signal
import time
from collections.abc import Callable, Sequence
from contextlib import ExitStack, suppress
from dataclasses import replace
from typing import TypeAlias

from kernel.documents import Json, dumps
from replay.config import AgentSettings
from replay.runner.channel import CutOff, Gone
from replay.runner.customer import CustomerAway, OffScript, next_words, with_words
from replay.runner.gateway.calls import ModelCall
from replay.runner.gateway.leftovers import Leftovers
from replay.runner.gateway.lone_calls import LoneCall
from replay.runner.gateway.provider import Provider
from replay.runner.gateway.trial import Gateway
from replay.runner.host import CannotStart, Child, Host
from replay.runner.player.reads import ReadOptions, Unhooked
from replay.runner.tool_server import StandIn, ToolServer
from replay.runner.transcript import Assignment, Ending, Miss, ModelAnswer, ServedCall, Transcript
from resolveai_sdk.replay import memory
from resolveai_sdk.replay.background import NETWORK
from resolveai_sdk.replay.notes import LATE, Notes
from resolveai_sdk.replay.protocol import (
    Called,
    Finished,
    Job,
    Reply,
    Started,
    Stopped,
    Tried,
    Turn,
)
from runs.redaction import redact

RunUnhooked: TypeAlias = Callable[[ModelCall, Sequence[ModelAnswer]], Unhooked]
"""It is given the trial's model answers so far, which lead a copy of the agent to the same place."""


class TrialRunner:
    def __init__(
        self,
        assignment: Assignment,
        settings: AgentSettings,
        host: Host,
        simulator: Host | None,
        options: ReadOptions,
        unhooked: RunUnhooked | None = None,
        lone_call: LoneCall | None = None,
    ) -> None:
        self._assignment, self._settings, self._host, self._simulator_host = assignment, settings, host, simulator
        self._options, self._tools = options, ToolServer(assignment, settings, host.environment, options)
        self._script, self._player, self._reads = self._tools.script, self._tools.player, self._tools.reads
        self._provider = Provider(host.environment, settings.timeout_seconds, assignment.answers, redact)
        self._gateway = Gateway(self._script, settings, self._provider, self._answer, self._note, lone_call)
        self._unhooked = unhooked
        self._child: Child | None = None
        self.paid = self._provider.paid
        self._leftovers = Leftovers() if host.is_service and options.compared else None
        self._last_turn = Turn(None, [])
        self._hooked = False
        self._runs: list[Json] = []
        self._began: float | None = None
        self._waited = 0.0
        """Seconds of this turn that went on copies of the agent, or of the baseline."""
        self._writes: list[str] = []

    def pay_only_while(self, holds: Callable[[Sequence[ServedCall]], bool]) -> None:
        """From then on the agent gets only the model answers that it was lent."""
        self._provider.may_pay = lambda: holds(self._player.calls)

    def play(self) -> Transcript:
        ending: Ending
        try:
            with ExitStack() as stack:
                if self._simulator_host:
                    channel = stack.enter_context(self._simulator_host.fork()).channel
                    self._tools.simulator = StandIn(channel, self._script.state_at_start)
                gateway = stack.enter_context(self._gateway.open(self._leftovers))
                ending, error = self._attend(stack.enter_context(self._host.fork(self._writes)), gateway)
        except CannotStart as failure:
            ending, error = "not_started", str(failure)
        if ending in ("cut_off", "crashed"):
            self._reads.disturbed()
            self._runs.append(self._gateway.account({"id": "-", "agent": self._assignment.agent, "input": None}))
        return Transcript(
            self._assignment.token,
            ending,
            error=redact(error),
            runs=tuple(self._runs),
            calls=tuple(self._player.calls),
            misses=tuple(self._player.misses),
            writes=tuple(redact(self._writes)),
            tool_uses=self._reads.uses(self._runs) if self._options.compared else (),
            lines=self._reads.lines,
            answers=tuple(self._provider.answers.kept) if self._options.compared else (),
            simulated_state=redact(simulator.state) if (simulator := self._tools.simulator) else None,
            duration_ms=(time.monotonic() - self._began) * 1000 if self._began else 0,
        )

    def _attend(self, child: Child, gateway: tuple[str, dict[str, str]]) -> tuple[Ending, str]:
        self._child = child
        try:
            self._converse(child, gateway)
        except OffScript as reason:
            self._player.misses.append(Miss("customer", str(reason)))
        except CustomerAway as reason:
            return "provider_failed", str(reason)
        except CutOff as reason:
            return "cut_off", str(reason)
        except Gone:
            if (status := self._host.exit_status(child)) is None:
                return "abandoned", "The revision's warm process died."
            if self._began is None:
                return "not_started", f"The agent could not be imported.\n{child.channel.tail}"
            how = f"exited with status {status}" if status >= 0 else f"was ended: {signal.strsignal(-status)}"
            return "crashed", f"The agent's process {how}.\n{child.channel.tail}".strip()
        error = self._runs[-1].get("error")
        if failure := self._provider.failure:
            return "provider_failed", f"The model's provider failed: {failure}"
        if isinstance(error, dict) and error.get("provider_failure"):
            return "provider_failed", f"The model's provider failed: {error.get('message')}"
        if not (self._player.misses or error):
            self._gateway.check_sight(hooked=self._hooked or bool(self._player.calls))
            self._look_for_leftovers(child)
        return "finished", ""

    def _look_for_leftovers(self, child: Child) -> None:
        """A Python agent looks through its own memory, but a service can only be asked again."""
        input, history = self._last_turn.input, self._last_turn.history

        def note(name: str) -> None:
            Notes(str(self._host.folders.root)).write(child.pid, "outside", name)

        def ask(other: Json) -> Json:
            child.channel.reset_limits()
            child.channel.send(Turn(other, history))
            while not isinstance(said := child.channel.receive(Stopped, Finished), Finished):
                note(NETWORK + LATE)
            return _reply_in(said.run)

        with suppress(Gone, CutOff):  # The trial's own turns are over, and it is judged on those.
            if self._leftovers and self._leftovers.found(input, history, _reply_in(self._runs[-1]), ask):
                note(memory.TEXTS)

    def _converse(self, child: Child, gateway: tuple[str, dict[str, str]]) -> None:
        script, sheet = self._script, self._script.customer
        clock = script.clock.timestamp() if script.clock else None
        follows = any(each.get("role") == "user" for each in script.history)
        job = Job(self._assignment.agent, script.snapshot, clock, follows, self._options.compared, *gateway)
        child.channel.send(job)
        if sheet is None:
            self._turn(child, script.input, list(script.history))
            return
        conversation: list[dict[str, Json]] = []
        words: str | None = sheet.opening
        while words is not None:
            run = self._turn(child, with_words(script.input, words), conversation)
            reply = _reply_in(run) or ""
            reply = reply if isinstance(reply, str) else dumps(reply)
            run["attributes"] = run.get("attributes", {}) | {"customer_said": words}
            conversation += [{"role": "user", "content": words}, {"role": "assistant", "content": reply}]
            words = None if "error" in run else next_words(sheet, conversation, self._settings.customer)

    def _turn(self, child: Child, input: Json, history: list[dict[str, Json]]) -> dict[str, Json]:
        child.channel.reset_limits()
        self._last_turn, self._waited = Turn(input, list(history)), 0.0
        if self._leftovers:
            self._leftovers.begin_turn()
        if self._began:
            child.channel.send(Turn(input, history))
        while not isinstance(said := child.channel.receive(Started, Called, Tried, Stopped, Finished), Finished):
            match said:
                case Started():
                    self._began = time.monotonic()
                    self._player.learn(said.declared)
                    child.channel.send(Turn(input, history))
                case Called():
                    self._reads.note_context(said.tool, said.context)
                    child.channel.send(self._answer(said))
                case Tried():
                    with self._gateway.lock:
                        began = time.monotonic()
                        reply = self._tools.as_reply(self._reads.settle(said.ticket, said.results, said.lines))
                        self._waited += time.monotonic() - began
                    child.channel.reset_limits()  # The time that the baseline took to answer is not this agent's.
                    child.channel.send(reply)
                case Stopped():
                    self._note(Miss(said.kind, said.reason))
        self._reads.end_turn()
        if self._gateway.interruption:
            raise self._gateway.interruption
        self._runs.append(run := self._gateway.account(said.run))
        if self._waited and isinstance(took := run.get("duration_ms"), int | float):
            run["duration_ms"] = max(0, took - self._waited * 1000)
        self._reads.note_lines(said.lines)
        self._hooked = said.hooked
        self._host.preload(said.imported)
        return run

    def _note(self, miss: Miss) -> None:
        with self._gateway.lock:
            self._tools.note(miss)

    def _answer(self, asked: Called, call: ModelCall | None = None) -> Reply:
        """Reply to a hook, or to one of the gateway's threads."""
        asked = replace(asked, arguments=redact(asked.arguments, like=self._script), defaults=redact(asked.defaults))
        with self._gateway.lock:
            unhooked = self._unhooked(call, self._provider.answers.kept) if call and self._unhooked else None
            began, reply = time.monotonic(), self._tools.reply(asked, unhooked)
            if self._child and unhooked:  # The time that a copy took is not this agent's.
                self._child.channel.allow(waited := time.monotonic() - began)
                self._waited += waited
            return reply


def _reply_in(run: dict[str, Json]) -> Json:
    return run.get("outcome", {}).get("reply")
