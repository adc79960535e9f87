"""Making a tool fail on purpose, to see what the agent does about it."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from itertools import repeat
from typing import Literal, TypeAlias, get_origin

from resolveai_sdk.values import Json

Fault: TypeAlias = Literal["timeout", "error", "empty"]

ERRORS: dict[Fault, Json] = {
    "timeout": {"type": "TimeoutError", "message": "The call timed out."},
    "error": {"type": "ToolError", "module": "resolveai_sdk.errors", "message": "The service failed."},
    "empty": None,
}

planned: ContextVar[dict[str, Iterator[Fault]] | None] = ContextVar("resolveai_faults", default=None)


@contextmanager
def inject(tool: str, fault: Fault, *, times: int | None = None) -> Iterator[None]:
    """Within the block, `tool` fails without running: every time, or its first `times` calls."""
    if fault not in ERRORS:
        raise ValueError(f"A fault is one of {', '.join(ERRORS)}, not {fault!r}.")
    token = planned.set((planned.get() or {}) | {tool: repeat(fault) if times is None else repeat(fault, times)})
    try:
        yield
    finally:
        planned.reset(token)


def empty(declared: object) -> Json:
    """Nothing, in the shape of a tool's declared result."""
    kind = get_origin(declared) or declared
    return {} if kind is dict else "" if kind is str else [] if kind in (list, tuple, set, Sequence) else None


def take(tool: str) -> Fault | None:
    plan = planned.get()
    return next(plan[tool], None) if plan and tool in plan else None
