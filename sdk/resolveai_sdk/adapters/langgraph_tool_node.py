"""LangGraph's `ToolNode`, which starts the calls of one step in parallel."""

from typing import Any

from resolveai_sdk.instrumentation import around
from resolveai_sdk.parallel import wave
from resolveai_sdk.spans import Function


def fit(tool_node: Any) -> None:
    @around(tool_node.ToolNode, "_run_one")
    def run_one(original: Function, node: object, call: object, kind: str, runtime: Any) -> Any:
        with wave(_step_of(runtime)):
            return original(node, call, kind, runtime)

    @around(tool_node.ToolNode, "_arun_one")
    async def run_one_async(original: Function, node: object, call: object, kind: str, runtime: Any) -> Any:
        with wave(_step_of(runtime)):
            return await original(node, call, kind, runtime)


def _step_of(runtime: Any) -> object:
    """The tasks of one step start from the same checkpoint."""
    return runtime.config.get("configurable", {}).get("checkpoint_map") or None
