"""pydantic-ai: tools, output functions and the message history, through a capability that every run is given."""

from dataclasses import dataclass
from typing import Any

from pydantic_ai import Agent, RunContext
from pydantic_ai.capabilities import AbstractCapability
from pydantic_ai.messages import ModelMessagesTypeAdapter
from pydantic_ai.toolsets import AbstractToolset, ToolsetTool, WrapperToolset

from resolveai_sdk import snapshots
from resolveai_sdk.interception import ToolCall, current, unreplayable
from resolveai_sdk.patching import around
from resolveai_sdk.providers.requests import hosted
from resolveai_sdk.spans import Function
from resolveai_sdk.tools import declared_call
from resolveai_sdk.values import plain

_BOOKKEEPING = ("tool-search", "capability-load")
"""Kinds of tool that only change what the model is shown."""


def fit(_: object) -> None:
    @around(Agent, "iter")
    def iterate(original: Function, agent: object, *args: Any, **options: Any) -> Any:
        options["capabilities"] = [*(options.get("capabilities") or ()), Recording()]
        if not current().covered and not options.get("conversation"):
            options["message_history"] = _history(options.get("message_history"))
        return original(agent, *args, **options)


def _history(passed: Any) -> Any:
    """An agent that keeps its history in memory has none when a replay starts it afresh."""
    recorded = snapshots.take("pydantic-ai", "first").get("messages")
    history = ModelMessagesTypeAdapter.validate_python(recorded) if recorded and not passed else passed
    snapshots.keep("pydantic-ai", "first", "messages", _as_json(history))
    return history


def _as_json(history: Any) -> object:
    try:
        return ModelMessagesTypeAdapter.dump_python(list(history or ()), mode="json")
    except ValueError:
        return history


@dataclass
class Recording(AbstractCapability[Any]):
    def get_wrapper_toolset(self, toolset: AbstractToolset[Any]) -> AbstractToolset[Any]:
        return RecordedTools(toolset)

    async def before_model_request(self, ctx: RunContext[Any], request_context: Any) -> Any:
        for tool in request_context.model_request_parameters.native_tools:
            if tool.kind not in ("tool_search", "memory"):
                unreplayable(hosted(tool.kind))
        return request_context

    async def wrap_output_process(self, ctx: RunContext[Any], *, output_context: Any, output: Any, handler: Any) -> Any:
        if not output_context.has_function:
            return await handler(output)
        arguments = plain(output)
        named = arguments if isinstance(arguments, dict) else {"output": arguments}
        call = declared_call(output_context.function_name or "output", named)
        return await ToolCall(call).call_async(lambda: handler(output))


@dataclass
class RecordedTools(WrapperToolset[Any]):
    async def call_tool(
        self, name: str, tool_args: dict[str, Any], ctx: RunContext[Any], tool: ToolsetTool[Any]
    ) -> Any:
        call = declared_call(name, tool_args, "pure" if tool.tool_def.tool_kind in _BOOKKEEPING else None)
        return await ToolCall(call).call_async(lambda: self.wrapped.call_tool(name, tool_args, ctx, tool))
