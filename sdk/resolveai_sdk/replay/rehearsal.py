"""Doing once, in the warm process, what a framework does on first use and each trial would do again."""

import sys
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from typing import Any

from resolveai_sdk.hooks import own_modules
from resolveai_sdk.instrumentation import when_imported

_CALLS = 8
"""Python specializes a function's bytecode once it has run about this often."""


@contextmanager
def rehearsing() -> Iterator[None]:
    """The block imports the agent. A version of the framework that does not fit only makes trials slower."""
    when_imported["pydantic_ai"] = _run_pydantic_ai
    try:
        yield
    finally:
        when_imported.clear()
    with suppress(Exception):
        _build_graphs()


def _run_pydantic_ai() -> None:
    """Run a scripted agent of our own. Nothing has configured or patched the library yet, so nothing sees that."""
    import asyncio

    from pydantic_ai import Agent
    from pydantic_ai.messages import ModelResponse, TextPart, ToolCallPart
    from pydantic_ai.models.function import FunctionModel

    async def answer(messages: list[Any], _: object) -> ModelResponse:
        return ModelResponse([ToolCallPart("echo", {"text": "a"}) if len(messages) < 2 * _CALLS else TextPart("a")])

    async def echo(text: str) -> str:
        return text

    agent = Agent(FunctionModel(answer), tools=[echo])
    with closing(asyncio.new_event_loop()) as loop, closing(agent.run("a")) as run:
        loop.run_until_complete(run)


def _build_graphs() -> None:
    """pydantic-ai keeps a graph for each agent's name, which by default is that of its variable."""
    if library := sys.modules.get("pydantic_ai"):
        for scope in own_modules():
            for variable, value in tuple(scope.items()):
                if issubclass(type(value), library.Agent):
                    library._agent_graph.build_agent_graph(value.name or variable, object, str)
