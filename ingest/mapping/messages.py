"""One form for a chat message, read from the dialects of providers, frameworks and tracing conventions."""

from collections.abc import Container
from dataclasses import dataclass, field

from contracts.run import Usage
from ingest.mapping.values import as_list, as_object, as_text, dig, first, structured, unpacked
from kernel.documents import Json

_ROLES = {
    **dict.fromkeys(("system", "developer"), "system"),
    **dict.fromkeys(("user", "human", "customer"), "user"),
    **dict.fromkeys(("assistant", "ai", "model", "agent", "chatbot", "bot", "gpt"), "assistant"),
    **dict.fromkeys(("tool", "function", "tool-response", "ipython"), "tool"),
}
_USUAL_ROLES = ("assistant", "user", "tool", "system")
_CALL_PARTS = {
    *("tool_call", "tool-call", "tool_use", "function_call", "custom_tool_call"),
    *("server_tool_call", "server_tool_use", "mcp_tool_use"),
}
_RESULT_PARTS = {
    *("tool_call_response", "tool-result", "tool_result", "function_call_output", "custom_tool_call_output"),
    *("server_tool_call_response", "mcp_tool_result", "web_search_tool_result", "web_fetch_tool_result"),
}
_BARE_PARTS = _CALL_PARTS | _RESULT_PARTS
_TEXT_PARTS = {None, "text", "input_text", "output_text", "refusal"}
_CALL_ID = ("tool_call_id", "call_id", "tool_use_id", "toolCallId", "toolUseId", "id")
_TOOL_NAME = ("name", "toolName", "tool_name", "function")
_CONTENT = ("parts", "content", "contents", "blocks", "refusal", "text")
_LISTED_UNDER = (
    "messages",
    "choices",
    "generations",
    "candidates",
    "replies",
    "contents",
    "message",
    "output",
    "input",
)
_BLOCK_MEMBERS = {"type", "text", "annotations", "cache_control", "meta", "_meta"}


@dataclass(slots=True)
class Call:
    id: str | None
    name: str
    arguments: Json


@dataclass(slots=True)
class Result:
    call_id: str | None
    name: str | None
    value: Json
    failed: bool | None = None
    """None where the source has no way to say."""


@dataclass(slots=True)
class Message:
    role: str
    text: str = ""
    calls: list[Call] = field(default_factory=list)
    results: list[Result] = field(default_factory=list)
    model: str | None = None
    usage: Usage | None = None


def find_messages(value: Json, role: str) -> list[Message]:
    """The messages in a model call's input or output, however it wraps them. Bare text is spoken by `role`."""
    if isinstance(value := unpacked(value), list):
        is_one = is_pair(value)
        return [read_message({"role": value[0], "content": value[1]})] if is_one else _listed_messages(value, role)
    if not isinstance(value, dict):
        return [Message(role, value)] if value and isinstance(value, str) else []
    if is_message(value) or "parts" in value:  # Gemini may leave the role out
        return [read_message(value, role)]
    prompt = first(value, "system", "instructions", "system_instruction") or dig(value, "config", "system_instruction")
    inner = first(value, *_LISTED_UNDER)
    spoken = find_messages(first(value, "content", "text", "prompt", "prompts") if inner is None else inner, role)
    return [
        *([read_message({"content": dig(prompt, "parts") or prompt}, "system")] if prompt and role == "user" else []),
        *spoken,
    ]


def role_of_stranger(raw: Json, called: Container[str]) -> str | None:
    """For a message whose role no provider has. Langfuse's LangChain handlers put a tool's name there."""
    role = dig(raw, "role")
    if not role or not isinstance(role, str) or role in _ROLES or _role(raw):
        return None
    return "tool" if role in called or "tool_call_id" in raw else role


def as_result(raw: dict[str, Json]) -> dict[str, Json]:
    return raw | {"role": "tool", "name": raw["role"]}


def is_pair(raw: Json) -> bool:
    """LangChain's shorthand, `("user", "Hello")`."""
    return isinstance(raw, list) and len(raw) == 2 and isinstance(raw[0], str) and raw[0] in _ROLES


def is_message(raw: Json) -> bool:
    if not isinstance(raw, dict):
        return False
    return bool(_role(raw)) or "tool_calls" in raw or str(raw.get("type")) in _BARE_PARTS


def read_message(raw: dict[str, Json], role: str = "user") -> Message:
    if str(raw.get("type")) in _BARE_PARTS:  # the Responses API lists them among the messages
        return read_message({"parts": [raw]}, "assistant" if raw["type"] in _CALL_PARTS else "tool")
    message = Message(_role(raw) or role)
    if inner := first(raw, "kwargs", "data"):  # LangChain's two serialised forms
        raw = as_object(inner) or raw
    content = first(raw, *_CONTENT)
    for part in content if isinstance(content, list) else [content]:
        _add_part(message, part)
    listed = first(raw, "tool_calls", "toolCalls", "function_call") or dig(raw, "additional_kwargs", "tool_calls")
    if listed:
        message.calls = [read_call(call) for call in as_list(listed) if isinstance(call, dict)]
    if "toolInvocations" in raw and not message.calls:
        for invocation in as_list(raw["toolInvocations"]):
            _add_invocation(message, as_object(invocation))
    if message.role == "tool" and not message.results:
        message.results, message.text = [_result(raw, content)] if _states_result(raw) else [], ""
    return message


