"""One form for a chat message, read from the dialects of providers, frameworks and tracing conventions."""

from dataclasses import dataclass, field

from resolveai.kernel.documents import Json, dumps
from runs.format import Usage
from runs.ingest.mapping.values import as_list, as_object, dig, first, unpacked

_ROLES = {
    **dict.fromkeys(("system", "developer"), "system"),
    **dict.fromkeys(("user", "human"), "user"),
    **dict.fromkeys(("assistant", "ai", "model", "agent", "chatbot"), "assistant"),
    **dict.fromkeys(("tool", "function", "tool-response"), "tool"),
}
_CALL_PARTS = {"tool_call", "tool-call", "tool_use", "function_call", "custom_tool_call"}
_RESULT_PARTS = {"tool_call_response", "tool-result", "tool_result", "function_call_output", "custom_tool_call_output"}
_BARE_PARTS = _CALL_PARTS | _RESULT_PARTS
_TEXT_PARTS = {None, "text", "input_text", "output_text", "refusal"}
_CALL_ID = ("tool_call_id", "call_id", "tool_use_id", "toolCallId", "toolUseId", "id")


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
    value = unpacked(value)
    if isinstance(value, str):
        return [Message(role, value)] if value else []
    if is_pair(value):
        return [read_message({"role": value[0], "content": value[1]})]
    if isinstance(value, list):
        return [message for item in value for message in find_messages(item, role)]
    if not isinstance(value, dict):
        return []
    if is_message(value):
        return [read_message(value, role)]
    prompt = first(value, "system", "instructions", "system_instruction")
    inner = first(value, "messages", "choices", "generations", "candidates", "contents", "message", "output", "input")
    spoken = find_messages(first(value, "content", "text", "prompt", "prompts") if inner is None else inner, role)
    return [*([read_message({"content": prompt}, "system")] if prompt and role == "user" else []), *spoken]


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
    raw = as_object(first(raw, "kwargs", "data")) or raw  # LangChain's two serialised forms
    content = first(raw, "parts", "content", "contents", "refusal")
    for part in content if isinstance(content, list) else [content]:
        _add_part(message, part)
    listed = first(raw, "tool_calls", "toolCalls", "function_call") or dig(raw, "additional_kwargs", "tool_calls")
    if listed:
        message.calls = [read_call(call) for call in as_list(listed) if isinstance(call, dict)]
    if message.role == "tool" and not message.results:
        message.results, message.text = [_result(raw, message.text or content)], ""
    return message


def read_call(raw: dict[str, Json]) -> Call:
    function = raw.get("function")
    described = function if isinstance(function, dict) else raw
    arguments = first(described, "arguments", "args", "input")
    name = first(described, "name", "toolName", "function") or ""
    # A chat-completions call always has arguments, so one without them was traced without its content.
    withheld = described is function and "arguments" not in described and arguments is None
    return Call(_text(first(raw, *_CALL_ID)), str(name), None if withheld else unpacked(arguments or {}))


def _role(raw: dict[str, Json]) -> str | None:
    if isinstance(role := raw.get("role"), str) and role in _ROLES:
        return _ROLES[role]
    named = raw["id"][-1] if "kwargs" in raw and isinstance(raw.get("id"), list) and raw["id"] else None
    said = str(named or first(raw, "role", "type")).lower()
    return _ROLES.get(said.removesuffix("chunk").removesuffix("message").removeprefix("messagerole."))


def _add_part(message: Message, part: Json) -> None:
    if not isinstance(part, dict):
        _add_text(message, part)
    elif call := first(part, "function_call", "functionCall", "toolUse"):
        message.calls.append(read_call(as_object(call)))
    elif result := first(part, "function_response", "functionResponse", "toolResult"):
        _add_part(message, as_object(result) | {"type": "tool_result"})
    elif (kind := _text(part.get("type"))) in _CALL_PARTS:
        message.calls.append(read_call(part))
    elif kind in _RESULT_PARTS:
        message.results.append(_result(part, first(part, "response", "result", "output", "content")))
    elif kind in _TEXT_PARTS and not part.get("thought"):
        _add_text(message, first(part, "text", "content", "refusal"))


def _add_text(message: Message, text: Json) -> None:
    if text is not None and text != "":
        text = text if isinstance(text, str) else dumps(text)
        message.text = f"{message.text}\n{text}" if message.text else text


def _result(raw: dict[str, Json], value: Json) -> Result:
    error = first(raw, "is_error", "isError", "error")
    if isinstance(value, list) and value and all(dig(part, "text") is not None for part in value):
        value = "\n".join(str(part["text"]) for part in value)
    if error and not value:
        value = dig(error, "message") or error
    name = _text(first(raw, "name", "toolName", "function"))
    failed = True if error or raw.get("status") == "error" else None if error is None else False
    return Result(_text(first(raw, *_CALL_ID)), name, unpacked(value), failed)


def _text(value: Json) -> str | None:
    return None if value is None or value == "" else str(value)
