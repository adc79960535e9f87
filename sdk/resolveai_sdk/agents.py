"""`@agent`: the function whose every call is one run."""

import inspect
from collections.abc import AsyncIterator, Callable, Iterable
from typing import Any, TypeVar, cast, overload

from resolveai_sdk import threads
from resolveai_sdk.arguments import Parameters
from resolveai_sdk.errors import describe
from resolveai_sdk.interception import Call
from resolveai_sdk.recording import Document, Layer, Place, Run, capture, deliver, place
from resolveai_sdk.spans import Function, Span, followed
from resolveai_sdk.tools import names
from resolveai_sdk.values import Copy, Json, plain

F = TypeVar("F", bound=Function)


@overload
def agent(name: F, /) -> F: ...
@overload
def agent(
    name: str, /, *, revision: str | None = None, layers: Iterable[Layer] = (), ignore: Iterable[str] = ()
) -> Callable[[F], F]: ...
def agent(
    name: str | F, /, *, revision: str | None = None, layers: Iterable[Layer] = (), ignore: Iterable[str] = ()
) -> F | Callable[[F], F]:
    """Record each call as a run: the arguments are its input, and the result is its reply.

    A run that lacks one of `layers` is partial evidence. Arguments in `ignore` are not recorded.
    """
    if not isinstance(name, str):
        return agent(name.__name__)(name)
    declared = {key: value for key, value in {"revision": revision, "layers": list(layers)}.items() if value}

    def decorate(function: F) -> F:
        parameters = Parameters(function, names(ignore))
        threads.carry_runs()

        def begin(args: tuple[Any, ...], kwargs: dict[str, Any]) -> Span:
            arguments = Copy(parameters.named(args, kwargs))
            if (outer := place.get().run) and not outer.closed:
                return Delegation(Call(name, arguments.json, layer="workflow"))
            return AgentCall(name, arguments, declared)

        wrapper = followed(function, begin)
        vars(wrapper)["resolveai_parameters"] = parameters
        return cast(F, wrapper)

    return decorate


class AgentCall(Span):
    def __init__(self, name: str, arguments: Copy, declared: Document) -> None:
        self._run = Run(name, arguments.json)
        self._run.fields |= declared
        self.inside = Place(self._run)
        if arguments.lost:
            self._run.lacks(f"An argument holds a {arguments.lost[0]}, which cannot be recorded. List it in `ignore`.")

    def returned(self, value: object) -> None:
        if value is not None:
            self._run.outcome.setdefault("reply", plain(value))
        deliver(self._run.close())

    def yielded(self, items: list[Any]) -> None:
        self.returned("".join(items) if all(isinstance(item, str) for item in items) else items)

    def raised(self, error: BaseException) -> None:
        self._run.fields["error"] = describe(error)
        deliver(self._run.close())


class Delegation(Span):
    """An agent that another agent calls is a step in that one's run."""

    def __init__(self, call: Call) -> None:
        self.inside = place.get()
        self._step = {"layer": call.layer, "name": call.name, "input": call.arguments}
        if self.inside.run:
            self.inside.run.add(self._step)

    def returned(self, value: object) -> None:
        self._step["output"] = plain(value)

    def raised(self, error: BaseException) -> None:
        self._step["error"] = describe(error)


def run_once(entry: Function, input: Json, *, name: str) -> Document:
    """Call an entry point of any kind with a recorded input, and return its run. What it raises is in the run."""
    if not hasattr(entry, "resolveai_parameters"):
        entry = agent(name)(entry)
    parameters: Parameters = entry.resolveai_parameters  # type: ignore[attr-defined]
    failure: Document = {}
    with capture() as runs:
        try:
            _to_its_end(entry, *parameters.restored(plain(input)))
        except BaseException as error:
            failure = {"error": describe(error)}
    return (runs[-1] if runs else Run(name, input).close()) | failure | {"agent": name, "input": input}


def _to_its_end(entry: Function, args: list[Any], kwargs: dict[str, Any]) -> None:
    result = entry(*args, **kwargs)
    if inspect.isgenerator(result):
        list(result)
    elif inspect.iscoroutine(result) or inspect.isasyncgen(result):
        import asyncio

        asyncio.run(result if inspect.iscoroutine(result) else _drain(result))


async def _drain(items: AsyncIterator[object]) -> None:
    async for _ in items:
        pass
