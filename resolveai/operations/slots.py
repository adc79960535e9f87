"""A slot runs one task at a time, from one queue, on a thread of its own."""

import logging
import time
from threading import Thread
from typing import Any

from celery import signals
from celery.bootsteps import CLOSE  # type: ignore[attr-defined]
from celery.worker import WorkController
from django.db import close_old_connections, connections

from kernel.celery import app, new_app
from kernel.tasks import Queue

log = logging.getLogger("resolveai.task")


class Slot(Thread):
    """A whole Celery worker with the `solo` pool.

    One shared pool would let a long batch fill every thread, and would hold messages that an idle
    process could have taken. A slot asks the broker for a message only when it is free.
    """

    def __init__(self, queue: Queue, name: str) -> None:
        super().__init__(name=name, daemon=True)
        # Celery keeps the choice of queues on the app, so each slot has its own, over the same tasks.
        own = new_app()
        own.tasks.update(app.tasks)
        self.worker: Any = WorkController(
            app=own,
            hostname=name,
            queues=[queue],
            pool_cls="solo",
            concurrency=1,
            use_eventloop=False,
            without_gossip=True,
            without_heartbeat=True,
            without_mingle=True,
        )

    def run(self) -> None:
        try:
            self.worker.start()
        finally:
            self.worker.stop()
            connections.close_all()

    def close(self) -> None:
        """Take no more. The task in hand is finished and acknowledged before the thread ends."""
        self.worker.consumer.blueprint.state = CLOSE


@signals.task_prerun.connect
def _before(task: Any, **_: Any) -> None:
    task.request.started = time.monotonic()
    close_old_connections()


@signals.task_postrun.connect
def _after(task: Any, args: Any, state: str, **_: Any) -> None:
    seconds = round(time.monotonic() - task.request.started, 3)
    log.info("task", extra={"facts": {"task": task.name, "ids": args, "state": state, "seconds": seconds}})


@signals.task_failure.connect
def _failed(sender: Any, args: Any, exception: BaseException, **_: Any) -> None:
    log.error("task failed", exc_info=exception, extra={"facts": {"task": sender.name, "ids": args}})
