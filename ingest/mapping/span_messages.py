"""The messages that a span took and gave, from its attributes or its events."""

from collections.abc import Iterator, Mapping

from ingest.mapping.conventions import DOCUMENTS, INPUT, OUTPUT, WITHHELD, content
from ingest.mapping.limits import CUT, lost_events
from ingest.mapping.messages import Message, find_messages, read_message
from ingest.mapping.spans import Span
from ingest.mapping.values import as_list, as_object, dig, first, unpacked
from kernel.documents import Json

_TAKEN = ("gen_ai.input.messages", "ai.prompt.messages", "ai.prompt", "mlflow.chat.messages")
_GIVEN = ("gen_ai.output.messages",)
_FLAT_TAKEN = ("llm.input_messages", "gen_ai.prompt")
_FLAT_GIVEN = ("llm.output_messages", "gen_ai.completion")
_MESSAGE_EVENTS = {f"gen_ai.{role}.message": role for role in ("system", "user", "assistant", "tool")}
_CHOICE = "gen_ai.choice"
_WRAPPERS = frozenset({"message", "tool_call", "message_content", "document"})
"""Levels that OpenInference's flattened keys have and a message does not."""
_MAX_KEY_DEPTH = 12


def messages_taken(span: Span) -> list[Message]:
    """All of them or none: what is left of a list that the sender's limits hit may end in an old question."""
    attributes = _with_details(span)
    messages = (
        find_messages(_whole(attributes, _TAKEN), "user")
        or find_messages(_unflattened(attributes, _FLAT_TAKEN, whole=span), "user")
        or _events_taken(span)
        or find_messages(content(span, (*INPUT, "gcp.vertex.agent.llm_request")), "user")
    )
    instructions = _whole(attributes, ("gen_ai.system_instructions",))
    if instructions and not any(message.role == "system" for message in messages):
        messages.insert(0, read_message({"parts": unpacked(instructions)}, "system"))
    return messages


def messages_given(span: Span) -> list[Message]:
    attributes = _with_details(span)
    if (calls := attributes.get("ai.response.toolCalls")) and calls not in WITHHELD:
        return [read_message({"content": attributes.get("ai.response.text"), "tool_calls": calls}, "assistant")]
    messages = (
        find_messages(_whole(attributes, _GIVEN), "assistant")
        or find_messages(_unflattened(attributes, _FLAT_GIVEN, whole=span), "assistant")
        or [_choice(body) for name, body in _events(span) if name == _CHOICE]
        or find_messages(content(span, (*OUTPUT, "gcp.vertex.agent.llm_response")), "assistant")
        or find_messages(_unflattened(attributes, _FLAT_GIVEN), "assistant")
    )
    return [message for message in messages if message.role == "assistant" or message.results]


def documents_found(span: Span) -> Json:
    found = _unflattened(span.attributes, ("retrieval.documents",))
    return content(span, DOCUMENTS) if found is None else found


def _whole(attributes: Mapping[str, Json], keys: tuple[str, ...]) -> Json:
    return None if (value := first(attributes, *keys)) in WITHHELD else value


def _events_taken(span: Span) -> list[Message]:
    messages = [read_message(body, role) for name, body in _events(span) if (role := _MESSAGE_EVENTS.get(name))]
    return [] if messages and lost_events(span) else messages


def _with_details(span: Span) -> Mapping[str, Json]:
    """Some events hold what would otherwise be attributes."""
    attributes = span.attributes
    for event in span.events:
        if event.name.startswith(("gen_ai.client.", "gen_ai.content.")):
            attributes = event.attributes | attributes
    return attributes


def _events(span: Span) -> Iterator[tuple[str, dict[str, Json]]]:
    for event in span.events:
        body = as_object(event.attributes.get("gen_ai.event.content")) or event.attributes
        if "content" not in body:
            yield event.name, body
        elif body["content"] not in WITHHELD:
            yield event.name, body | {"content": _parts(dig(body, "content", "parts") or body["content"])}
    for listed in as_list(span.attributes.get("events")):  # for back ends that take no events
        if isinstance(listed, dict):
            yield str(listed.get("event.name")), listed


def _choice(body: dict[str, Json]) -> Message:
    message = unpacked(body.get("message"))
    if message == CUT:
        return Message("assistant")
    if isinstance(message, dict):
        return read_message({"tool_calls": body.get("tool_calls")} | message, "assistant")
    return read_message(body if message is None else {"content": _parts(message)}, "assistant")


def _parts(value: Json) -> Json:
    """An event's attribute is text, even where it stands for a list of parts."""
    parts = unpacked(value)
    kinds = {"text", "type", "toolUse", "toolResult"}
    are_parts = isinstance(parts, list) and parts and all(kinds & as_object(part).keys() for part in parts)
    return parts if are_parts else value


def _unflattened(attributes: Mapping[str, Json], prefixes: tuple[str, ...], *, whole: Span | None = None) -> Json:
    """From keys such as `PREFIX.0.message.tool_calls.1.tool_call.id` back to a list of messages.

    Given their span as `whole`, only if none of the keys can have been lost.
    """
    keys = [key for key in attributes if key.startswith(prefixes)]
    if not keys or (whole and whole.dropped_attributes):
        return None
    for prefix in prefixes:
        tree: dict[str, Json] = {}
        for key in keys:
            if key.startswith(prefix):
                if whole and attributes[key] == CUT:
                    return None
                path = [part for part in key[len(prefix) :].split(".", _MAX_KEY_DEPTH) if part not in _WRAPPERS]
                _plant(tree, path, attributes[key])
        if isinstance(messages := _listed(tree.get("")), list):
            return messages
    return None


def _plant(node: dict[str, Json], path: list[str], value: Json) -> None:
    for part in path[:-1]:
        if not isinstance(node.get(part), dict):
            node[part] = {}
        node = node[part]
    if value not in WITHHELD:
        node[path[-1]] = _parts(value) if path[-1] == "content" else value


def _listed(node: Json) -> Json:
    if not isinstance(node, dict):
        return node
    members = {key: _listed(value) if type(value) is dict else value for key, value in node.items()}
    if members and all(map(str.isdecimal, members)):
        return [members[key] for key in sorted(sorted(members), key=len)]
    return members
