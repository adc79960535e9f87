"""Real reads: when a read tool's own body runs in a trial, and whether its answer stands.

It runs for a call that has no recording and, in a gate, for every call. Its answer replaces the item's only where
the sandbox is shown to hold the recorded world: this tool, or else the baseline's, gives the item's recorded answers.
A read with no hook runs in a second copy of the agent. That takes a process, so a gate runs it only if it has changed.
"""

import time
from collections import defaultdict
from collections.abc import Callable, Collection, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import takewhile
from typing import NamedTuple, TypeAlias
from zlib import crc32

from msgspec import UNSET
from msgspec.structs import replace

from contracts.activity import brief
from kernel.documents import Json, dumps, loads
from kernel.errors import Invalid
from kernel.hashes import canonical
from replay.items.recordings import fingerprint_of, is_chance
from replay.items.spec import Recording, Script, ToolError
from replay.runner.channel import CutOff
from replay.runner.player.answers import Player, writes_among
from replay.runner.player.staleness import earlier_writes, is_search, may_be_stale
from replay.runner.transcript import VIA, Miss, ServedCall, ToolUse
from resolveai_sdk.interception import Answer
from resolveai_sdk.replay.protocol import TryRead
from runs.redaction import redact

MAX_CHECKS = 20
"""Recorded calls of one tool that are made again."""
_UNHOOKED_CHECKS = 3
"""With no hook, each takes a process."""

_PATIENCE = 10
"""Seconds."""
_RECORDED = ("run", "pooled", "supplied")


Answers: TypeAlias = Mapping[bytes, Answer]
"""What a tool gives for an item's recorded calls, by their arguments."""


class Probed(Exception):
    """A probe has its answers, so its trial need not go on."""

    def __init__(self, answers: Answers) -> None:
        self.answers = answers


class Spoiled(Exception):
    """The trial has to be played again, without running the body that may have spoiled it."""


class Unhooked(NamedTuple):
    """How to run a read that has no hook, on other arguments or, for None, on the call's own."""

    own: Callable[[Json], Answer | None]
    baseline: Callable[[Json], Answer | None]
    """Each gives None if the tool did not run to its end inside the sandbox."""
    gave_up: Callable[[], bool]
    """Whether the agent has stopped waiting."""


@dataclass
class _Read:
    """A call whose real answer is being found."""

    call: ServedCall
    miss: Miss | None
    trying: Sequence[Json]
    """Arguments, where None stands for the call's own."""
    began: float = field(default_factory=time.monotonic)
    unhooked: Unhooked | None = None


@dataclass
class ReadOptions:
    """What a trial's real reads depend on, besides its item."""

    folder: str = ""
    """Where the agent's source lies, which recorded paths may name."""
    compared: bool = False
    """The trial is a gate's, so recorded reads run too."""
    baseline: Callable[[str], Answers | None] = lambda tool: None
    probe: str | None = None
    """The trial is played only to get this tool's answers."""
    superseded: Collection[str] = ()
    changed: Collection[str] = ()
    stood_in: frozenset[str] = frozenset()
    """Tools for which the staging object runs, and not their own code."""
    unrunnable: set[str] = field(default_factory=set)
    """Tools whose body spoiled a trial."""


