"""Telling which tool calls ran side by side. Their order is chance, so a replay must not insist on it."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from resolveai_sdk.values import Json

Step = dict[str, Json]

_wave: ContextVar[object] = ContextVar("resolveai_wave", default=None)


@contextmanager
def wave(key: object) -> Iterator[None]:
    """Calls under equal keys were started together, even if a quick one is over before the next begins."""
    token = _wave.set(key)
    try:
        yield
    finally:
        _wave.reset(token)


def annotate(step: Step, **attributes: Json) -> None:
    step.setdefault("attributes", {}).update(attributes)


class Groups:
    """Gives the steps of each such group one number, as `attributes.together`."""

    def __init__(self) -> None:
        self.lock = threading.RLock()
        """Held while a call is added, so that the members of a group follow one another."""
        self._first: Step = {}
        self._wave: object = None
        self._all_running = False
        self._count = 0

    def begin(self, step: Step) -> None:
        started_by = _wave.get()
        if self._all_running or (started_by is not None and started_by == self._wave):
            self._count += "together" not in self._first.get("attributes", ())
            annotate(self._first, together=self._count)
            annotate(step, together=self._count)
        else:
            self._first, self._wave, self._all_running = step, started_by, True

    def end(self) -> None:
        """What begins from now on may depend on this call's result."""
        self._all_running = False
