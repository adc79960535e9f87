"""What a program is sent for a turn, and the reply in what it sends back."""

import json
import re
from collections.abc import Iterator

from resolveai_sdk.values import Json, map_texts

_FIELD = re.compile(r"\{\{\s*([\w.]+)\s*\}\}")
_WORDS = ("message", "prompt", "question", "query", "text", "input")
_REPLIES = ("choices.0.message.content", "reply", "text", "answer", "response", "output", "content", "message")
_DELTAS = ("choices.0.delta.content", "delta.text", "delta", "textDelta", "token", "message.content", *_REPLIES)
_TEXT_EVENTS = re.compile(
    r"(text|token|chunk|content|message|delta|content_block_delta|.*text[-._]delta)", re.IGNORECASE
)
_EVENT_LINE = re.compile(r"(data|event|id|retry)?:")
_NUMBERED_PART = re.compile(r"([0-9a-k]):([\"\[{].*)")
"""A line of the AI SDK's data stream, up to its version 4. Part 0 is text, and part 3 an error."""


class ProgramError(Exception):
    pass


def request(template: Json, input: Json, history: list[Json]) -> Json:
    """The recorded input, with the turns before it. A template puts them in the program's own shape."""
    given = input if isinstance(input, dict) else {"messages" if isinstance(input, list) else "message": input}
    if "messages" in given:
        messages = [*history, *given["messages"]]
        message = _text(messages[-1]) if messages else ""
    else:
        message = next((given[key] for key in (*_WORDS, *given) if isinstance(given.get(key), str)), "")
        messages = [*given.get("history", ()), *history, {"role": "user", "content": message}]
    if template is None:
        earlier = {"messages": messages} if "messages" in given else {"history": messages[:-1]}
        return given | earlier if history else input
    spoken = [each for each in messages if each.get("role") in ("user", "assistant") and _text(each)]
    parts = [
        {"id": str(number), "role": each["role"], "parts": [{"type": "text", "text": _text(each)}]}
        for number, each in enumerate(spoken)
    ]
    fields = {"input": input, "message": message, "messages": messages, "history": messages[:-1], "ui_messages": parts}
    return map_texts(template, lambda text: _filled(text, given | fields))


def reply(output: str, path: str | None) -> Json:
    """The reply in plain text, a JSON document or a stream of events. `path` says where the JSON has it."""
    lines = [line for line in re.split(r"\r?\n", output) if line]
    if lines and all(map(_EVENT_LINE.match, lines)):
        return "".join(_texts(_server_events(output), path))
    if lines and all(parts := [_NUMBERED_PART.fullmatch(line) for line in lines]):
        kinds = {"0": "text", "3": "error"}
        return "".join(_texts(((kinds.get(each[1], each[1]), each[2]) for each in parts if each), path))
    if isinstance(document := _decoded(output), dict):
        found = (_at(document, each) for each in _REPLIES)
        return _at(document, path) if path else next((each for each in found if isinstance(each, str)), document)
    if len(lines) > 1 and all(isinstance(_decoded(line), dict) for line in lines):
        return "".join(_texts((("", line) for line in lines), path))
    return document.strip() if isinstance(document, str) else document


def _server_events(stream: str) -> Iterator[tuple[str, str]]:
    for block in re.split(r"\r?\n\r?\n", stream):
        fields = [line.partition(":") for line in re.split(r"\r?\n", block)]
        data = "\n".join(value.removeprefix(" ") for name, _, value in fields if name == "data")
        if data and data != "[DONE]":
            yield next((value.strip() for name, _, value in fields if name == "event"), ""), data


def _texts(events: Iterator[tuple[str, str]], path: str | None) -> Iterator[str]:
    """Events of other kinds, such as reasoning and tool calls, are no part of the reply."""
    for name, data in events:
        event = _decoded(data)
        kind = str(_at(event, "type") or name)
        if kind == "error" or _at(event, "error"):
            raise ProgramError(f"Its stream ended in an error: {data}")
        if path or not kind or _TEXT_EVENTS.fullmatch(kind):
            found = (event, *(_at(event, each) for each in ((path,) if path else _DELTAS)))
            yield next((each for each in found if isinstance(each, str)), "")


def _filled(template: str, fields: dict[str, Json]) -> Json:
    """A string that is only a field becomes the field's value, of whatever type."""
    if whole := _FIELD.fullmatch(template):
        return _at(fields, whole[1])
    return _FIELD.sub(lambda field: str(_at(fields, field[1]) or ""), template)


def _text(message: Json) -> str:
    content = message.get("content") or message.get("parts") or ""
    return content if isinstance(content, str) else "".join(_at(part, "text") or "" for part in content)


def _at(value: Json, path: str) -> Json:
    for key in path.split("."):
        members = {str(index): each for index, each in enumerate(value)} if isinstance(value, list) else value
        value = members.get(key) if isinstance(members, dict) else None
    return value


def _decoded(text: str) -> Json:
    """A bare number or word is text, even if it is also JSON."""
    try:
        return json.loads(text) if text.lstrip().startswith(("{", "[", '"')) else text
    except (ValueError, RecursionError):
        return text
