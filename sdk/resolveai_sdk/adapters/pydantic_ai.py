"""pydantic-ai: tools, output functions and the message history.

A capability could do the same, but adding one to a run costs several times what recording does.
"""

import json
from functools import partial
from types import SimpleNamespace
from typing import Any

from pydantic_ai import Agent, _output
from pydantic_ai.messages import ModelRequest
from pydantic_ai.models import Model
from pydantic_ai.tool_manager import ToolManager

from resolveai_sdk import hooks, snapshots
from resolveai_sdk.agents import INPUT_TYPES
from resolveai_sdk.arguments import schema_defaults
from resolveai_sdk.instrumentation import around
from resolveai_sdk.interception import ToolCall, current, player, unreplayable
from resolveai_sdk.providers.requests import hosted
from resolveai_sdk.run import Run
from resolveai_sdk.spans import Function
from resolveai_sdk.tools import declared_call
from resolveai_sdk.values import class_name

KIND = "pydantic-ai"
BOOKKEEPING = ("tool-search", "capability-load")
"""Kinds of tool that only change what the model is shown."""


def fit(_: object) -> None:
    around(ToolManager, "_raw_execute")(_execute_tool)
    around(_output, "execute_output_function")(_execute_output_function)
    around(Model, "prepare_request")(_prepare_request)
    around(Agent, "iter")(_iterate)


async def _execute_tool(original: Function, manager: Any, *args: Any, **options: Any) -> Any:
    """Intercept at the outermost toolset, where an error is still the tool's own."""

    async def call_tool(name: str, arguments: dict[str, Any], context: object, tool: Any) -> Any:
        def again(other: dict[str, Any]) -> Any:
            valid = tool.args_validator.validate_json(json.dumps(other))
            return manager.toolset.call_tool(name, valid, context, tool)

        bookkeeping = getattr(tool.tool_def, "tool_kind", None) in BOOKKEEPING
        call = declared_call(name, arguments, "pure" if bookkeeping else None)
        if player():
            defaults = partial(schema_defaults, tool.tool_def.parameters_json_schema)
            call = call._replace(context={"deps": getattr(context, "deps", None)}, again=again, defaults=defaults)
        return await ToolCall(call).call_async(lambda: manager.toolset.call_tool(name, arguments, context, tool))

    stand_in = object.__new__(type(manager))  # A shallow copy, at a fifth of the cost of `copy.copy`.
    vars(stand_in).update(vars(manager), toolset=SimpleNamespace(call_tool=call_tool))
    return await original(stand_in, *args, **options)


async def _execute_output_function(original: Function, function: Any, **options: Any) -> Any:
    async def call(arguments: dict[str, Any], context: object) -> Any:
        return await ToolCall(declared_call(function.name, arguments)).call_async(
            lambda: function.call(arguments, context)
        )

    return await original(SimpleNamespace(call=call), **options)


def _prepare_request(original: Function, *args: Any, **options: Any) -> Any:
    settings, parameters = original(*args, **options)
    for tool in getattr(parameters, "native_tools", ()):
        if tool.kind not in ("tool_search", "memory"):
            unreplayable(hosted(tool.kind))
    hooks.add(tool.name for tool in (*parameters.function_tools, *parameters.output_tools))
    return settings, parameters


def _iterate(original: Function, *args: Any, **options: Any) -> Any:
    """An agent that keeps its history in memory has none when a replay starts it afresh."""
    here = current()
    if here.run and not here.covered and not options.get("conversation") and not _is_given_history(here.run):
        recorded = snapshots.take(KIND, "first").get("messages")
        kept: object = []
        if recorded or options.get("message_history"):
            from resolveai_sdk.adapters.pydantic_ai_messages import as_json, from_json

            options["message_history"] = options.get("message_history") or from_json(recorded)
            kept = as_json(options["message_history"])
        snapshots.keep(KIND, "first", "messages", kept)
    return original(*args, **options)


def _is_given_history(run: Run) -> bool:
    """As an argument or a tool's result. Then a revision that fails to pass it on must fail in a replay too."""
    types = [step.get("attributes", {}).get("types") for step in tuple(run.steps)]
    types.append(run.snapshot().get(INPUT_TYPES))
    return class_name(ModelRequest) in str(types)
