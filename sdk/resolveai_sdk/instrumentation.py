"""Patching libraries: each adapter is fitted to its library, whether the agent imports that before the SDK or after."""

import functools
import inspect
import sys
from collections.abc import Callable, Sequence
from contextlib import suppress
from importlib import import_module
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Any, NamedTuple

from resolveai_sdk.errors import warn_once
from resolveai_sdk.faults import planned
from resolveai_sdk.interception import current, player, unreplayable
from resolveai_sdk.spans import Function


class Adapter(NamedTuple):
    landmark: str
    """A name in the library, which tells it from the agent's own module of the same name."""
    module: str
    required: bool = True
    """Without the adapter, a replay could run a tool live. The gateway sees every tool that only a model calls."""


ADAPTERS = {
    "agents": Adapter("function_tool", "adapters.openai_agents", required=False),
    "aiohttp": Adapter("ClientSession", "providers.clients.aiohttp", required=False),
    "botocore.auth": Adapter("SigV4Auth", "providers.clients.botocore", required=False),
    "http.client": Adapter("HTTPConnection", "providers.clients.http_client", required=False),
    "httpx": Adapter("AsyncClient", "providers.clients.httpx"),
    "httpx2": Adapter("AsyncClient", "providers.clients.httpx"),
    "langchain_core.retrievers": Adapter("BaseRetriever", "adapters.langchain_retrievers"),
    "langchain_core.tools.base": Adapter("BaseTool", "adapters.langchain_tools"),
    "langgraph.prebuilt.tool_node": Adapter("ToolNode", "adapters.langgraph_tool_node", required=False),
    "langgraph.pregel": Adapter("Pregel", "adapters.langgraph"),
    "langgraph.store.base": Adapter("BaseStore", "adapters.langgraph_store"),
    "mcp.client.session": Adapter("ClientSession", "adapters.mcp"),
    "mcp.client.streamable_http": Adapter("StreamableHTTPTransport", "adapters.mcp_handshake", required=False),
    "pydantic_ai": Adapter("Agent", "adapters.pydantic_ai", required=False),
    "tiktoken.load": Adapter("read_file_cached", "adapters.tiktoken", required=False),
    "urllib3": Adapter("HTTPConnectionPool", "providers.clients.urllib3", required=False),
}

unfitted: list[str] = []
"""Why runs in this process cannot be replayed safely."""

when_imported: dict[str, Callable[[], None]] = {}
"""What to try as soon as a library is loaded, before its adapter or the code that imports it can change it."""


@functools.cache
def instrument() -> None:
    sys.meta_path.insert(0, _Watcher())
    for name in ADAPTERS.keys() & sys.modules.keys():
        _fit(name, sys.modules[name])


def _fit(name: str, library: ModuleType) -> None:
    if not hasattr(library, ADAPTERS[name].landmark):
        return
    try:
        import_module(f"resolveai_sdk.{ADAPTERS[name].module}").fit(library)
    except Exception as error:
        if ADAPTERS[name].required:
            unfitted.append(_warn_of_version(name, error))


class _Watcher:
    """An import hook, which has `_Loader` fit the adapter once its library is loaded."""

    def find_spec(self, name: str, path: Sequence[str] | None, target: ModuleType | None = None) -> ModuleSpec | None:
        if name not in ADAPTERS:
            return None
        for finder in sys.meta_path[sys.meta_path.index(self) + 1 :]:
            if spec := finder.find_spec(name, path, target):
                if spec.loader:
                    spec.loader = _Loader(spec.loader)  # type: ignore[assignment]
                return spec
        return None


class _Loader:
    def __init__(self, loader: Any) -> None:
        self._loader = loader

    def __getattr__(self, name: str) -> Any:
        return getattr(self._loader, name)

    def exec_module(self, module: Any) -> None:
        module.__loader__ = module.__spec__.loader = self._loader
        self._loader.exec_module(module)
        if work := when_imported.pop(module.__name__, None):
            with suppress(Exception):
                work()
        _fit(module.__name__, module)


def around(owner: object, name: str, *, always: bool = False) -> Callable[[Function], None]:
    """Within a run or a replay, `owner.name(...)` becomes `adapter(original, ...)`. Anywhere else it is as it was."""

    def patch(adapter: Function) -> None:
        original = getattr(owner, name)
        if getattr(original, "resolveai_patched", False):
            return

        def patched(*args: Any, **kwargs: Any) -> Any:
            if always or player() or current().run:
                with _Shielded(original) as watched:
                    return adapter(watched, *args, **kwargs)
            return original(*args, **kwargs)

        async def patched_async(*args: Any, **kwargs: Any) -> Any:
            if always or player() or current().run:
                with _Shielded(original) as watched:
                    return await adapter(watched, *args, **kwargs)
            return await original(*args, **kwargs)

        wrapper = functools.wraps(original)(patched_async if inspect.iscoroutinefunction(original) else patched)
        vars(wrapper)["resolveai_patched"] = True
        setattr(owner, name, wrapper)

    return patch


def _warn_of_version(what: str, error: Exception) -> str:
    reason = f"The ResolveAI SDK does not fit this version of {what} ({type(error).__name__}: {error}). Upgrade both."
    warn_once(reason)
    return reason


class _Shielded:
    """The original, for one call. An adapter that trips before calling it costs the recording, and not the agent."""

    _reached = False

    def __init__(self, original: Function) -> None:
        self.__wrapped__ = original

    def __call__(self, /, *args: Any, **kwargs: Any) -> Any:
        self._reached = True
        return self.__wrapped__(*args, **kwargs)

    def __enter__(self) -> Function:
        return self

    def __exit__(self, _: object, error: BaseException | None, __: object) -> bool:
        # In a replay, and under an injected fault, an error in place of the call is meant.
        if self._reached or not isinstance(error, Exception) or player() or planned.get():
            return False
        unreplayable(_warn_of_version(self.__wrapped__.__module__, error))
        return True
