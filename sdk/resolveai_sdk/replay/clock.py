"""The recorded clock. It starts at the item's time and runs at the usual speed."""

import ctypes
import gc
import time
from collections.abc import Callable
from datetime import date, datetime, timezone
from typing import Any

_real_ns = time.time_ns
_offset_ns = 0


def set_to(timestamp: float) -> None:
    global _offset_ns
    _offset_ns = int(timestamp * 1e9) - _real_ns()


class _Reading:
    """Like the built-in that it replaces, it is not bound by a class that keeps it, and is copied by its name."""

    def __init__(self, name: str, read: Callable[..., Any]) -> None:
        self.__module__, self.__name__, self.__wrapped__ = "time", name, read

    def __call__(self, *args: Any) -> Any:
        return self.__wrapped__(*args)

    def __reduce__(self) -> str:
        return self.__name__


def install() -> None:
    """Replace the clock before the agent is imported, so that `from time import time` gets this clock too."""
    strftime = time.strftime
    readings = {name: _from_now(getattr(time, name)) for name in ("gmtime", "localtime", "ctime")}
    readings["time"] = _now
    readings["time_ns"] = lambda: _real_ns() + _offset_ns
    readings["strftime"] = lambda layout, when=None: strftime(layout, when or time.localtime())
    vars(time).update({name: _Reading(name, read) for name, read in readings.items()})
    _patch(date, "today", lambda cls: cls.fromtimestamp(_now()))
    _patch(datetime, "now", lambda cls, tz=None: cls.fromtimestamp(_now(), tz))
    _patch(datetime, "utcnow", lambda cls: cls.now(timezone.utc).replace(tzinfo=None))


def _now() -> float:
    return (_real_ns() + _offset_ns) / 1e9


def _from_now(convert: Callable[[float], Any]) -> Callable[..., Any]:
    return lambda seconds=None: convert(_now() if seconds is None else seconds)


def _patch(kind: type, name: str, method: Callable[..., Any]) -> None:
    """Change the built-in class itself. A subclass in its place would fail `type(x) is datetime` in libraries."""
    method.__name__ = name
    gc.get_referents(vars(kind))[0][name] = classmethod(method)
    ctypes.pythonapi.PyType_Modified(ctypes.py_object(kind))
