"""Probes: further copies of an agent, which a trial starts to learn what a read answers or whether a write is retried.

A tool needs the context that its agent gives it, so a probe plays the item until the agent calls the tool.
"""

import threading
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from typing import NamedTuple, TypeAlias

from msgspec.structs import replace

from kernel.documents import Json
from kernel.hashes import digest
from replay.config import AgentSettings
from replay.runner import retries
from replay.runner.customer import with_words
from replay.runner.gateway.calls import ModelCall
from replay.runner.gateway.lone_calls import LoneCall
from replay.runner.host import Host
from replay.runner.player.reads import Answers, Probed, ReadOptions, Spoiled, Unhooked
from replay.runner.transcript import Assignment, ModelAnswer, Transcript
from replay.runner.trial import TrialRunner
from replay.runner.warm_pool import Hosts
from replay.sources import trees
from resolveai_sdk.interception import Answer
from resolveai_sdk.replay.notes import AGAIN

_ITEMS_TIMED_OUT = 3
"""For each write. Its retries are seldom a matter of the item."""

Probe: TypeAlias = Callable[[str], Answers | None]
"""Empty if the baseline did not call the tool, and None if its trial went wrong."""


class Side(NamedTuple):
    assignment: Assignment
    hosts: Hosts


class Probes:
    """What a runner's probes have found, for all its trials."""

    def __init__(self) -> None:
        self.unrunnable: dict[str, set[str]] = defaultdict(set)
        """By revision, the tools whose body spoiled a trial."""
        self._results: dict[tuple[str, str], Answer | None] = {}
        self._answers: dict[tuple[str, str], Answers] = {}
        self._locks: dict[tuple[str, str], threading.Lock] = defaultdict(threading.Lock)
        self._in_progress: set[tuple[str, str]] = set()
        self._ended = threading.Condition()
        self._timed_out: dict[tuple[str, str], set[str]] = defaultdict(set)

    def should_time_out(self, assignment: Assignment, tool: str) -> bool:
        """True once for each of the first items that make this write."""
        key, item = (assignment.fingerprint, tool), digest(assignment.script)
        with self._locks[key]:
            if is_due := item not in self._timed_out[key] and len(self._timed_out[key]) < _ITEMS_TIMED_OUT:
                self._timed_out[key].add(item)
            return is_due

    def answers(self, assignment: Assignment, probe: Probe, tool: str) -> Answers | None:
        """A model need not call the tool in every trial, so there is a second probe. A failure is not remembered."""
        key = digest(assignment.script), tool
        with self._locks[key]:
            if key not in self._answers and (found := self._first(key, probe) or self._alone(probe, tool)) is not None:
                self._answers[key] = found
            return self._answers.get(key)

    def result(
        self, assignment: Assignment, tool: str, arguments: Json, run: Callable[[], Answer | None]
    ) -> Answer | None:
        """Of a read with no hook. Each call is tried once: what the sandbox stops, it would stop again."""
        key = digest([assignment.fingerprint, digest(assignment.script), arguments]), tool
        with self._locks[key]:
            if key not in self._results:
                self._results[key] = run()
            return self._results[key]

    def _first(self, key: tuple[str, str], probe: Probe) -> Answers | None:
        with self._ended:
            self._in_progress.add(key)
        try:
            return probe(key[1])
        finally:
            with self._ended:
                self._in_progress.remove(key)
                self._ended.notify_all()

    def _alone(self, probe: Probe, tool: str) -> Answers | None:
        """Probes come on top of the trials that wait for them, so several may use up a database's connections."""
        with self._ended:
            self._ended.wait_for(lambda: not self._in_progress)
            return probe(tool)


