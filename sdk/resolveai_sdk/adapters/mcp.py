"""MCP clients: tool calls, and resources and prompts as reads."""

import json
from collections.abc import Awaitable, Callable
from typing import Any

from resolveai_sdk import hooks
from resolveai_sdk.arguments import schema_defaults
from resolveai_sdk.errors import ToolError
from resolveai_sdk.instrumentation import around
from resolveai_sdk.interception import Call, ToolCall, current
from resolveai_sdk.spans import Function
from resolveai_sdk.tools import declared_call, hinted
from resolveai_sdk.values import Json, plain


def fit(session: Any) -> None:
    client, types = session.ClientSession, session.types
    listed: dict[str, Any] = {}

    @around(client, "call_tool")
    async def call_tool(
        original: Function, self: object, name: str, arguments: Json = None, *args: Any, **options: Any
    ) -> Any:
        def send(sent: Json) -> Any:
            if (attempt := current().attempt) and getattr(self, "resolveai_url", None):
                attempt.stop()  # A remote server's transport would connect from a task of its own.
            return original(self, name, sent, *args, **options)

        call = declared_call(name, arguments or {})
        if name in listed:
            call = call._replace(defaults=lambda: schema_defaults(_as_sent(listed[name])["inputSchema"]))
        return await _call_tool(call, arguments, send, types)

    @around(client, "read_resource")
    async def read_resource(original: Function, self: object, uri: object, **options: Any) -> Any:
        call = Call("read_resource", {"uri": str(uri)}, "read", layer="context")
        return await ToolCall(call, lambda: types.ReadResourceResult).call_async(lambda: original(self, uri, **options))

    @around(client, "get_prompt")
    async def get_prompt(original: Function, self: object, name: str, arguments: Json = None, **options: Any) -> Any:
        call = Call("get_prompt", {"name": name, "arguments": plain(arguments)}, "read", layer="context")
        span = ToolCall(call, lambda: types.GetPromptResult)
        return await span.call_async(lambda: original(self, name, arguments, **options))

    # Tools are often listed once, before any run.
    @around(client, "list_tools", always=True)
    async def list_tools(original: Function, *args: Any, **options: Any) -> Any:
        listing = await original(*args, **options)
        for tool in listing.tools:
            listed[tool.name] = tool
            hinted[tool.name] = "read" if tool.annotations and _as_sent(tool.annotations).get("readOnlyHint") else None
        hooks.add(tool.name for tool in listing.tools)
        return listing


async def _call_tool(call: Call, arguments: Json, send: Callable[[Json], Awaitable[Any]], types: Any) -> Any:
    """MCP reports a tool's failure as a result. It is recorded as an error, so that it counts as no write."""
    live: list[Any] = []

    async def body(sent: Json) -> Json:
        live[:] = [await send(sent)]
        result = _as_sent(live[0])
        if result.get("isError"):
            raise ToolError("\n".join(block.get("text", "") for block in result["content"]))
        return result

    outer, span = current(), None
    # A framework may put the server's name before the tool's.
    failures = outer.failures if outer.failures is not None and str(outer.tool).endswith(call.name) else []
    try:
        span = ToolCall(call._replace(again=body))
        output = await span.call_async(lambda: body(arguments))
        failures.clear()
    except ToolError as error:
        failures.append(error)
        output = tool_result(str(error)) | {"isError": True}
    if live and span and not span.answered:
        return live[0]
    if isinstance(output, dict) and output.get("resultType") == "input_required":
        return types.InputRequiredResult.model_validate(output)
    return types.CallToolResult.model_validate(tool_result(output))


def _as_sent(model: Any) -> Json:
    """The protocol's field names hold across versions of the library. Its attribute names do not."""
    return model.model_dump(mode="json", by_alias=True, exclude_none=True)


def tool_result(output: Json) -> Json:
    """A recorded output as an MCP result. One that was imported, or that a reviewer stated, is the bare value."""
    if isinstance(output, dict) and isinstance(output.get("content"), list):
        return output
    if output is None or isinstance(output, str):
        return {"content": [{"type": "text", "text": output}] if output else []}
    return tool_result(json.dumps(output)) | ({"structuredContent": output} if isinstance(output, dict) else {})
