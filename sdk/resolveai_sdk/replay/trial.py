"""One trial, in a process of its own. Every tool call goes to the worker, which holds the recordings."""

import inspect
import json
import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any, NoReturn

from resolveai_sdk import hooks, interception
from resolveai_sdk.errors import ReplayMiss, describe
from resolveai_sdk.interception import Answer, Call, Outcome
from resolveai_sdk.providers import routes
from resolveai_sdk.replay import clock, memory, subprocesses
from resolveai_sdk.replay.background import NETWORK, Background
from resolveai_sdk.replay.contexts import describe_context
from resolveai_sdk.replay.coverage import Coverage
from resolveai_sdk.replay.entry import run_once, takes_history, turn_input
from resolveai_sdk.replay.protocol import (
    Called,
    Channel,
    Finished,
    Job,
    Missed,
    RealStands,
    Reply,
    RunBody,
    StandInJob,
    Started,
    StoodIn,
    Stopped,
    Tried,
    TryRead,
)
from resolveai_sdk.replay.sandbox import Sandbox
from resolveai_sdk.run import Place, ReadAttempt, place
from resolveai_sdk.spans import Function
from resolveai_sdk.tools import declarations
from resolveai_sdk.values import Copy, Json, plain


class RemoteRead:
    """A read tool's own body, run for one call. The worker then says whether its answer stands.

    It may have the tool tried on recorded arguments first, to see if it can be trusted.
    """

    def __init__(self, request: TryRead, again: Function, player: "RemotePlayer") -> None:
        self._request, self._again, self._player, self._coverage = request, again, player, player.coverage
        self._results: list[Answer | None] = []
        self._outcome = Outcome()
        self._lines: dict[str, list[int]] = {}

    def run(self, body: Function, inside: Place) -> Answer | Outcome:
        for arguments in self._wanted():
            with self._attempt(inside) as attempt:
                value = body() if arguments is None else self._again(arguments)
                if inspect.iscoroutine(value) or inspect.isgenerator(value):
                    value.close()
                    attempt.stop()
                self._outcome = Outcome(value)
        return self._settled()

    async def run_async(self, body: Function, inside: Place) -> Answer | Outcome:
        for arguments in self._wanted():
            with self._attempt(inside):
                self._outcome = Outcome(await (body() if arguments is None else self._again(arguments)))
        return self._settled()

    def _wanted(self) -> Iterator[Json]:
        """Arguments to try, where None stands for the call's own."""
        for arguments in self._request.arguments:
            yield arguments
            if self._results[-1] is None:
                return

    @contextmanager
    def _attempt(self, inside: Place) -> Iterator[ReadAttempt]:
        attempt, outside = ReadAttempt(), place.get()
        place.set(inside._replace(attempt=attempt))
        try:
            with self._coverage.measured():
                yield attempt
        except BaseException as error:
            if not attempt.stopped and type(error).__name__ == "CancelledError":
                raise
            self._outcome = Outcome(error=error)
        finally:
            place.set(outside)
        for file, lines in self._coverage.take(attempt).items():
            self._lines.setdefault(file, []).extend(lines)
        self._results.append(None if self._player.take_stops() or attempt.stopped else _result(self._outcome))

    def _settled(self) -> Answer | Outcome:
        reply = self._player.channel.ask(Tried(self._request.ticket, self._results, self._lines))
        return self._outcome if isinstance(reply, RealStands) else _answer_in(reply)


