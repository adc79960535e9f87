"""Exceptions as JSON, and back, so that a replay raises what the tool raised."""

from contextlib import suppress

from resolveai_sdk.restoring import loaded_class, restore
from resolveai_sdk.values import Copy, Json, plain

CONTROL_FLOW = ("ApprovalRequired", "CallDeferred", "GraphInterrupt", "ParentCommand")
"""Exceptions by which a framework's tool pauses or hands over. Nothing has failed."""


class ToolError(Exception):
    """A recorded or injected tool error that has no class of its own."""


class ReplayMiss(BaseException):
    """A replay cannot go on. Not an `Exception`, which frameworks catch and show to the model."""


def describe(error: BaseException) -> dict[str, Json]:
    """`type` and `message`, then whatever else it takes to raise the same again. Never raises."""
    kind = type(error)
    described: dict[str, Json] = {"type": kind.__qualname__, "message": _message(error)}
    if kind.__module__ != "builtins":
        described["module"] = kind.__module__
    arguments = Copy(list(error.args))
    if arguments.json != [described["message"]] and not arguments.lost:
        described |= {"args": arguments.json} | ({"types": arguments.types} if arguments.types else {})
    copies = {name: Copy(value) for name, value in vars(error).copy().items() if not name.startswith("_")}
    if fields := {name: copy.json for name, copy in copies.items() if not (copy.lost or copy.types)}:
        described["fields"] = fields
    if isinstance(status := _status(error), int):
        described["status"] = status
    if kind.__name__ in CONTROL_FLOW:
        described["control_flow"] = True
    return described


def rebuild(recorded: str | dict[str, Json]) -> Exception:
    """An exception of the recorded class if the agent has loaded it, and else a `ToolError`."""
    if isinstance(recorded, str):
        return ToolError(recorded)
    message = str(recorded.get("message", recorded))
    kind = loaded_class(f"{recorded.get('module', 'builtins')}:{recorded.get('type')}")
    if kind and issubclass(kind, Exception):
        with suppress(Exception):
            return _instance(kind, recorded, message)
    return ToolError(message)


def _instance(kind: type[Exception], recorded: dict[str, Json], message: str) -> Exception:
    # Not through `__init__`, which often wants a live object such as an HTTP response.
    arguments = restore(plain(recorded.get("args", [message])), types=recorded.get("types"))
    error = kind.__new__(kind, *arguments)
    error.args = tuple(arguments)
    if _message(error) != message:
        namespace = {"__str__": lambda _: message, "__module__": kind.__module__, "__qualname__": kind.__qualname__}
        error = kind.__new__(type(kind.__name__, (kind,), namespace), *arguments)
    vars(error).update(recorded.get("fields", {}))
    if "status" in recorded:
        from types import SimpleNamespace

        vars(error).setdefault("response", SimpleNamespace(status_code=recorded["status"]))
    return error


def _message(error: BaseException) -> str:
    try:
        return str(error)
    except Exception:
        return ""


def _status(error: BaseException) -> object:
    with suppress(Exception):
        return getattr(error, "status_code", None) or getattr(getattr(error, "response", None), "status_code", None)
    return None
