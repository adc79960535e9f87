"""openai-agents: function tools, a session's history, and the agent that a turn starts with."""

import inspect
import json
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any

from agents import Agent, FunctionTool, Handoff, set_tracing_disabled
from agents.agent import AgentBase
from agents.run import AgentRunner

from resolveai_sdk import hooks, snapshots
from resolveai_sdk.arguments import schema_defaults
from resolveai_sdk.instrumentation import around
from resolveai_sdk.interception import ToolCall, player, trial, unreplayable
from resolveai_sdk.providers.dialects.base import arguments_of
from resolveai_sdk.spans import Function
from resolveai_sdk.tools import declared_call
from resolveai_sdk.values import BY_NAME, Json

KIND = "openai-agents"

_session: ContextVar[object] = ContextVar("resolveai_session", default=None)
"""That of the runner at work. What the agent's own code reads of a session may be any part of it."""


def fit(_: object) -> None:
    BY_NAME[Agent] = lambda agent: agent.handoffs

    @around(AgentBase, "get_all_tools")
    async def get_all_tools(original: Function, *args: Any, **kwargs: Any) -> Any:
        tools = await original(*args, **kwargs)
        for tool in tools:
            if isinstance(tool, FunctionTool):
                _intercept(tool)
            elif type(tool).__name__ != "ToolSearchTool":
                unreplayable(
                    f"A {type(tool).__name__} cannot be answered from a recording. Use a function tool instead."
                )
        hooks.add(_names(tools, args[0]))
        return tools

    @around(AgentRunner, "run")
    async def run(original: Function, *args: Any, **options: Any) -> Any:
        with _running(options):
            return await original(*args, **options)

    @around(AgentRunner, "run_streamed")
    def run_streamed(original: Function, *args: Any, **options: Any) -> Any:
        with _running(options):
            return original(*args, **options)


def _names(tools: list[Any], agent: object) -> list[str]:
    """Of its tools and its hand-offs."""
    targets = getattr(agent, "handoffs", ())
    handoffs = [each.tool_name if isinstance(each, Handoff) else Handoff.default_tool_name(each) for each in targets]
    return [*(tool.name for tool in tools), *handoffs]


def _intercept(tool: FunctionTool) -> None:
    # Beneath the library's error handler if there is one, which would make a failed write look like a result.
    holder: object
    holder, name, outer = tool, "on_invoke_tool", tool.on_invoke_tool
    if hasattr(outer, "_invoke_tool_impl"):
        holder, name = outer, "_invoke_tool_impl"
    elif inspect.isfunction(outer) and "_on_invoke_tool_impl" in (free := outer.__code__.co_freevars):
        # Older versions keep it in a closure.
        holder, name = (outer.__closure__ or ())[free.index("_on_invoke_tool_impl")], "cell_contents"
    is_agent = getattr(tool, "_is_agent_tool", None)
    if is_agent is None:
        inner = inspect.unwrap(getattr(holder, name))
        function = inspect.getclosurevars(inner).nonlocals.get("the_func") if inspect.isfunction(inner) else None
        is_agent = getattr(function, "__qualname__", "").startswith("Agent.as_tool.")

    @around(holder, name)
    async def invoke(original: Function, context: Any, arguments: str) -> Any:
        called = getattr(context, "tool_name", tool.name)
        call = declared_call(called, arguments_of(arguments), "pure" if is_agent else None)
        call = call._replace(defaults=lambda: schema_defaults(tool.params_json_schema))
        given = {"context": getattr(context, "context", None)}
        call = call._replace(context=given, again=lambda other: original(context, json.dumps(other)))
        return await ToolCall(call).call_async(lambda: original(context, arguments))


@contextmanager
def _running(options: dict[str, Any]) -> Iterator[None]:
    """A live session's history is kept as the runner reads it. A replay gets a session in memory instead."""
    session = options.get("session")
    if player():
        set_tracing_disabled(True)  # Traces are uploaded to OpenAI.
        if session is not None:
            if getattr(session, "db_path", None) == ":memory:":
                snapshots.held_in_memory(session)
            name = getattr(session, "session_id", "")
            options["session"] = trial.setdefault((KIND, name), MemorySession(name, session))
    elif session is not None:
        around(type(session), "get_items")(_get_items)
    token = _session.set(session)
    try:
        yield
    finally:
        _session.reset(token)


async def _get_items(original: Function, session: Any, *args: Any, **options: Any) -> Any:
    items = await original(session, *args, **options)
    if session is _session.get():
        snapshots.keep(KIND, getattr(session, "session_id", ""), "items", items)
    return items


class MemorySession:
    def __init__(self, session_id: str, replaced: object) -> None:
        self.session_id = session_id
        self.session_settings = getattr(replaced, "session_settings", None)
        self._items: list[Json] = snapshots.take(KIND, session_id).get("items", [])

    async def get_items(self, limit: int | None = None) -> list[Json]:
        return self._items[0 if limit is None else max(len(self._items) - limit, 0) :]

    async def add_items(self, items: list[Json]) -> None:
        self._items += items

    async def pop_item(self) -> Json:
        return self._items.pop() if self._items else None

    async def clear_session(self) -> None:
        self._items.clear()
