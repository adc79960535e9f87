"""LangChain tools, whether a LangGraph `ToolNode` calls them or the agent's own code does."""

import copy
import functools
import gc
from collections.abc import Iterator
from typing import Any

from resolveai_sdk import hooks
from resolveai_sdk.arguments import schema_defaults
from resolveai_sdk.instrumentation import around
from resolveai_sdk.interception import Call, ToolCall
from resolveai_sdk.spans import Function
from resolveai_sdk.tools import declared_call


def fit(tools: Any) -> None:
    around(tools.BaseTool, "run")(functools.partial(_run, "_run"))
    around(tools.BaseTool, "arun")(functools.partial(_run, "_arun"))

    @around(tools.BaseTool, "__init__", always=True)
    def initialize(original: Function, tool: Any, /, **fields: Any) -> None:
        original(tool, **fields)
        hooks.add([tool.name])

    # Tools are usually made before `@agent` is first used.
    for made in gc.get_objects():
        if tools.BaseTool in type(made).__mro__:
            hooks.add([made.name])


def _run(body_name: str, original: Function, tool: Any, tool_input: Any, *args: Any, **options: Any) -> Any:
    """Run a copy of the tool with its body intercepted, so that validation, callbacks and error handling still work."""
    body, call, call_id = getattr(tool, body_name), _call(tool, tool_input), options.get("tool_call_id")
    passed = tool_input if isinstance(tool_input, dict) else {}
    injected = {name: value for name, value in passed.items() if name not in call.arguments}

    def intercepted(*args: Any, **kwargs: Any) -> Any:
        def again(other: dict[str, Any]) -> Any:
            given, named = tool._to_args_and_kwargs(injected | other, call_id)
            return body(*given, **{name: kwargs[name] for name in kwargs.keys() - tool.args.keys()} | named)

        def addressed(result: Any) -> Any:
            if not span.answered:
                return result
            for each in result if isinstance(result, list) else [result]:
                _readdress(each, tool.name, call_id, injected)
            bare = tool.response_format == "content_and_artifact" and not isinstance(result, tuple)
            return (result, None) if bare else result

        async def call_async() -> Any:
            return addressed(await span.call_async(lambda: body(*args, **kwargs)))

        span = ToolCall(call._replace(context=injected, again=again))
        return addressed(span.call(lambda: body(*args, **kwargs))) if body_name == "_run" else call_async()

    stand_in = copy.copy(tool)
    vars(stand_in)[body_name] = functools.wraps(body)(intercepted)
    return original(stand_in, tool_input, *args, **options)


def _call(tool: Any, tool_input: Any) -> Call:
    is_named = isinstance(tool_input, dict)
    arguments = tool._filter_injected_args(tool_input) if is_named else {next(iter(tool.args), "input"): tool_input}
    return declared_call(tool.name, arguments)._replace(defaults=lambda: schema_defaults({"properties": tool.args}))


def _readdress(result: Any, tool: str, call_id: str | None, arguments: object) -> None:
    """Fit a recorded `Command` or message, in place, to this replay, where the model said other things under other ids.

    A hand-off returns the whole conversation. `arguments` hold the graph's state, if the tool asked for that.
    """
    current = next(_conversations(arguments), None)
    for messages in _message_lists(result):
        if current:
            _rebase(messages, tool, current)
        if call_id and messages and _part(messages[-1], "tool_call_id"):
            answer = messages[-1]
            (answer if isinstance(answer, dict) else vars(answer))["tool_call_id"] = call_id


def _message_lists(result: Any) -> Iterator[list[Any]]:
    goto = getattr(result, "goto", ())
    sent = [getattr(send, "arg", None) for send in (goto if isinstance(goto, (list, tuple)) else [goto])]
    for state in (getattr(result, "update", None), *sent):
        if isinstance(messages := _part(state, "messages"), list):
            yield messages
    yield [result]


def _conversations(arguments: object) -> Iterator[list[Any]]:
    for value in arguments.values() if isinstance(arguments, dict) else ():
        state = getattr(value, "state", value)
        messages = state if isinstance(state, list) else _part(state, "messages")
        if isinstance(messages, list) and messages and hasattr(messages[-1], "tool_calls"):
            yield messages


def _rebase(recorded: list[Any], tool: str, current: list[Any]) -> None:
    """Puts the current conversation where the recorded one was copied, whole or from its end."""
    calling = [n for n, each in enumerate(recorded) if tool in (call["name"] for call in _calls(each))]
    whole = bool(recorded) and _part(recorded[0], "content") == current[0].content
    if calling:
        copied = calling[-1] + 1
        recorded[:copied] = current if whole else current[-copied:]
    elif whole:  # A hand-off that leaves out the model's call.
        recorded[:] = current[:-1]


def _calls(message: object) -> list[dict[str, Any]]:
    return getattr(message, "tool_calls", [])


def _part(holder: object, name: str) -> Any:
    return holder.get(name) if isinstance(holder, dict) else getattr(holder, name, None)
