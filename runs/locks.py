"""How stores keep out of each other's way on PostgreSQL. On SQLite there is one writer at a time anyway.

New runs are rows that nothing refers to yet, so any number of stores add them at once, and the unique key on a run's
id settles a race. What must not overlap with a store waits for those under way, and keeps new ones out.
This lock always comes before the ledger's, which a store of new runs waits for only to reopen a fixed failure.
"""

from collections.abc import Iterator
from contextlib import contextmanager

from django.db import DatabaseError, IntegrityError, connection, transaction

from kernel.ledger import take_turn
from kernel.locks import advisory
from runs.models import Run

_LOCK = 0x73746F72696E67  # any number that no other user of the database takes
_DEADLOCK = "40P01"


@contextmanager
def beside_other_stores() -> Iterator[None]:
    """A transaction that only adds new runs."""
    with transaction.atomic():
        advisory("pg_advisory_xact_lock_shared", _LOCK)
        yield


@contextmanager
def without_other_stores() -> Iterator[None]:
    """A transaction that may read and replace stored runs. Inside another, it has the ledger's turn alone."""
    is_outermost = not connection.in_atomic_block
    with transaction.atomic():
        if is_outermost:
            advisory("pg_advisory_xact_lock", _LOCK)
        take_turn()
        yield


def lost_a_race(error: DatabaseError) -> bool:
    """Whether another store added one of the same runs or cases meanwhile."""
    return isinstance(error, IntegrityError) or getattr(error.__cause__, "sqlstate", None) == _DEADLOCK


def settled_key(after: int) -> int:
    """A key below which no run will still appear. Stores commit in any order, so the newest key alone is not one."""
    newest = Run.objects.order_by("pk").values_list("pk", flat=True).last() or 0
    if newest > after and connection.vendor == "postgresql":
        with transaction.atomic():
            advisory("pg_advisory_xact_lock", _LOCK)
        with transaction.atomic():  # apart, so that a long wait here holds up no store
            take_turn()
    return newest
