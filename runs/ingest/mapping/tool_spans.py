"""What a tool's span says of its call, without the wrapping that frameworks put around arguments and results."""

import ast

from resolveai.kernel.documents import Json, dumps, loads
from resolveai.kernel.errors import Invalid
from runs.ingest.mapping import conventions
from runs.ingest.mapping.messages import Call, Result, is_message, read_message
from runs.ingest.mapping.span_messages import messages_given
from runs.ingest.mapping.spans import Span
from runs.ingest.mapping.values import as_object, decoded, dig, first, unpacked

_MAX_LITERAL = 100_000


def call_of(span: Span) -> Call:
    call_id = first(span.attributes, *conventions.TOOL_CALL_ID)
    arguments = conventions.content(span, conventions.TOOL_INPUT)
    if arguments is None:
        sent = (event.attributes.get("content") for event in span.events if event.name == "gen_ai.tool.message")
        arguments = unpacked(next(sent, None))
    if call_id is not None and str(call_id).startswith(('"', "null")):  # MLflow writes each attribute as JSON
        call_id = decoded(call_id)
    return Call(str(call_id) if call_id else None, conventions.tool_name(span), _arguments(arguments))


def result_of(span: Span) -> Result | None:
    """None if the span does not say how the call ended."""
    value = conventions.content(span, conventions.TOOL_OUTPUT)
    if isinstance(value, dict) and "output" in value and value.keys() <= {"output", "kwargs"}:
        wrapped = "kwargs" in value or is_message(value["output"])
        value = value["output"] if wrapped else value
    if value is None and span.events and (said := messages_given(span)):
        value = unpacked(said[0].text)
    error = conventions.error_of(span)
    if error is not None:
        return Result(None, None, error or value, failed=True)
    if is_message(value) and "tool_call_id" in (as_object(first(value, "kwargs", "data")) or value):
        return next(iter(read_message(value).results), None)
    if value is None and first(span.attributes, *conventions.TOOL_OUTPUT) != "null":
        return None
    return Result(None, None, value, failed=isinstance(value, dict) and value.get("isError") is True)


def named(span: Span, bare: Json) -> Json:
    """LangChain sends a tool's only argument without its name. The tool's schema may have it."""
    names = as_object(dig(as_object(span.attributes.get("tool.parameters")), "properties"))
    return {next(iter(names)): bare} if len(names) == 1 else bare


def _arguments(value: Json) -> Json:
    if isinstance(value, str):
        return _python_literal(value)
    if not isinstance(value, dict):
        return value
    if "input_str" in value:
        return value.get("inputs") or _arguments(unpacked(value["input_str"]))
    if value.keys() == {"args", "kwargs"} and not value["args"]:
        return value["kwargs"]
    if value.get("type") == "tool_call" and "args" in value:
        return value["args"]
    return value


def _python_literal(text: str) -> Json:
    """LangChain traces several arguments as the `repr` of their dictionary."""
    if not text.startswith("{'") or len(text) > _MAX_LITERAL:
        return text
    try:
        return loads(dumps(ast.literal_eval(text)))
    except (ValueError, SyntaxError, TypeError, MemoryError, RecursionError, Invalid):
        return text