class RemotePlayer:
    """The worker notes each miss as it happens, so an agent that catches one cannot hide it."""

    def __init__(self, channel: Channel, sandbox: Sandbox, snapshot: Json, compared: bool) -> None:
        self.snapshot = snapshot
        self.channel, self._sandbox = channel, sandbox
        self._source = str(Path.cwd()) if compared else None
        self.coverage = Coverage(self._source)
        self.stops: list[Stopped] = []
        """What the sandbox stopped native code and child processes from doing, outside any attempt."""
        self.background: Background | None = None

    def answer(self, call: Call) -> Answer | RemoteRead | None:
        if self.background and self.background.has_replied:
            if call.effect == "pure":
                return None
            self.background.tried(call.name)
            raise ReplayMiss("The turn is over.")
        context = describe_context(call.context, self._source) if self._source else {}
        asked = call.name, call.arguments, call.effect, call.volatile, dict(call.defaults())
        reply = self.channel.ask(Called(*asked, context, runnable=call.again is not None))
        if isinstance(reply, RunBody):
            self._sandbox.allow(reply.hosts)
            self.coverage.start()
            return None
        if isinstance(reply, TryRead) and call.again:
            self.stops += self.take_stops()
            return RemoteRead(reply, call.again, self)
        return _answer_in(reply)

    def take_stops(self) -> list[Stopped]:
        """What the sandbox has stopped native code or a child process from doing since the last look."""
        return self._sandbox.notes.take_stops(os.getpid())

    def report(self, reason: str) -> None:
        if attempt := place.get().attempt:
            attempt.stop()
        if self.background and self.background.has_replied:
            self.background.tried(NETWORK)
        else:
            self.channel.send(Stopped("egress", reason))

    def refuse(self, reason: str) -> NoReturn:
        self.channel.send(Stopped("refused", reason))
        raise ReplayMiss(reason)


def play(channel: Channel, sandbox: Sandbox, entry_point: Callable[[], Any], job: Job) -> None:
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
    channel.send(Started({name: call.effect for name, call in declarations.items()}))
    if job.needs_history and not takes_history(entry):
        player.refuse("This turn follows others. Give the entry point a `history` or `messages` parameter.")
    known = len(sys.modules)  # Not their names: touching each would copy hundreds of the warm process's pages.
    note = partial(sandbox.notes.write, os.getpid(), "outside")
    while turn := channel.receive():
        before = memory.Memory(sandbox.notes.scratch) if job.compared else None
        background = player.background = Background(sandbox.notes.scratch, note) if job.compared else None
        run = run_once(entry, turn_input(entry, turn.input, turn.history), name=job.agent, background=background)
        stops = (*player.stops, *player.take_stops())
        if background:
            background.await_threads()
            if player.take_stops():
                background.tried(NETWORK)
        for name in before.kept(turn.input, run) if before else ():
            note(name)
        for stop in stops:
            channel.send(stop)
        imported = list(sys.modules)[known:] if len(sys.modules) > known else []
        channel.send(Finished(run, imported, hooks.present, player.coverage.take()))


def stand_in(channel: Channel, entry_point: Callable[[], Any], job: StandInJob) -> None:
    """Serve calls from the operator's own code: a simulator made from a starting state, or staging reads."""
    interception.install(None)
    del os.environ[interception.TRIAL_VARIABLE]
    tools = entry_point() if job.state is None else entry_point()(job.state)
    channel.send(Started({}))
    while call := channel.receive():
        try:
            answer = Answer(plain(getattr(tools, call.tool)(**call.arguments)))
        except Exception as error:
            answer = Answer(error=describe(error))
        channel.send(StoodIn(answer if hasattr(tools, call.tool) else None, plain(getattr(tools, "state", None))))


def _answer_in(reply: Reply | None) -> Answer:
    if not isinstance(reply, Answer):
        raise ReplayMiss(reply.reason if isinstance(reply, Missed) else "The trial is over.")
    return reply


def _result(outcome: Outcome) -> Answer | None:
    """None for what cannot be compared. Paths lose the folder of this copy of the source, which no other shares."""
    if outcome.error is not None:
        return Answer(error=describe(outcome.error)) if isinstance(outcome.error, Exception) else None
    copy = Copy(outcome.value)
    if copy.lost:
        return None
    return Answer(json.loads(json.dumps(copy.json).replace(f"{Path.cwd()}/", "")), types=copy.types or None)
