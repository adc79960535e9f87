"""Background work. The database is the truth about what is due; the broker only carries ids."""

from collections.abc import Callable
from datetime import timedelta
from functools import partial
from typing import TYPE_CHECKING, Any, Literal, ParamSpec, TypeAlias

from celery import Celery
from django.db import transaction
from django.utils import timezone

from resolveai.kernel.models import Schedule

if TYPE_CHECKING:
    from celery import Task

P = ParamSpec("P")
Queue: TypeAlias = Literal["ingest", "replay", "gates"]

app = Celery("resolveai")
app.config_from_object("django.conf:settings", namespace="CELERY")
app.autodiscover_tasks()

_periodic: dict[str, timedelta] = {}


def background(queue: Queue) -> "Callable[[Callable[P, None]], Task[P, None]]":
    """Declare a task. It takes ids, and must be harmless when it is delivered twice."""
    return app.task(queue=queue)


def periodic(queue: Queue, *, every: timedelta) -> "Callable[[Callable[[], None]], Task[[], None]]":
    """Declare a task that one process sends each period: a sweep that re-sends overdue work, say."""

    def declare(function: Callable[[], None]) -> "Task[[], None]":
        task = background(queue)(function)
        _periodic[task.name] = every
        return task

    return declare


def enqueue(task: "Task[Any, None]", *ids: int | str) -> None:
    """Send once the transaction commits. If the broker is away, the task's sweep sends it later."""
    transaction.on_commit(partial(task.delay, *ids), robust=not app.conf.task_always_eager)


def send_due() -> None:
    """Send each periodic task whose time has come, unless another process just did."""
    app.loader.import_default_modules()
    now = timezone.now()
    due_at = dict(Schedule.objects.values_list("task", "due_at"))
    for name, every in _periodic.items():
        if name not in due_at:
            Schedule.objects.get_or_create(task=name, defaults={"due_at": now})
        elif due_at[name] > now:
            continue
        if Schedule.objects.filter(task=name, due_at__lte=now).update(due_at=now + every):
            app.tasks[name].delay()


def run_tasks_in_place() -> None:
    """Make this process do its own tasks, as soon as they are sent. For commands."""
    app.conf.update(CELERY_TASK_ALWAYS_EAGER=True, CELERY_TASK_EAGER_PROPAGATES=True)
