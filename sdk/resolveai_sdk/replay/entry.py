"""Importing a revision's entry point from the revision's own copy of the source, and calling it."""

import importlib
import inspect
import sys
from collections.abc import AsyncIterator, Awaitable
from functools import reduce
from pathlib import Path
from typing import Any

from resolveai_sdk.agents import INPUT_TYPES, agent
from resolveai_sdk.arguments import Parameters, signature
from resolveai_sdk.delivery import capture
from resolveai_sdk.errors import describe
from resolveai_sdk.instrumentation import unfitted
from resolveai_sdk.interception import player, unreplayable
from resolveai_sdk.replay.background import Background
from resolveai_sdk.run import Document, Run
from resolveai_sdk.spans import Function
from resolveai_sdk.values import Json, plain, renamed_modules


def arrange_path(source: str, original: str, server: str, libraries: dict[str, str]) -> None:
    """The copy stands in for the folders that it was taken from, and the server's apps are out of reach."""
    kept = []
    for path in (Path(entry).resolve() for entry in sys.path):
        if path.is_relative_to(original) and not _is_installed(path):
            kept.append(Path(source) / path.relative_to(original))
        elif path != Path(server):
            kept.append(Path(libraries.get(str(path), path)))
    sys.path[:] = dict.fromkeys(map(str, (source, Path(source, "src"), *kept, *libraries.values())))
    sys.path_importer_cache.clear()


def load(entry: str, source: str, original: str) -> Any:
    """`entry` is `module:name`, and the module may be given as a file."""
    module, _, name = entry.partition(":")
    if module.endswith(".py"):
        sys.path.insert(0, str(Path(source, module).parent))
        module = Path(module).stem
    already = set(sys.modules)
    found = reduce(getattr, name.split("."), importlib.import_module(module))
    for loaded in {module, *(sys.modules.keys() - already)} if source != original else ():
        file = Path(_file_of(loaded) or "/")
        stray = file.is_relative_to(original) and not _is_installed(file) and not loaded.startswith("resolveai_sdk")
        if (stray or loaded == module) and not file.is_relative_to(source):
            raise ImportError(f"{loaded} was loaded from {file}, which is not in this revision's copy of `source`")
    return found


def takes_history(entry: Any) -> bool:
    return not {"history", "messages"}.isdisjoint(signature(entry).parameters)


def turn_input(entry: Any, input: Json, history: list[Json]) -> Json:
    """Fit the customer's words, and the conversation before them, to the parameters that the entry point has."""
    if not isinstance(input, dict):
        return input
    parameters = signature(entry).parameters
    if "history" in parameters and (history or input.keys() == {"message"}):
        input = input | {"history": [*(input.get("history") or ()), *history]}
    if "message" in parameters or "message" not in input or not input.keys() <= {"message", "history"}:
        return input
    rest = {name: value for name, value in input.items() if name != "message"}
    if "messages" in parameters:
        return {"messages": [*history, {"role": "user", "content": input["message"]}]}
    named = [each.name for each in parameters.values() if each.kind not in (each.VAR_KEYWORD, each.VAR_POSITIONAL)]
    return rest | {named[0]: input["message"]} if named else input


def _is_installed(path: Path) -> bool:
    """A virtual environment often lies inside the source folder."""
    return any(path.is_relative_to(Path(prefix).resolve()) for prefix in (sys.prefix, sys.base_prefix))


def _file_of(name: str) -> str | None:
    # Not by attribute, which would wake a lazy module.
    file = inspect.getattr_static(sys.modules.get(name), "__file__", None)
    return file if isinstance(file, str) else None


def run_once(entry: Function, input: Json, *, name: str, background: Background | None = None) -> Document:
    """Call an entry point of any kind, decorated or not, and return its run. What it raises is in the run."""
    renamed_modules["__main__"] = getattr(entry, "__module__", "__main__")
    snapshot = getattr(player(), "snapshot", None)
    types = snapshot.get(INPUT_TYPES) if isinstance(snapshot, dict) else None
    failure: Document = {}
    with capture() as runs:
        try:
            recorded: Any = entry if hasattr(entry, "resolveai_ignored") else agent(name)(entry)
            parameters = Parameters(recorded, recorded.resolveai_ignored)  # Anew: a bound method takes no `self`.
            for reason in unfitted:
                unreplayable(reason)
            _to_its_end(recorded, *parameters.restored(plain(input), types), background)
        except BaseException as error:
            failure = {"error": describe(error)}
    return failure | (runs[-1] if runs else Run(name, input).close()) | {"agent": name, "input": input}


def _to_its_end(entry: Function, args: list[Any], kwargs: dict[str, Any], background: Background | None) -> None:
    result = entry(*args, **kwargs)
    if inspect.isgenerator(result):
        list(result)
    elif inspect.iscoroutine(result) or inspect.isasyncgen(result):
        import asyncio

        asyncio.run(_awaited(result, background))


async def _awaited(result: Awaitable[object] | AsyncIterator[object], background: Background | None) -> None:
    if isinstance(result, Awaitable):
        await result
    else:
        async for _ in result:
            pass
    if background:
        await background.await_tasks()
