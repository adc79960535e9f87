"""Where a finished run goes: to whoever is capturing, or else to the server."""

import atexit
import os
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from resolveai_sdk.errors import log, warn_once
from resolveai_sdk.run import Document

if TYPE_CHECKING:
    from resolveai_sdk.sender.outbox import Outbox

EXIT_SECONDS = 2.0

_collectors: list[Callable[[Document], None]] = []
_outboxes: dict[tuple[str, str, str], "Outbox"] = {}
"""By server, token and agent. They are new after a fork, and emptied at exit."""
_lock = threading.Lock()


def start_sender(agent: str) -> "Outbox | None":
    """The agent's outbox, if runs go to a server. It also sends those that dead processes left, such as a pool's."""
    # The console's address, which is the one that `serve` prints, names the same server.
    url = os.environ.get("RESOLVEAI_URL", "").strip().rstrip("/").removesuffix("/admin")
    if _collectors or not url:
        return None
    key = url, os.environ.get("RESOLVEAI_TOKEN", "").strip(), agent
    if key not in _outboxes:
        # Imported late, because `urllib` and `ssl` take longer to load than the rest of the SDK.
        from resolveai_sdk.sender.outbox import Outbox

        with _lock:
            if not _outboxes:
                _flush_at_exit()
            if key not in _outboxes:
                _outboxes[key] = Outbox(*key)
    return _outboxes[key]


def deliver(run: Document) -> None:
    if _collectors:
        _collectors[-1](run)
        return
    try:
        if sender := start_sender(run["agent"]):
            sender.put(run)
        else:
            warn_once("RESOLVEAI_URL is not set, so runs are not sent to ResolveAI.")
    except Exception:
        log.exception("ResolveAI dropped the run %s.", run["id"])


def flush(timeout: float = 10.0) -> bool:
    """Wait until the server has every finished run, and say whether it has. Those it lacks are left in the spool."""
    deadline = time.monotonic() + timeout
    behind = [each for each in tuple(_outboxes.values()) if not each.flush(deadline)]
    return not behind


@contextmanager
def capture() -> Iterator[list[Document]]:
    """Collect the runs that finish in this process, unredacted, instead of sending them."""
    runs: list[Document] = []
    _collectors.append(runs.append)
    try:
        yield runs
    finally:
        _collectors.remove(runs.append)


def _flush_at_exit() -> None:
    # A multiprocessing child leaves by `os._exit`, which skips atexit.
    if (multiprocessing := sys.modules.get("multiprocessing")) and multiprocessing.parent_process():
        sys.modules["multiprocessing.util"].Finalize(None, flush, (EXIT_SECONDS,), exitpriority=0)
    else:
        atexit.unregister(flush)
        atexit.register(flush, EXIT_SECONDS)


def _forget_outboxes() -> None:
    """In a forked child. The parent sends its own runs, and its threads did not come along."""
    global _lock
    _lock = threading.Lock()
    _outboxes.clear()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_forget_outboxes)