class RealReads:
    def __init__(self, script: Script, player: Player, options: ReadOptions) -> None:
        self._script, self._player, self._options = script, player, options
        self._open: dict[int, _Read] = {}
        self._answers: dict[str, Answers] = {}
        self._unused: dict[tuple[str, bytes], Answer] = {}
        """Real answers that were not trusted, by tool and arguments."""
        self._stale = bool(script.starting_state)
        """Something says that the item's world is not the sandbox's."""
        self.lines: dict[str, tuple[int, ...]] = {}
        """Of the tools' bodies. Those of a read that was stopped, or whose answer was set aside, did not run."""
        self._ran: set[int] = set()
        """The calls whose real answer counts, by their place among the trial's."""
        self._differs: set[str] = set()
        self._set_aside: set[str] = set()
        self._marks: dict[str, dict[str, set[str]]] = defaultdict(lambda: defaultdict(set))

    def disturbed(self) -> None:
        """Something went wrong. If a read's body was running it may be the cause, as through a pool's own thread."""
        if running := {read.call.tool for read in tuple(self._open.values())}:
            self._options.unrunnable.update(running)
            raise Spoiled

    def end_turn(self) -> None:
        """An agent that ends its turn while a copy runs its read gave up waiting, through no fault of its own."""
        if any(read.unhooked for read in tuple(self._open.values())):
            self.disturbed()

    def note_context(self, tool: str, context: Mapping[str, str]) -> None:
        for path, mark in context.items():
            self._marks[tool][path].add(mark)

    def begin(self, call: ServedCall) -> TryRead | None:
        """What to ask of the agent's process about the read that the player has just answered, if anything."""
        missed = call.by == "miss"
        if call.tool in self._options.unrunnable:
            return None
        if call.tool == self._options.probe:
            trying = self._recorded_arguments(call.tool)
        elif missed and (is_search(call.arguments) or not self._writes()):
            # The call's own arguments go last, since a read may leave something in its context.
            trying = [*([] if call.tool in self._answers else self._recorded_arguments(call.tool)), None]
        elif self._options.compared and call.by in _RECORDED and not is_chance(call.error):
            trying = [None]
        else:
            return None
        ticket = len(self._player.calls) - 1
        self._open[ticket] = _Read(call, self._player.misses[-1] if missed else None, trying)
        return TryRead(ticket, trying)

    def run_unhooked(self, call: ServedCall, unhooked: Unhooked) -> ServedCall:
        """The call as it is served in the end.

        An agent's loop may pass a tool's failure on as a result, so the item needs a recording to try the tool on.
        """
        wanted = call.by == "miss" or call.tool in (*self._options.changed, *self._options.superseded)
        if not (wanted and self._at_start(call.tool) and (request := self.begin(call))):
            return call
        read = self._open[request.ticket]
        read.trying, read.unhooked = [*read.trying[:-1][:_UNHOOKED_CHECKS], None], unhooked
        results = list(takewhile(bool, map(unhooked.own, read.trying)))
        if unhooked.gave_up():
            self.disturbed()
        return self.settle(request.ticket, results)

    def tells_apart(self, call: ServedCall, recording: Recording) -> bool:
        """Whether the real tool, though it is not trusted, was seen to answer these two differently."""
        one = self._unused.get((call.tool, fingerprint_of(call.arguments)))
        other = self._answers.get(call.tool, {}).get(fingerprint_of(recording.arguments))
        return bool(one and other and not self._same(one, other))

    def settle(
        self, ticket: int, results: Sequence[Answer | None], lines: Mapping[str, Sequence[int]] | None = None
    ) -> ServedCall:
        """The call as it is served in the end. A result is None where the sandbox stopped the body."""
        if (read := self._open.pop(ticket, None)) is None:
            raise CutOff("The agent sent the result of a read that it was not asked to try.")
        tool = read.call.tool
        got = [(each, self._clean(result)) for each, result in zip(read.trying, results, strict=False) if result]
        answers = {fingerprint_of(each): result for each, result in got if each is not None}
        if tool == self._options.probe:
            raise Probed(answers)
        if time.monotonic() - read.began > _PATIENCE and (not got or got[-1][1].error):
            self._options.unrunnable.add(tool)  # It waited for something that the sandbox denies, as a pool does.
        if len(got) < len(read.trying):
            return read.call
        if answers:
            self._answers[tool] = answers
        call, own = read.call, got[-1][1]
        counts = (
            self._settle_miss(ticket, read, read.miss, own) if read.miss else self._settle_recorded(ticket, read, own)
        )
        for arguments, result in got if counts or not read.unhooked else ():
            self._mark(tool, call.arguments if arguments is None else arguments, result)
        if counts:
            self._ran.add(ticket)
            self.note_lines(lines or {})
        return self._player.calls[ticket]

    def note_lines(self, lines: Mapping[str, Sequence[int]]) -> None:
        for file, numbers in lines.items():
            self.lines[file] = tuple(sorted({*self.lines.get(file, ()), *numbers}))

    def uses(self, runs: Sequence[Json]) -> tuple[ToolUse, ...]:
        """`runs` are the trial's turns, whose steps say which way each call was served."""
        calls, steps = self._player.calls, (step for run in runs for step in run.get("steps", ()))
        via = {step.get("name"): way for step in steps if (way := step.get("attributes", {}).get(VIA))}
        # With no hook, a tool that raises gives no result. So a call that did not run may be one that it now fails.
        unrun = {call.tool for at, call in enumerate(calls) if at not in self._ran and via.get(call.tool) == "gateway"}
        ran = {calls[at].tool for at in self._ran} - unrun - self._options.stood_in
        ran |= {call.tool for call in calls if call.by in ("pure", "passthrough")}
        return tuple(
            ToolUse(
                tool,
                ran=tool in ran or via.get(tool) == "agent",
                via=via.get(tool, "hook"),
                differs=tool in self._differs,
                set_aside=tool in self._set_aside,
                reworded=max(call.reworded for call in calls if call.tool == tool),
                marks={path: tuple(sorted(marks)) for path, marks in self._marks[tool].items()},
            )
            for tool in dict.fromkeys(call.tool for call in calls)
        )

    def _settle_recorded(self, ticket: int, read: _Read, own: Answer) -> bool:
        """Whether the tool's answer counts: it is served, or it is the recording's or the baseline's."""
        call = read.call
        if self._same(own, call):
            return True
        if call.tool in self._options.superseded and not may_be_stale(call, own.output, self._writes()):
            self._serve(ticket, call, own, differs=True)
            return True
        theirs = self._baselines(read)
        known = theirs.get(fingerprint_of(call.arguments))
        # After a write too: if the baseline's tool gives this recording without that write, it does not depend on it.
        if known and self._same(known, call) and self._reproduces(call.tool, theirs):
            self._serve(ticket, call, own, differs=True)
            return True
        self._set_aside.add(call.tool)
        if read.unhooked:  # Both sides' loops may have passed the same failure on as a result.
            return False
        self._stale |= not self._writes()
        return known is not None and own.error is None and self._same(known, own)

    def _settle_miss(self, ticket: int, read: _Read, miss: Miss, own: Answer) -> bool:
        call = read.call
        if may_be_stale(call, own.output, self._writes()):
            return False
        differs = False
        if not self._at_start(call.tool):
            # With nothing to check it against, a failure or no result is as likely the sandbox's as the tool's.
            trusted = not self._stale and own.output is not None
        elif not (trusted := self._reproduces(call.tool, self._answers.get(call.tool, {}))):
            trusted = differs = call.tool in self._options.superseded or self._reproduces(
                call.tool, self._baselines(read)
            )
        if trusted:
            self._player.misses.remove(miss)
            self._serve(ticket, call, own, differs=differs)
        else:
            self._unused[call.tool, fingerprint_of(call.arguments)] = own
            gave = f"failed with {brief(own.error)}" if own.error else f"gave {brief(own.output)}"
            reason = f"{miss.reason} The real tool {gave}, but is not shown to give the item's recorded answers."
            untrusted = replace(miss, reason=reason, real=UNSET if own.error else own.output)
            self._player.misses[self._player.misses.index(miss)] = untrusted
        return trusted

    def _baselines(self, read: _Read) -> Answers:
        if not read.unhooked:
            return self._options.baseline(read.call.tool) or {}
        recorded = self._recorded_arguments(read.call.tool)[:_UNHOOKED_CHECKS] if read.miss else [read.call.arguments]
        results = zip(recorded, takewhile(bool, map(read.unhooked.baseline, recorded)), strict=False)
        return {fingerprint_of(each): self._clean(result) for each, result in results if result}

    def _serve(self, ticket: int, call: ServedCall, own: Answer, *, differs: bool) -> None:
        self._player.calls[ticket] = replace(call, by="real", output=own.output, error=own.error, types=own.types)
        if differs:
            self._differs.add(call.tool)

    def _mark(self, tool: str, arguments: Json, own: Answer) -> None:
        failure = own.error.get("type") if isinstance(own.error, dict) else own.error
        answer = crc32(canonical([self._comparable(own.output), failure])) & 0xFFFF
        self._marks[tool][f"{ToolUse.ANSWER}{crc32(fingerprint_of(arguments)):08x}"].add(f"{answer:04x}")

    def _reproduces(self, tool: str, answers: Answers) -> bool:
        checked = [(answers.get(fingerprint_of(each.arguments)), each) for each in self._at_start(tool)]
        return bool(answers) and all(self._same(answer, recorded) for answer, recorded in checked if answer)

    def _recorded(self, tool: str) -> list[Recording]:
        own = (each for each in self._script.recordings if each.tool == tool and each.origin != "supplied")
        return [each for each in own if not is_chance(each.error) and isinstance(each.arguments or {}, dict)]

    def _at_start(self, tool: str) -> list[Recording]:
        return [each for each in self._recorded(tool) if each.after is None and each.during is None]

    def _recorded_arguments(self, tool: str) -> list[Json]:
        recordings = (*self._at_start(tool), *self._recorded(tool))
        return list({fingerprint_of(each.arguments): each.arguments or {} for each in recordings}.values())[:MAX_CHECKS]

    def _writes(self) -> list[ServedCall]:
        """Of this trial, and of the turns before it. Neither the sandbox nor staging holds them."""
        made = [call for call in self._player.calls if writes_among([call])]
        return [*earlier_writes(self._script.history, self._script.effects), *made]

    def _clean(self, result: Answer) -> Answer:
        return Answer(redact(result.output, like=self._script), redact(result.error), result.types)

    def _same(self, one: Answer, other: Answer | Recording | ServedCall) -> bool:
        if one.error is not None or other.error is not None:
            return _same_error(one.error, other.error)
        return canonical(self._comparable(one.output)) == canonical(self._comparable(other.output))

    def _comparable(self, output: Json) -> Json:
        """A trace holds a result as the text that the model got, and a path in it names the folder that it ran in."""
        if isinstance(output, str):
            with suppress(Invalid):
                output = loads(output)
        return loads(dumps(output).replace(f"{self._options.folder}/", "")) if self._options.folder else output


def _same_error(one: ToolError | None, other: ToolError | None) -> bool:
    if isinstance(one, dict) and isinstance(other, dict):
        return all(one.get(part) == other.get(part) for part in ("type", "message"))
    return one == other or (isinstance(one, dict) and isinstance(other, str) and str(one.get("message")) in other)