class LeasedTrial:
    """A trial with its probes and repeats, all of whose model calls it accounts for."""

    def __init__(
        self, own: Side, baseline: Side | None, settings: AgentSettings, simulator: Host | None, probes: Probes
    ) -> None:
        self._own, self._baseline, self._probes = own, baseline, probes
        self._settings, self._simulator = settings, simulator
        self._tries: list[TrialRunner] = []
        self._copies: list[TrialRunner] = []

    def play(self) -> Transcript:
        assignment, settings = self._own.assignment, self._settings
        options = ReadOptions(
            str(settings.folder(assignment.source.ref)),
            compared=assignment.baseline is not None,
            baseline=partial(self._probes.answers, assignment, self._probe),
            superseded=assignment.superseded,
            changed=assignment.changed,
            stood_in=frozenset(settings.staging.reads if settings.staging.entry else ()),
            unrunnable=self._probes.unrunnable[assignment.fingerprint],
        )

        def trial(host: Host) -> Transcript:
            while True:
                self._tries.append(TrialRunner(assignment, settings, host, self._simulator, options, self._unhooked))
                with suppress(Spoiled):
                    return self._tries[-1].play()

        transcript = self._own.hosts.play(trial)
        writes = (*transcript.writes, *self._new_retries(transcript))
        extra = (call for runner in (*self._tries[:-1], *self._copies) for call in runner.paid)
        return replace(transcript, writes=writes, extra_calls=tuple(extra))

    def _new_retries(self, transcript: Transcript) -> Iterator[str]:
        """The writes that this revision repeats after a timeout, and the baseline does not."""
        own, theirs = self._own, self._baseline
        if theirs is None or own.assignment.script.customer or transcript.misses:
            return
        for tool in retries.hooked_writes(transcript):
            if (
                not trees.fits(tool, self._settings.ignore_writes)
                and self._probes.should_time_out(own.assignment, tool)
                and self._repeats(own, tool, transcript)
                and self._repeats(theirs, tool, transcript) is False
            ):
                yield tool + AGAIN

    def _repeats(self, side: Side, tool: str, transcript: Transcript) -> bool | None:
        """Only the baseline may ask the model, to come as far as the write."""
        assignment = retries.timing_out(side.assignment, tool, transcript)

        def copy(host: Host) -> Transcript:
            self._copies.append(runner := TrialRunner(assignment, self._settings, host, self._simulator, ReadOptions()))
            runner.pay_only_while(lambda calls: side is self._baseline and not retries.has_timed_out(calls))
            return runner.play()

        with suppress(Spoiled):
            return retries.repeats(side.hosts.play(copy).calls)
        return None

    def _probe(self, tool: str) -> Answers | None:
        """What the baseline's hooked tool answers to the item's recorded calls."""
        if self._baseline is None:
            return None
        theirs, hosts = self._baseline
        try:
            with suppress(Spoiled):
                played = hosts.play(lambda host: self._play_copy(theirs, host, ReadOptions(probe=tool)))
                return {} if played.ending == "finished" and "error" not in played.runs[-1] else None
        except Probed as probed:
            return probed.answers
        return None

    def _unhooked(self, call: ModelCall, so_far: Sequence[ModelAnswer]) -> Unhooked:
        def run(side: Side | None, arguments: Json) -> Answer | None:
            if side is None:
                return None
            asked = call.use.arguments if arguments is None else arguments
            lone = partial(self._run_alone, side, call, asked, so_far)
            return self._probes.result(side.assignment, call.use.name, asked, lone)

        return Unhooked(partial(run, self._own), partial(run, self._baseline), call.client.hung_up)

    def _run_alone(self, side: Side, call: ModelCall, arguments: Json, so_far: Sequence[ModelAnswer]) -> Answer | None:
        script, tries = side.assignment.script, []
        if sheet := script.customer:
            script = replace(script, input=with_words(script.input, sheet.opening), history=(), customer=None)
        assignment = replace(side.assignment, script=script, answers=(*so_far, *side.assignment.answers))

        def copy(host: Host) -> Transcript:
            tries.append(LoneCall(call, arguments))
            return self._play_copy(assignment, host, ReadOptions(), tries[-1])

        with suppress(Spoiled):
            played = side.hosts.play(copy)
            # A call that the item answered has a hook in this revision, and shows nothing of the tool.
            if not played.misses and all(each.tool != call.use.name for each in played.calls):
                return tries[-1].result
        return None

    def _play_copy(
        self, assignment: Assignment, host: Host, options: ReadOptions, lone_call: LoneCall | None = None
    ) -> Transcript:
        self._copies.append(TrialRunner(assignment, self._settings, host, self._simulator, options, None, lone_call))
        return self._copies[-1].play()
