"""Errors: the SDK's own warnings, and a tool's exceptions as JSON and back, so that a replay raises the same."""

import functools
import logging
import sys
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from resolveai_sdk.restoration import restore
from resolveai_sdk.values import Copy, Json, class_name, loaded_class, plain

CONTROL_FLOW = ("ApprovalRequired", "CallDeferred", "GraphInterrupt", "ParentCommand")
"""Exceptions by which a framework's tool pauses or hands over. Nothing has failed."""
VALIDATION_ERROR = "pydantic_core._pydantic_core:ValidationError"
MAX_RESPONSE_BYTES = 64 * 1024

log = logging.getLogger("resolveai")


class ToolError(Exception):
    """A recorded or injected tool error that has no class of its own."""


class ReplayMiss(BaseException):
    """A replay cannot go on. Not an `Exception`, which frameworks catch and show to the model."""


@functools.cache
def warn_once(message: str) -> None:
    log.warning(message)


def describe(error: BaseException) -> dict[str, Json]:
    """`type` and `message`, then whatever else it takes to raise the same again. Never raises."""
    kind = type(error)
    described: dict[str, Json] = {"type": kind.__qualname__, "message": _message(error)}
    if kind.__module__ != "builtins":
        described["module"] = kind.__module__
    if kind.__name__ in CONTROL_FLOW:
        described["control_flow"] = True
    for details in (_contents, _members, _response):
        with suppress(Exception):
            described |= details(error)
    return described


def rebuild(recorded: str | dict[str, Json]) -> Exception:
    """An exception of the recorded class if the agent has loaded it, and else a `ToolError`."""
    if isinstance(recorded, str):
        return ToolError(recorded)
    message = str(recorded.get("message", recorded))
    kind = loaded_class(f"{recorded.get('module', 'builtins')}:{recorded.get('type')}")
    if kind is None and "module" not in recorded:  # A person named it, and need not know where it is defined.
        kind = next((each for each in _subclasses(Exception) if each.__qualname__ == recorded.get("type")), None)
    if kind and issubclass(kind, Exception):
        with suppress(Exception):
            return _instance(kind, recorded, message)
    return ToolError(message)


def _subclasses(kind: type) -> Iterator[type]:
    children: list[type] = type.__subclasses__(kind)
    for each in children:
        yield each
        yield from _subclasses(each)


def _contents(error: BaseException) -> dict[str, Json]:
    parts = {name: value for name, value in vars(error).copy().items() if not name.startswith("_")}
    contents: dict[str, Json] = {"fields": {name: value for name, value in parts.items() if not Copy(value).lost}}
    if (arguments := Copy(list(error.args))).json != [_message(error)] and not arguments.lost:
        contents["args"] = list(error.args)
    copy = Copy(contents)
    return {name: value for name, value in (copy.json | {"types": copy.types}).items() if value or name == "args"}


def _members(error: Any) -> dict[str, Json]:
    """Two common kinds of exception are lists of others, and cannot be made without them."""
    kind: type = type(error)
    if class_name(kind) == VALIDATION_ERROR:
        return {"title": error.title, "invalid": plain(error.errors(include_url=False, include_context=False))}
    return {"title": error.message, "exceptions": [describe(each) for each in error.exceptions]}


def _response(error: Any) -> dict[str, Json]:
    """What agents read of a failed HTTP response. Its body only if that has arrived: reading it may block."""
    response = getattr(error, "response", None)
    status = getattr(error, "status_code", None) or getattr(response, "status_code", None)
    body = getattr(response, "_content", None)
    found = {
        "status": status,
        "retry_after": getattr(response, "headers", {}).get("retry-after"),
        "response": body[:MAX_RESPONSE_BYTES].decode(errors="replace") if isinstance(body, bytes) else None,
    }
    return {name: plain(value) for name, value in found.items() if value} if isinstance(status, int) else {}


def _instance(kind: Any, recorded: dict[str, Json], message: str) -> Exception:
    contents = restore(plain(recorded), types=recorded.get("types"))
    arguments = contents.get("args", [message])
    if "invalid" in recorded:
        return _validation_error(recorded)
    if "exceptions" in recorded:
        arguments = [recorded["title"], [rebuild(each) for each in recorded["exceptions"]]]
    error = _made(kind, arguments)
    if _message(error) != message:
        namespace = {"__str__": lambda _: message, "__module__": kind.__module__, "__qualname__": kind.__qualname__}
        error = _made(type(kind.__name__, (kind,), namespace), arguments)
    vars(error).update(contents.get("fields", {}))
    if "status" in recorded:
        vars(error).setdefault("response", _Response(recorded))
    return error


def _made(kind: type[Exception], arguments: list[Any]) -> Exception:
    """Not through the class's own `__init__`, which often wants a live object such as an HTTP response."""
    error = kind.__new__(kind, *arguments)
    BaseException.__init__(error, *arguments)
    return error


def _validation_error(recorded: dict[str, Json]) -> Exception:
    core: Any = sys.modules["pydantic_core"]
    invalid = [
        {"type": core.PydanticCustomError(each["type"], each["msg"]), "loc": tuple(each["loc"]), "input": each["input"]}
        for each in recorded["invalid"]
    ]
    error: Exception = core.ValidationError.from_exception_data(recorded["title"], invalid)
    return error


class _Response:
    def __init__(self, recorded: dict[str, Json]) -> None:
        from email.message import Message

        self.status_code, self.text = recorded["status"], recorded.get("response", "")
        self.content = self.text.encode()
        self.headers = Message()  # It ignores the case of a name.
        if "retry_after" in recorded:
            self.headers["Retry-After"] = recorded["retry_after"]

    def json(self) -> Json:
        import json

        return json.loads(self.text)


def _message(error: BaseException) -> str:
    try:
        return str(error)
    except Exception:
        return ""
