"""Locks between processes. Each goes with its holder, however that ends."""

import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress

from django.db import Error, connection
from filelock import FileLock, Timeout

from kernel.home import home


def advisory(function: str, key: int) -> bool:
    """Call one of PostgreSQL's advisory lock functions. SQLite's immediate transactions take turns anyway."""
    if connection.vendor != "postgresql":
        return True
    with connection.cursor() as cursor:
        cursor.execute(f"SELECT {function}(%s)", [key])
        return bool(cursor.fetchone()[0])


@contextmanager
def unless_busy(work: str) -> Iterator[bool]:
    """True if no other process is at this work. It only saves effort: doing it twice must still be harmless."""
    with ExitStack() as stack:
        if connection.vendor == "postgresql":
            if is_free := advisory("pg_try_advisory_lock", key := zlib.crc32(work.encode())):
                stack.callback(_release, key)
        else:
            is_free = False
            with suppress(Timeout):
                is_free = bool(stack.enter_context(FileLock(home() / f"{work}.lock", timeout=0)))
        yield is_free


def _release(key: int) -> None:
    with suppress(Error):  # a connection that broke has let go
        advisory("pg_advisory_unlock", key)
