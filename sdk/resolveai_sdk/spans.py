"""Following one call of a function to its end, be it plain, a coroutine or a generator."""

import functools
import inspect
from abc import ABC, abstractmethod
from collections.abc import AsyncGenerator, Awaitable, Callable, Generator, Iterator
from contextlib import contextmanager
from typing import Any, TypeAlias

from resolveai_sdk.recording import Place, place

Function: TypeAlias = Callable[..., Any]


class Span(ABC):
    """A run or a tool call in progress."""

    inside: Place
    answered = False
    """The function must not run: `result` stands in for it."""
    result: Any = None
    deferred = False
    """The function is a plain one that returns a coroutine."""

    @abstractmethod
    def returned(self, value: object) -> None: ...

    @abstractmethod
    def raised(self, error: BaseException) -> None: ...

    def yielded(self, items: list[Any]) -> None:
        self.returned(items)

    def call(self, body: Callable[[], Any]) -> Any:
        if self.answered:
            return self.call_async(body) if self.deferred else self.result
        with self._entered():
            value = body()
        # A decorator in between can hide that a function is a coroutine or a generator.
        if inspect.iscoroutine(value):
            self.deferred = True
            return self.call_async(lambda: value)
        if inspect.isgenerator(value):
            return self.iterate(value)
        if inspect.isasyncgen(value):
            return self.iterate_async(value)
        self.returned(value)
        return value

    async def call_async(self, body: Callable[[], Awaitable[Any]]) -> Any:
        if self.answered:
            return self.result
        with self._entered():
            value = await body()
        self.returned(value)
        return value

    def iterate(self, source: Generator[Any, Any, Any]) -> Generator[Any, Any, Any]:
        if self.answered:
            return (yield from self.result or ())
        items: list[Any] = []
        resume: Callable[[], Any] = source.__next__
        while True:
            try:
                with self._entered(ends=(StopIteration, GeneratorExit)):
                    items.append(resume())
            except (StopIteration, GeneratorExit) as end:
                self.yielded(items)
                return getattr(end, "value", None)
            try:
                resume = functools.partial(source.send, (yield items[-1]))
            except BaseException as thrown:
                resume = functools.partial(source.throw, thrown)

    async def iterate_async(self, source: AsyncGenerator[Any, Any]) -> AsyncGenerator[Any, Any]:
        if self.answered:
            for item in self.result or ():
                yield item
            return
        items: list[Any] = []
        resume: Callable[[], Awaitable[Any]] = source.__anext__
        while True:
            try:
                with self._entered(ends=(StopAsyncIteration, GeneratorExit)):
                    items.append(await resume())
            except (StopAsyncIteration, GeneratorExit):
                self.yielded(items)
                return
            try:
                resume = functools.partial(source.asend, (yield items[-1]))
            except BaseException as thrown:
                resume = functools.partial(source.athrow, thrown)

    @contextmanager
    def _entered(self, ends: tuple[type[BaseException], ...] = ()) -> Iterator[None]:
        outside = place.get()
        place.set(self.inside)
        try:
            yield
        except BaseException as error:
            if not isinstance(error, ends):
                self.raised(error)
            raise
        finally:
            place.set(outside)


def followed(function: Function, begin: Callable[[tuple[Any, ...], dict[str, Any]], Span]) -> Function:
    """`function` with a span around each call. It stays the kind of function it was, which frameworks go by."""

    def plain(*args: Any, **kwargs: Any) -> Any:
        return begin(args, kwargs).call(lambda: function(*args, **kwargs))

    async def coroutine(*args: Any, **kwargs: Any) -> Any:
        return await begin(args, kwargs).call_async(lambda: function(*args, **kwargs))

    def generator(*args: Any, **kwargs: Any) -> Any:
        return (yield from begin(args, kwargs).iterate(function(*args, **kwargs)))

    async def async_generator(*args: Any, **kwargs: Any) -> AsyncGenerator[Any, Any]:
        items = begin(args, kwargs).iterate_async(function(*args, **kwargs))
        try:
            async for item in items:
                yield item
        finally:
            await items.aclose()

    wrapper: Function = plain
    if inspect.iscoroutinefunction(function):
        wrapper = coroutine
    elif inspect.isgeneratorfunction(function):
        wrapper = generator
    elif inspect.isasyncgenfunction(function):
        wrapper = async_generator
    return functools.wraps(function)(wrapper)
