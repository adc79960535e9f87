"""Background work. The database is the truth about what is due; the broker only carries ids."""

from collections.abc import Callable
from datetime import timedelta
from functools import partial
from typing import Literal, TypeAlias, TypeVar, get_args

from django.db import transaction

Task: TypeAlias = Callable[..., None]
T = TypeVar("T", bound=Task)
Queue: TypeAlias = Literal["ingest", "replay", "gates"]
QUEUES: tuple[Queue, ...] = get_args(Queue)

queues: dict[Task, Queue] = {}
periods: dict[Task, timedelta] = {}
_in_place = False


def background(queue: Queue) -> Callable[[T], T]:
    """Declare a task. It takes ids, and must be harmless when it is delivered twice."""

    def declare(task: T) -> T:
        queues[task] = queue
        return task

    return declare


def periodic(queue: Queue, *, every: timedelta) -> Callable[[T], T]:
    """Declare a task that one process sends each period: a sweep that re-sends overdue work, say."""

    def declare(task: T) -> T:
        periods[task] = every
        return background(queue)(task)

    return declare


def enqueue(task: Task, *ids: int | str) -> None:
    """Send once the transaction commits. If the broker is away, the task's sweep sends it later."""
    transaction.on_commit(partial(_dispatch, task, *ids))


def run_tasks_in_place(in_place: bool = True) -> None:
    """Make this process do its own tasks, as soon as they are sent. For commands."""
    global _in_place
    _in_place = in_place


def tasks_run_in_place() -> bool:
    return _in_place


def _dispatch(task: Task, *ids: int | str) -> None:
    if _in_place:
        task(*ids)
    else:
        # Imported late: a command has no use for Celery, which would add a sixth to its start-up.
        from kernel.celery import send

        send(task, *ids)
