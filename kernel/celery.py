"""The Celery app, which carries every app's tasks from servers to workers."""

import logging
import time

from celery import Celery
from django.utils import timezone
from django.utils.module_loading import autodiscover_modules
from kombu.exceptions import OperationalError

from kernel.models import Schedule
from kernel.tasks import Task, periods, queues

log = logging.getLogger(__name__)


def new_app(*, current: bool = False) -> Celery:
    # Celery's Django fix-up would open a new database connection for every task.
    made = Celery("resolveai", fixups=[], set_as_current=current)
    made.config_from_object("django.conf:settings", namespace="CELERY")
    made.backend_cls = "disabled"  # a setting would yield to another program's CELERY_RESULT_BACKEND
    return made


autodiscover_modules("tasks")
app = new_app(current=True)
_registered = {task: app.task(shared=False)(task) for task in queues}
_resting_until = 0.0


def send(task: Task, *ids: int | str) -> None:
    """A broker that hangs is left alone for four times as long as it took, so that it slows few requests."""
    global _resting_until
    if (began := time.monotonic()) < _resting_until:
        return
    try:
        _registered[task].apply_async(ids, queue=queues[task], headers={"sent_at": str(time.time())})
    except OperationalError:
        _resting_until = (now := time.monotonic()) + 4 * (now - began)
        log.warning("The broker is away, so %s waits for its sweep.", _registered[task].name)


def send_due() -> None:
    """Send each periodic task whose time has come, unless another process just did.

    Celery's beat must run in exactly one process, and nothing would be swept while that one was down.
    """
    now = timezone.now()
    due_at = dict(Schedule.objects.values_list("task", "due_at"))
    for task, every in periods.items():
        if (name := _registered[task].name) not in due_at:
            Schedule.objects.get_or_create(task=name, defaults={"due_at": now})
        elif due_at[name] > now:
            continue
        if Schedule.objects.filter(task=name, due_at__lte=now).update(due_at=now + every):
            send(task)
