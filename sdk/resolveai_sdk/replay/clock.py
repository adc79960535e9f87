"""The recorded clock. It starts at the item's time and runs at the usual speed."""

import ctypes
import gc
import time
from collections.abc import Callable
from datetime import date, datetime, timezone, tzinfo
from typing import Any

_real_ns = time.time_ns
_offset_ns = 0


def set_to(timestamp: float) -> None:
    global _offset_ns
    _offset_ns = int(timestamp * 1e9) - _real_ns()


def install() -> None:
    """Before the agent is imported, so that `from time import time` gets this clock too."""
    strftime, localtime = time.strftime, _from_now(time.localtime)
    vars(time).update(
        time=staticmethod(_now),
        time_ns=lambda: _real_ns() + _offset_ns,
        gmtime=_from_now(time.gmtime),
        localtime=localtime,
        ctime=_from_now(time.ctime),
        strftime=lambda layout, when=None: strftime(layout, when or localtime()),
    )
    _patch(date, "today", lambda cls: cls.fromtimestamp(_now()))
    _patch(datetime, "now", _datetime_now)
    _patch(datetime, "utcnow", lambda cls: _datetime_now(cls, timezone.utc).replace(tzinfo=None))


def _now() -> float:
    return (_real_ns() + _offset_ns) / 1e9


def _datetime_now(cls: type[datetime], tz: tzinfo | None = None) -> datetime:
    return cls.fromtimestamp(_now(), tz)


def _from_now(convert: Callable[[float], Any]) -> Callable[..., Any]:
    # Like the built-in, it must not be bound when a class keeps it as an attribute, as `logging.Formatter` does.
    return staticmethod(lambda seconds=None: convert(_now() if seconds is None else seconds))


def _patch(kind: type, name: str, method: Callable[..., Any]) -> None:
    """Change the built-in class itself. A subclass in its place would fail `type(x) is datetime` in libraries."""
    gc.get_referents(vars(kind))[0][name] = classmethod(method)
    ctypes.pythonapi.PyType_Modified(ctypes.py_object(kind))
