"""Work that an agent goes on with after its reply, in a thread or a task. A trial's end would cut it off unseen."""

import queue
import sys
import threading
import time
import traceback
from collections.abc import Callable, Iterable
from types import CodeType
from typing import Any

from resolveai_sdk.replay.memory import WORK
from resolveai_sdk.replay.notes import LATE

NETWORK = "the network"
PATIENCE = 1.0
"""Seconds."""
_PAUSE = 0.01


class Background:
    """One turn's. No run records such work, so what it tries is noted as a write, to compare with the baseline's."""

    def __init__(self, sandbox: str, note: Callable[[str], None]) -> None:
        self.has_replied = False
        self._sandbox, self._note = sandbox, note
        self._resting = self._positions()

    def tried(self, what: str) -> None:
        """A library's own thread, such as one that sends telemetry, would come by chance."""
        if threading.current_thread() is threading.main_thread() or threading.get_ident() in self._positions():
            self._note(what + LATE)

    async def await_tasks(self) -> None:
        import asyncio

        self.has_replied = True
        deadline = time.monotonic() + PATIENCE
        await asyncio.sleep(0)
        while self._is_busy(asyncio.all_tasks() - {asyncio.current_task()}) and self._has_time(deadline):
            await asyncio.sleep(_PAUSE)

    def await_threads(self) -> None:
        self.has_replied = True
        deadline = time.monotonic() + PATIENCE
        while threading.active_count() > 1:
            time.sleep(_PAUSE)  # Work that has just been handed over has yet to begin.
            if self._positions().items() <= self._resting.items() or not self._has_time(deadline):
                break

    def _has_time(self, deadline: float) -> bool:
        """Work that outlasts the wait is noted, since nothing shows what it would do."""
        if is_late := time.monotonic() > deadline:
            self._note(WORK)
        return not is_late

    def _is_busy(self, tasks: Iterable[Any]) -> bool:
        return any(self._is_own(frame.f_code) for task in tasks for frame in task.get_stack())

    def _positions(self) -> dict[int, tuple[CodeType, int]]:
        """Where each thread that works for the agent stands. One that waits on a queue has no work."""
        found = {}
        for thread, top in sys._current_frames().items():
            stack = [(frame.f_code, line) for frame, line in traceback.walk_stack(top)]
            work = [(code, line) for code, line in stack if self._is_own(code) or _is_handed_over(code)]
            is_idle = any(code is queue.Queue.get.__code__ for code, _ in stack)
            if work and not is_idle and thread != threading.main_thread().ident:
                found[thread] = work[0]
        return found

    def _is_own(self, code: CodeType) -> bool:
        return code.co_filename.startswith(self._sandbox)


def _is_handed_over(code: CodeType) -> bool:
    """Whether it is a timer's, or runs what was submitted to a pool."""
    in_pool = code.co_name == "run" and code.co_filename.endswith("concurrent/futures/thread.py")
    return in_pool or code is threading.Timer.run.__code__
