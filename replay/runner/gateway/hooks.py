"""Hooks for a program without the SDK: a POST to `RESOLVEAI_HOOK_URL`, or a listed MCP server (streamable HTTP)."""

import json
from collections.abc import Callable
from contextlib import suppress

import msgspec
from msgspec import UNSET, UnsetType

from contracts.run import Effect, Name
from kernel.documents import Json
from replay.runner.gateway.calls import Calls, ToolInfo, error_text
from replay.runner.gateway.server import HttpRequest, HttpResponse, Refusal, error_response, json_response
from resolveai_sdk.adapters.mcp import tool_result
from resolveai_sdk.interception import Answer
from resolveai_sdk.providers.requests import MALFORMED
from resolveai_sdk.providers.streams import framing_of
from resolveai_sdk.replay.protocol import Called

HOOK_VARIABLE = "RESOLVEAI_HOOK_URL"
HOOK_URL = "resolveai://hook/v1"

_HARMLESS = ("initialize", "server/discover", "ping", "logging/setLevel")


class _Call(msgspec.Struct, forbid_unknown_fields=True):
    tool: Name
    arguments: dict[str, Json] | UnsetType = UNSET
    """Without them the agent only says that it will bring the tool's calls here."""
    effect: Effect | None = None


def answer_hook(content: bytes, calls: Calls) -> HttpResponse:
    try:
        call = msgspec.json.decode(content, type=_Call)
    except msgspec.DecodeError as error:
        raise Refusal(
            f'The hook takes {{"tool": NAME, "arguments": {{...}}}}, and cannot read this: {error}.'
        ) from None
    known = calls.hooks[call.tool] = ToolInfo("hooked", call.effect or calls.hooks.get(call.tool, ToolInfo()).effect)
    if call.arguments is UNSET:
        return json_response(200, {})
    if (served := calls.serve_hook(Called(call.tool, call.arguments, known.effect))) is None:
        return json_response(200, {"run": True})
    return json_response(200, {"error": error_text(served.error)} if served.error else {"output": served.output})


def answer_mcp(http: HttpRequest, calls: Calls, send: Callable[[HttpRequest], HttpResponse]) -> HttpResponse:
    """The server is asked what it offers, and the item answers its calls."""
    if http.method != "POST":  # The protocol lets a server keep no stream open, and end no session.
        return error_response(405, "In a replay this server only answers requests.")
    try:
        message = json.loads(http.content)
        method, parameters = message["method"], message.get("params") or {}
        goes_on = method in _HARMLESS or method.startswith("notifications/") or method.endswith("/list")
        asked = None if goes_on else _asked(method, parameters, calls)
    except MALFORMED:
        raise Refusal(f"The replay stopped {http.where}, which is no MCP request that it can answer.") from None
    if asked is None:
        response = send(http)
        with calls.lock, suppress(*MALFORMED):
            calls.hooks |= _listed(response.content) if method == "tools/list" else {}
        return response
    with calls.lock:
        served = calls.serve_hook(asked)
    if served is None:
        return send(http)
    answer = _answer(method, served, calls.hooks.get(asked.tool, ToolInfo()))
    return json_response(200, {"jsonrpc": "2.0", "id": message.get("id")} | answer)


def _answer(method: str, served: Answer, known: ToolInfo) -> dict[str, Json]:
    if served.error and method != "tools/call":
        return {"error": {"code": -32603, "message": error_text(served.error)}}
    if served.error:
        result = tool_result(error_text(served.error)) | {"isError": True}
    elif method == "tools/call":
        # A server wraps a result that is no object, and a client insists on that where the listing promised it.
        wrapped = {"structuredContent": {"result": served.output}} if known.structured else {}
        result = wrapped | tool_result(served.output)
    else:
        result = served.output if isinstance(served.output, dict) else {}
    return {"result": {"resultType": "complete"} | result}


def _asked(method: str, parameters: Json, calls: Calls) -> Called:
    """By the names that the SDK records them under."""
    if method == "tools/call":
        name = str(parameters["name"])
        return Called(name, parameters.get("arguments") or {}, calls.hooks.get(name, ToolInfo()).effect)
    if method == "prompts/get":
        return Called("get_prompt", {"name": parameters["name"], "arguments": parameters.get("arguments")}, "read")
    if method == "resources/read":
        return Called("read_resource", {"uri": parameters["uri"]}, "read")
    raise LookupError(method)


def _listed(content: bytes) -> dict[str, ToolInfo]:
    messages = framing.events(content) if (framing := framing_of(content)) else [json.loads(content)]
    tools = (tool for message in messages for tool in message.get("result", {}).get("tools", ()))
    return {tool["name"]: _known(tool) for tool in tools}


def _known(tool: Json) -> ToolInfo:
    reads = (tool.get("annotations") or {}).get("readOnlyHint")
    return ToolInfo("hooked", "read" if reads else None, structured="outputSchema" in tool)
