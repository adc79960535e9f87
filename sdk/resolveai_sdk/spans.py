"""Following one call of a function to its end, be it plain, a coroutine or a generator."""

import functools
import inspect
from abc import ABC, abstractmethod
from collections.abc import AsyncGenerator, Awaitable, Callable, Generator
from typing import Any, Literal, TypeAlias

from resolveai_sdk.run import Place, place

Function: TypeAlias = Callable[..., Any]
Shape: TypeAlias = Literal["await", "yield", "async yield"]


class Span(ABC):
    """A run or a tool call in progress."""

    inside: Place
    answered = False
    """The function must not run: `result` stands in for it."""
    result: Any = None
    shape: Shape | None = None
    """How a plain function hands its result over, if it returns a coroutine or a generator."""

    @abstractmethod
    def returned(self, value: object) -> None: ...

    @abstractmethod
    def raised(self, error: BaseException) -> None: ...

    def yielded(self, items: list[Any]) -> None:
        self.returned(items)

    async def stand_in(self) -> Any:
        """`result`, for a caller that can be kept waiting."""
        return self.result

    def call(self, body: Callable[[], Any]) -> Any:
        value = self.result
        if not self.answered:
            with _Inside(self):
                value = body()
            # A decorator in between can hide that a function is a coroutine or a generator.
            self.shape = _shape_of(value)
        if self.shape == "await":
            return self.call_async(lambda: value)
        if self.shape == "yield":
            return self.iterate(lambda: value)
        if self.shape == "async yield":
            return _async_generator(lambda: value, lambda *_: self)()
        if not self.answered:
            self.returned(value)
        return value

    async def call_async(self, body: Callable[[], Awaitable[Any]]) -> Any:
        if self.answered:
            return await self.stand_in()
        with _Inside(self):
            value = await body()
        self.returned(value)
        return value

    def iterate(self, body: Callable[[], Generator[Any, Any, Any]]) -> Generator[Any, Any, Any]:
        if self.answered:
            return (yield from self.result or ())
        with _Inside(self):
            source = body()
        items: list[Any] = []
        resume: Callable[[], Any] = source.__next__
        while True:
            try:
                with _Inside(self, ends=(StopIteration, GeneratorExit)):
                    items.append(resume())
            except (StopIteration, GeneratorExit) as end:
                self.yielded(items)
                return getattr(end, "value", None)
            try:
                resume = functools.partial(source.send, (yield items[-1]))
            except BaseException as thrown:
                resume = functools.partial(source.throw, thrown)


Begin: TypeAlias = Callable[[tuple[Any, ...], dict[str, Any]], Span]


def followed(function: Function, begin: Begin) -> Function:
    """`function` with a span around each call. It stays the kind of function it was, which frameworks go by."""

    def plain(*args: Any, **kwargs: Any) -> Any:
        return begin(args, kwargs).call(lambda: function(*args, **kwargs))

    async def coroutine(*args: Any, **kwargs: Any) -> Any:
        return await begin(args, kwargs).call_async(lambda: function(*args, **kwargs))

    def generator(*args: Any, **kwargs: Any) -> Any:
        return (yield from begin(args, kwargs).iterate(lambda: function(*args, **kwargs)))

    wrapper: Function = plain
    if inspect.iscoroutinefunction(function):
        wrapper = coroutine
    elif inspect.isgeneratorfunction(function):
        wrapper = generator
    elif inspect.isasyncgenfunction(function):
        wrapper = _async_generator(function, begin)
    return functools.wraps(function)(wrapper)


def _async_generator(function: Function, begin: Begin) -> Function:
    """Not a method beside `Span.iterate`, since no `yield from` would pass on what the reader sends or throws."""

    async def iterate(*args: Any, **kwargs: Any) -> AsyncGenerator[Any, Any]:
        span = begin(args, kwargs)
        if span.answered:
            for item in await span.stand_in() or ():
                yield item
            return
        with _Inside(span):
            source = function(*args, **kwargs)
        items: list[Any] = []
        resume: Callable[[], Awaitable[Any]] = source.__anext__
        while True:
            try:
                with _Inside(span, ends=(StopAsyncIteration, GeneratorExit)):
                    items.append(await resume())
            except (StopAsyncIteration, GeneratorExit):
                span.yielded(items)
                return
            try:
                resume = functools.partial(source.asend, (yield items[-1]))
            except BaseException as thrown:
                resume = functools.partial(source.athrow, thrown)

    return iterate


def _shape_of(value: object) -> Shape | None:
    if inspect.iscoroutine(value):
        return "await"
    return "yield" if inspect.isgenerator(value) else "async yield" if inspect.isasyncgen(value) else None


class _Inside:
    """A block inside a span. A `contextmanager` would assign to a passing exception, and trip over a frozen one."""

    def __init__(self, span: Span, ends: tuple[type[BaseException], ...] = ()) -> None:
        self._span, self._ends = span, ends

    def __enter__(self) -> None:
        self._outside = place.get()
        place.set(self._span.inside)

    def __exit__(self, _: object, error: BaseException | None, __: object) -> None:
        place.set(self._outside)
        if error is not None and not isinstance(error, self._ends):
            self._span.raised(error)
