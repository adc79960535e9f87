"""The one point that every tool call passes, whether a decorator or an adapter caught it."""

import time
from collections.abc import Callable
from typing import Any, NamedTuple, NoReturn, Protocol, get_args

from resolveai_sdk import faults
from resolveai_sdk.delivery import warn_once
from resolveai_sdk.errors import describe, rebuild
from resolveai_sdk.parallel import Strand, annotate
from resolveai_sdk.recording import Document, Effect, Layer, Place, here, milliseconds_since, only_open_run, place
from resolveai_sdk.restoring import restore
from resolveai_sdk.spans import Shape, Span
from resolveai_sdk.values import Copy, Json, plain

TRIAL_VARIABLE = "RESOLVEAI_TRIAL"
"""Set for the processes that an agent starts in a replay."""
CANCELLED_AFTER = "cancelled_after_seconds"
GRACE_SECONDS = 1.0
"""How much longer than in the recording a replayed agent may take to give up on a call."""


class Call(NamedTuple):
    name: str
    arguments: dict[str, Json]
    effect: Effect | None = None
    """None where the agent declares none, which counts as a write."""
    volatile: tuple[str, ...] = ()
    layer: Layer = "tool"
    ignored: tuple[str, ...] = ()
    """Parameters that are left out of `arguments`."""


class Answer(NamedTuple):
    output: Json = None
    error: str | dict[str, Json] | None = None
    types: Json = None
    """The recorded step's `attributes.types`."""


class Player(Protocol):
    """What stands in for the world during a replay."""

    snapshot: Json

    def answer(self, call: Call) -> Answer | None:
        """None lets the tool's body run. Raises `ReplayMiss` if there is no answer."""

    def refuse(self, reason: str) -> NoReturn:
        """End the trial, because the agent is about to do what a replay cannot allow."""


_player: Player | None = None

trial: dict[object, Any] = {}
"""What adapters keep in memory for as long as one player is installed."""


def install(player: Player | None) -> None:
    """For the whole process, so that no thread can slip past it."""
    global _player
    _player = player
    trial.clear()


def player() -> Player | None:
    return _player


def current() -> Place:
    """A replay has its process to itself, so there a call from any thread belongs to its run."""
    found = here()
    return only_open_run() if _player and not found.run else found


def unreplayable(reason: str) -> None:
    """A replay ends here. A recorded run goes on, and says why it cannot be replayed."""
    if _player:
        _player.refuse(reason)
    if (found := current()).run and not found.covered:
        found.run.lacks(reason)


class ToolCall(Span):
    """Making one records the call and asks the player. It raises a recorded or injected error, or a miss."""

    def __init__(self, call: Call, declared: Callable[[], object] = lambda: Any) -> None:
        outer = current()
        self._run, self._began = outer.run, time.perf_counter()
        self._step = _step(call, outer)
        self._strand: Strand | None = None
        self._patience: float | None = None
        self._replayed = call.effect != "pure" and not outer.covered
        self.inside = Place(outer.run, call.name, call.effect, covered=outer.covered or call.effect != "pure")
        if (outer.tool, outer.effect) == (call.name, call.effect):
            self._run = None  # An adapter and a decorator have both caught this call.
            return
        if self._run and self._replayed:
            self._strand = self._run.add_call(self._step)
        elif self._run:
            self._run.add(self._step)
        elif place.get().run:
            warn_once(
                f"{call.name} was called after its run had ended, so it is not recorded. See `resolveai_sdk.carry`."
            )
        if answer := self._injected(call, declared) or (_player.answer(call) if _player else None):
            self._serve(answer, declared)

    def returned(self, value: object) -> None:
        if not self._run:
            return
        result = Copy(value)
        self._finish(output=result.json, types=[*result.types, [[], self.shape]] if self.shape else result.types)
        if result.lost and self._replayed:
            self._run.lacks(
                f"The result of {self._step['name']} holds a {result.lost[0]}, which cannot be recorded. "
                "Return JSON values, dataclasses or pydantic models."
            )

    def raised(self, error: BaseException) -> None:
        if isinstance(error, Exception):
            self._finish(error=describe(error))
        elif type(error).__name__ == "CancelledError":
            # This is all that a tool sees of a timeout which its caller has set.
            waited = {CANCELLED_AFTER: round(time.perf_counter() - self._began, 3)}
            cancelled = {"type": "TimeoutError", "message": "The call was cancelled before it answered."}
            self._finish(error=cancelled | waited, types=[[[], self.shape]] if self.shape else None)

    def call(self, body: Callable[[], Any]) -> Any:
        if self._patience is not None and not self.shape:  # The tool is no longer asynchronous.
            raise rebuild(self._step["error"])
        return super().call(body)

    async def stand_in(self) -> Any:
        """A call that was cancelled gives no answer again, so that the caller's own timeout is what ends it."""
        if self._patience is not None:
            import asyncio

            await asyncio.sleep(self._patience)
            unreplayable(f"{self._step['name']} was cancelled in the recording, so nothing is known of its result.")
        return self.result

    def _injected(self, call: Call, declared: Callable[[], object]) -> Answer | None:
        if not self._run or not (fault := faults.take(call.name)):
            return None
        self._run.fields["fault_injected"] = True
        annotate(self._step, fault=fault)
        return Answer(faults.empty(declared()) if fault == "empty" else None, faults.ERRORS[fault])

    def _serve(self, answer: Answer, declared: Callable[[], object]) -> None:
        self.answered = True
        self.shape = next((shape for shape in get_args(Shape) if [[], shape] in (answer.types or ())), None)
        if answer.error is None:
            self._finish(output=answer.output, types=answer.types)
            self.result = restore(plain(answer.output), declared(), answer.types)
            return
        self._finish(error=answer.error, types=answer.types)
        if not (isinstance(answer.error, dict) and CANCELLED_AFTER in answer.error):
            raise rebuild(answer.error)
        self._patience = answer.error[CANCELLED_AFTER] + GRACE_SECONDS

    def _finish(self, types: Json = None, **result: Json) -> None:
        if types:
            annotate(self._step, types=types)
        self._step.update(result, duration_ms=milliseconds_since(self._began))
        self._step.pop("unanswered", None)
        if self._strand:
            self._strand.extend()


def _step(call: Call, outer: Place) -> Document:
    step: Document = {"layer": call.layer, "name": call.name, "input": call.arguments, "unanswered": True}
    if outer.covered and not _player:
        # A replay answers the outer tool and never gets here, so this is no part of the write history.
        return step | {"layer": "workflow", "attributes": {"inside": outer.tool}}
    if call.effect:
        step["effect"] = call.effect
    if call.volatile:
        step["attributes"] = {"volatile": list(call.volatile)}
    return step
