"""Carrying a run into the threads that work for it.

A new thread starts with no context, and a pool's threads serve one run after another, so both are told
whose work they do. Only the SDK's own variables travel: the agent's see no change.
"""

import functools
import threading
from collections.abc import Callable
from typing import Any

from resolveai_sdk.faults import planned
from resolveai_sdk.recording import place


@functools.cache
def carry_runs() -> None:
    from concurrent.futures import ThreadPoolExecutor

    start, submit = threading.Thread.start, ThreadPoolExecutor.submit

    @functools.wraps(start)
    def start_in_run(thread: threading.Thread) -> None:
        if place.get().run:
            vars(thread)["run"] = _carried(thread.run)
        start(thread)

    @functools.wraps(submit)
    def submit_in_run(pool: ThreadPoolExecutor, work: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Any:
        return submit(pool, _carried(work), *args, **kwargs)

    threading.Thread.start = start_in_run  # type: ignore[method-assign, assignment]
    ThreadPoolExecutor.submit = submit_in_run  # type: ignore[method-assign, assignment]


def _carried(work: Callable[..., Any]) -> Callable[..., Any]:
    origin, faults = place.get(), planned.get()

    def in_place(*args: Any, **kwargs: Any) -> Any:
        # Work that comes from outside any run says so too: its thread may have been started within one.
        place.set(origin)
        planned.set(faults)
        return work(*args, **kwargs)

    return in_place
