"""Running a read tool's own body in a trial. The worker then says whether its answer stands."""

import inspect
import json
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from resolveai_sdk.errors import ReplayMiss, describe
from resolveai_sdk.interception import Answer, Outcome
from resolveai_sdk.replay.coverage import Coverage
from resolveai_sdk.replay.protocol import Missed, RealStands, Reply, Served, Tried, TryRead
from resolveai_sdk.run import Place, ReadAttempt, place
from resolveai_sdk.spans import Function
from resolveai_sdk.values import Copy, Json


class RemoteRead:
    """One call. The worker may have the tool tried on recorded arguments first, to see if it can be trusted."""

    def __init__(
        self, request: TryRead, again: Function, ask: Function, stopped: Callable[[], object], coverage: Coverage
    ) -> None:
        """`stopped` says whether the sandbox has stopped native code or a child process since the last look."""
        self._request, self._again, self._ask, self._stopped, self._coverage = request, again, ask, stopped, coverage
        self._results: list[Json] = []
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
        self._results.append(None if self._stopped() or attempt.stopped else _result(self._outcome))

    def _settled(self) -> Answer | Outcome:
        reply = self._ask(Tried(self._request.ticket, self._results, self._lines))
        return self._outcome if isinstance(reply, RealStands) else answer_in(reply)


def answer_in(reply: Reply | None) -> Answer:
    if not isinstance(reply, Served):
        raise ReplayMiss(reply.reason if isinstance(reply, Missed) else "The trial is over.")
    return Answer(reply.output, reply.error, reply.types)


def _result(outcome: Outcome) -> Json:
    """None for what cannot be compared. Paths lose the folder of this copy of the source, which no other shares."""
    if outcome.error is not None:
        return {"error": describe(outcome.error)} if isinstance(outcome.error, Exception) else None
    copy = Copy(outcome.value)
    if copy.lost:
        return None
    return {"output": json.loads(json.dumps(copy.json).replace(f"{Path.cwd()}/", "")), "types": copy.types or None}
