"""LangGraph's long-term store. It outlives the conversation, so its reads and writes are tool calls."""

from typing import Any

from langgraph.store.base import BaseStore, Item, SearchItem
from langgraph.store.base.batch import AsyncBatchedBaseStore

from resolveai_sdk.arguments import Parameters
from resolveai_sdk.instrumentation import around
from resolveai_sdk.interception import ToolCall
from resolveai_sdk.run import Effect
from resolveai_sdk.spans import Function
from resolveai_sdk.tools import declared_call
from resolveai_sdk.values import RECORD_FIELDS

EFFECTS: dict[str, Effect] = {
    "get": "read",
    "search": "read",
    "list_namespaces": "read",
    "put": "write",
    "delete": "write",
}

RECORD_FIELDS[Item] = list(Item.__slots__)
RECORD_FIELDS[SearchItem] = [*Item.__slots__, *SearchItem.__slots__]


def fit(_: object) -> None:
    intercept(BaseStore)
    intercept(AsyncBatchedBaseStore)


def intercept(store: type) -> None:
    """Patch a store's class. A graph's own store may have methods that the base classes lack."""
    for operation in EFFECTS:
        _intercept(store, operation)


def _intercept(store: type, operation: str) -> None:
    def begin(original: Function, args: tuple[Any, ...], kwargs: dict[str, Any]) -> ToolCall:
        arguments = Parameters(original).named(args, kwargs)
        return ToolCall(declared_call(f"store.{operation}", arguments, EFFECTS[operation]))

    @around(store, operation)
    def call(original: Function, /, *args: Any, **kwargs: Any) -> Any:
        return begin(original, args, kwargs).call(lambda: original(*args, **kwargs))

    @around(store, f"a{operation}")
    async def call_async(original: Function, /, *args: Any, **kwargs: Any) -> Any:
        return await begin(original, args, kwargs).call_async(lambda: original(*args, **kwargs))
