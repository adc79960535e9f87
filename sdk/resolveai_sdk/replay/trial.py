"""One trial, in a process of its own. Every tool call goes to the worker, which holds the recordings."""

import os
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any, NoReturn

from resolveai_sdk import hooks, interception
from resolveai_sdk.errors import ReplayMiss, describe
from resolveai_sdk.interception import Answer, Call
from resolveai_sdk.providers import routes
from resolveai_sdk.replay import clock, memory, subprocesses
from resolveai_sdk.replay.channel import Channel
from resolveai_sdk.replay.contexts import describe_context
from resolveai_sdk.replay.coverage import Coverage
from resolveai_sdk.replay.entry import run_once, takes_history, turn_input
from resolveai_sdk.replay.protocol import Called, Finished, Job, RunBody, Started, Stopped, TryRead, decode
from resolveai_sdk.replay.reads import RemoteRead, answer_in
from resolveai_sdk.replay.sandbox import Sandbox
from resolveai_sdk.run import place
from resolveai_sdk.tools import declarations
from resolveai_sdk.values import Json, plain


class RemotePlayer:
    """The worker notes each miss as it happens, so an agent that catches one cannot hide it."""

    def __init__(self, channel: Channel, sandbox: Sandbox, snapshot: Json, compared: bool) -> None:
        self.snapshot = snapshot
        self._channel, self._sandbox = channel, sandbox
        self._source = str(Path.cwd()) if compared else None
        self.coverage = Coverage(self._source)
        self.stops: list[Json] = []
        """What the sandbox stopped native code and child processes from doing, outside any attempt."""

    def answer(self, call: Call) -> Answer | RemoteRead | None:
        context = describe_context(call.context, self._source) if self._source else {}
        asked = call.name, call.arguments, call.effect, call.volatile, dict(call.defaults())
        reply = self._channel.ask(Called(*asked, context, runnable=call.again is not None))
        if isinstance(reply, RunBody):
            self._sandbox.allow(reply.hosts)
            self.coverage.start()
            return None
        if isinstance(reply, TryRead) and call.again:
            self.stops += self.take_stops()
            return RemoteRead(reply, call.again, self._channel.ask, self.take_stops, self.coverage)
        return answer_in(reply)

    def take_stops(self) -> list[Json]:
        return self._sandbox.notes.take_stops(os.getpid())

    def report(self, reason: str) -> None:
        if attempt := place.get().attempt:
            attempt.stop()
        self._channel.tell(Stopped("egress", reason))

    def refuse(self, reason: str) -> NoReturn:
        self._channel.tell(Stopped("refused", reason))
        raise ReplayMiss(reason)


def play(channel: Channel, sandbox: Sandbox, entry_point: Callable[[], Any], sent: Json) -> None:
    job: Job = decode(sent)
    player = RemotePlayer(channel, sandbox, job.snapshot, job.compared)
    interception.install(player)
    sandbox.notes.take_stops(os.getpid())  # A process that is gone may have had this number.
    subprocesses.claim(sandbox.notes)
    os.register_at_fork(after_in_child=subprocesses.install)
    sandbox.report = player.report
    if job.clock is not None:
        clock.set_to(job.clock)
    routes.enter(job.gateway_url, job.variables)
    entry = entry_point()
    sandbox.imported()
    channel.tell(Started({name: call.effect for name, call in declarations.items()}))
    if job.needs_history and not takes_history(entry):
        player.refuse("This turn follows others. Give the entry point a `history` or `messages` parameter.")
    known = set(sys.modules)
    while turn := decode(channel.receive()):
        before = memory.Memory(sandbox.notes.scratch) if job.compared else None
        run = run_once(entry, turn_input(entry, turn.input, turn.history), name=job.agent)
        if before and before.keeps(turn.input, run.get("outcome", {}).get("reply")):
            sandbox.notes.write(os.getpid(), "outside", memory.NAME)
        for message in (*player.stops, *player.take_stops()):
            channel.tell(Stopped(*next(iter(message.items()))))
        imported = [name for name in tuple(sys.modules) if name not in known]
        channel.tell(Finished(run, imported, hooks.present, player.coverage.take()))


def stand_in(channel: Channel, entry_point: Callable[[], Any], job: Json) -> None:
    """Serve calls from the operator's own code: a simulator made from a starting state, or staging reads."""
    interception.install(None)
    del os.environ[interception.TRIAL_VARIABLE]
    tools = entry_point() if job["state"] is None else entry_point()(job["state"])
    channel.send(started=True)
    while call := channel.receive():
        try:
            result = {"output": plain(getattr(tools, call["tool"])(**call["arguments"]))}
        except Exception as error:
            result = {"error": describe(error)}
        channel.send(**result, known=hasattr(tools, call["tool"]), state=plain(getattr(tools, "state", None)))
