"""The one point that every tool call passes, whether a decorator or an adapter caught it."""

import time
from collections.abc import Awaitable, Callable, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple, NoReturn, Protocol, get_args

from resolveai_sdk import faults
from resolveai_sdk.errors import ToolError, describe, rebuild, warn_once
from resolveai_sdk.parallel import Strand, annotate
from resolveai_sdk.restoration import loss, restore
from resolveai_sdk.run import Document, Effect, Layer, Place, here, milliseconds_since, only_open_run, place
from resolveai_sdk.spans import Function, Shape, Span
from resolveai_sdk.values import Copy, Json, plain

TRIAL_VARIABLE = "RESOLVEAI_TRIAL"
"""Set for the processes that an agent starts in a replay."""
CANCELLED_AFTER = "cancelled_after_seconds"
RETURNED = "returned"
"""In the error of a call that reported its failure as a result: that result."""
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
    context: Mapping[str, object] = {}
    """What the tool is given besides."""
    again: Function | None = None
    """Runs the body in the same context on a dictionary of other arguments. Without it, no replay runs a read."""
    defaults: Callable[[], dict[str, Json]] = dict
    """What each argument is when it is left out. Only a replay asks."""


@dataclass
class Answer:
    """What a call gave, as JSON: an output or an error."""

    output: Json = None
    error: str | dict[str, Json] | None = None
    types: Json = None
    """The recorded step's `attributes.types`."""


class Outcome(NamedTuple):
    """How a tool's own body ended."""

    value: Any = None
    error: BaseException | None = None

    def unwrap(self) -> Any:
        if self.error is not None:
            raise self.error
        return self.value


class RealRead(Protocol):
    """A call that is answered only once its body has been tried."""

    def run(self, body: Function, inside: Place) -> Answer | Outcome: ...

    async def run_async(self, body: Function, inside: Place) -> Answer | Outcome: ...


class Player(Protocol):
    """What stands in for the world during a replay."""

    snapshot: Json

    def answer(self, call: Call) -> Answer | RealRead | None:
        """The call's answer, or None to let the tool's body run. Raises `ReplayMiss` if there is no answer."""

    def refuse(self, reason: str) -> NoReturn:
        """End the trial, because the agent is about to do what a replay cannot allow."""


_player: Player | None = None

trial: dict[object, Any] = {}
"""What adapters keep in memory for as long as one player is installed."""


def install(player: Player | None) -> None:
    """Set the player for the whole process, so that no thread can slip past it."""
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
    if attempt := current().attempt:
        attempt.stop()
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
        self._declared = declared
        self._real: RealRead | None = None
        # An adapter and a decorator may both catch one call.
        again = (outer.tool, outer.effect) == (call.name, call.effect)
        covered = outer.covered or call.effect != "pure"
        self.inside = Place(outer.run, call.name, call.effect, covered, outer.failures if again else [], outer.attempt)
        if outer.attempt and call.name != outer.tool and call.effect not in ("read", "pure"):
            outer.attempt.stop()
        if again or outer.attempt:
            self._run = None
            return
        if self._run and self._replayed:
            self._strand = self._run.add_call(self._step)
        elif self._run:
            self._run.add(self._step)
        elif place.get().run:
            warn_once(
                f"{call.name} was called after its run had ended, so it is not recorded. See `resolveai_sdk.carry`."
            )
        answer = self._injected(call, declared) or (_player.answer(call) if _player else None)
        if isinstance(answer, Answer):
            self._serve(answer)
        else:
            self._real = answer

    def returned(self, value: object) -> None:
        if not self._run:
            return
        result = Copy(value)
        types = [*result.types, [[], self.shape]] if self.shape else result.types
        if failure := _failure_in(result.json, self.inside.failures):
            self._finish(error=describe(failure) | {RETURNED: result.json}, types=types)
        else:
            self._finish(output=result.json, types=types)
        if self._replayed and (lost := loss(result, self._declared)):
            self._run.lacks(
                f"The result of {self._step['name']} holds a {lost}, which cannot be recorded. "
                "Return JSON values, or dataclasses or pydantic models that a module defines."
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
        if real := self._real:
            body = self._settled(real.run(body, self.inside)).unwrap
        if self._patience is not None and not self.shape:  # The tool is no longer asynchronous.
            raise rebuild(self._step["error"])
        return super().call(body)

    async def call_async(self, body: Callable[[], Awaitable[Any]]) -> Any:
        if real := self._real:
            outcome = self._settled(await real.run_async(body, self.inside))

            async def body() -> Any:
                return outcome.unwrap()

        return await super().call_async(body)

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

    def _settled(self, result: Answer | Outcome) -> Outcome:
        self._real = None
        if isinstance(result, Outcome):
            return result
        self._serve(result)
        return Outcome(self.result)

    def _serve(self, answer: Answer) -> None:
        self.answered = True
        self.shape = next((shape for shape in get_args(Shape) if [[], shape] in (answer.types or ())), None)
        if answer.error is None:
            self._finish(output=answer.output, types=answer.types)
            self.result = restore(plain(answer.output), self._declared(), answer.types)
            return
        self._finish(error=answer.error, types=answer.types)
        if isinstance(answer.error, dict) and RETURNED in answer.error:
            self.result = restore(plain(answer.error[RETURNED]), self._declared(), answer.types)
            return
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


def _failure_in(result: Json, failures: list[Exception] | None) -> Exception | None:
    """MCP reports a tool's failure as a result, which a framework or the agent's own wrapper then hands on."""
    flagged = isinstance(result, dict) and "content" in result and (result.get("isError") or result.get("is_error"))
    return failures[-1] if failures else ToolError("The MCP server reported an error.") if flagged is True else None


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
