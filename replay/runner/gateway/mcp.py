"""A listed MCP server, over streamable HTTP. It is asked what it offers, and the item answers its calls."""

import json
from collections.abc import Callable
from contextlib import AbstractContextManager, suppress

from kernel.documents import Json
from replay.runner.gateway.calls import Calls, Known, error_text
from replay.runner.gateway.messages import HttpRequest, HttpResponse, Refusal, error_response, json_response
from replay.runner.player.answers import Asked
from resolveai_sdk.adapters.mcp import tool_result
from resolveai_sdk.providers.requests import MALFORMED
from resolveai_sdk.providers.streams import framing_of
from resolveai_sdk.replay.protocol import Served

_HARMLESS = ("initialize", "server/discover", "ping", "logging/setLevel")


def respond(
    http: HttpRequest, calls: Calls, send: Callable[[HttpRequest], HttpResponse], lock: AbstractContextManager[object]
) -> HttpResponse:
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
        with lock, suppress(*MALFORMED):
            calls.hooks |= _listed(response.content) if method == "tools/list" else {}
        return response
    with lock:
        served = calls.serve_hook(asked)
    if served is None:
        return send(http)
    answer = _answer(method, served, calls.hooks.get(asked.tool, Known()))
    return json_response(200, {"jsonrpc": "2.0", "id": message.get("id")} | answer)


def _answer(method: str, served: Served, known: Known) -> dict[str, Json]:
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


def _asked(method: str, parameters: Json, calls: Calls) -> Asked:
    """By the names that the SDK records them under."""
    if method == "tools/call":
        name = str(parameters["name"])
        return Asked(name, parameters.get("arguments") or {}, calls.hooks.get(name, Known()).effect)
    if method == "prompts/get":
        return Asked("get_prompt", {"name": parameters["name"], "arguments": parameters.get("arguments")}, "read")
    if method == "resources/read":
        return Asked("read_resource", {"uri": parameters["uri"]}, "read")
    raise LookupError(method)


def _listed(content: bytes) -> dict[str, Known]:
    messages = framing.events(content) if (framing := framing_of(content)) else [json.loads(content)]
    tools = (tool for message in messages for tool in message.get("result", {}).get("tools", ()))
    return {tool["name"]: _known(tool) for tool in tools}


def _known(tool: Json) -> Known:
    reads = (tool.get("annotations") or {}).get("readOnlyHint")
    return Known("hooked", "read" if reads else None, structured="outputSchema" in tool)