def read_call(raw: dict[str, Json]) -> Call:
    function = raw.get("function")
    described = function if isinstance(function, dict) else raw
    arguments = first(described, "arguments", "args", "input", "server_tool_call")
    name = first(described, *_TOOL_NAME) or ""
    # A chat-completions call always has arguments, so one without them was traced without its content.
    withheld = described is function and "arguments" not in described and arguments is None
    return Call(_text(first(raw, *_CALL_ID)), str(name), None if withheld else unpacked(arguments or {}))


def result_value(value: Json) -> Json:
    """A tool's result, out of the content blocks and the text in which a model gets it."""
    if isinstance(value, list) and value:
        if len(value) == 1 and isinstance(value[0], dict) and value[0].keys() == {"json"}:
            return value[0]["json"]
        if all(isinstance(text, str) for text in map(_block_text, value)):
            value = "\n".join(map(_block_text, value))
    return structured(value)


def _listed_messages(listed: list[Json], role: str) -> list[Message]:
    """A stranger's words are not the user's."""
    messages: list[Message] = []
    called: set[str] = set()
    for item in listed:
        if isinstance(item, dict) and item.get("role") in _USUAL_ROLES:
            found = [read_message(item)]
        elif (stranger := role_of_stranger(item, called)) == "tool":
            found = [read_message(as_result(item))]
        else:
            found = find_messages(item, stranger if stranger and role == "user" else role)
        messages += found
        for message in found:
            for call in message.calls:
                called.add(call.name)
    return messages


def _block_text(part: Json) -> Json:
    """None for a tool's own record that happens to have a `text`."""
    if dig(part, "type") == "text":
        return first(part, "text", "content")
    return dig(part, "text") if isinstance(part, dict) and part.keys() <= _BLOCK_MEMBERS else None


def _states_result(raw: dict[str, Json]) -> bool:
    """Not if its content was left out, nor if it defines a tool, as Langfuse lists those among the messages."""
    defines = dig(raw, "content", "function") and first(raw, *_CALL_ID) is None
    return not defines and any(key in raw for key in (*_CONTENT, "error"))


def _role(raw: dict[str, Json]) -> str | None:
    if isinstance(role := raw.get("role"), str) and role in _ROLES:
        return _ROLES[role]
    if role is None and "type" not in raw and "kwargs" not in raw:
        return None
    named = raw["id"][-1] if "kwargs" in raw and isinstance(raw.get("id"), list) and raw["id"] else None
    said = str(named or first(raw, "role", "type")).lower()
    return _ROLES.get(said.removesuffix("chunk").removesuffix("message").removeprefix("messagerole."))


def _add_part(message: Message, part: Json) -> None:
    if not isinstance(part, dict):
        _add_text(message, part)
    elif call := first(part, "function_call", "functionCall", "toolUse", "tool_call"):
        message.calls.append(read_call(as_object(call)))
    elif result := first(part, "function_response", "functionResponse", "toolResult", "tool_call_result"):
        _add_part(message, as_object(dig(result, "origin")) | as_object(result) | {"type": "tool_result"})
    elif (kind := _text(part.get("type"))) in _CALL_PARTS:
        message.calls.append(read_call(part))
    elif "toolCallId" in part and "state" in part:  # the AI SDK's interface keeps a call and its result in one part
        _add_invocation(message, {"toolName": str(kind).removeprefix("tool-")} | part)
    elif invocation := part.get("toolInvocation"):
        _add_invocation(message, as_object(invocation))
    elif kind in _RESULT_PARTS:
        message.results.append(_result(part, first(part, "response", "result", "output", "content", kind)))
    elif kind in _TEXT_PARTS and not part.get("thought"):
        _add_text(message, first(part, "text", "content", "refusal"))


def _add_invocation(message: Message, raw: dict[str, Json]) -> None:
    message.calls.append(read_call(raw))
    if not raw.keys().isdisjoint(("output", "result", "errorText")):
        message.results.append(_result(raw | {"error": raw.get("errorText")}, first(raw, "output", "result")))


def _add_text(message: Message, text: Json) -> None:
    if text is not None and text != "":
        message.text = f"{message.text}\n{as_text(text)}" if message.text else as_text(text)


def _result(raw: dict[str, Json], value: Json) -> Result:
    error = first(raw, "is_error", "isError", "error")
    if error and not value:
        value = dig(error, "message") or error
    name = _text(first(raw, *_TOOL_NAME))
    failed = True if error or raw.get("status") == "error" else None if error is None else False
    return Result(_text(first(raw, *_CALL_ID)), name, result_value(value), failed)


def _text(value: Json) -> str | None:
    return None if value is None or value == "" else str(value)
