"""httpx, which the clients of OpenAI, Anthropic and Google use."""

import copy
from collections.abc import AsyncIterator, Iterator
from typing import Any

from resolveai_sdk.instrumentation import around
from resolveai_sdk.providers.attempts import ModelAttempt, Outgoing, watched
from resolveai_sdk.spans import Function


def fit(httpx: Any) -> None:
    @around(httpx.Client, "send")
    def send(original: Function, client: object, request: Any, **options: Any) -> Any:
        request, outgoing = _begin(request)
        with outgoing:
            return _tapped(original(client, request, **options), outgoing.attempt)

    @around(httpx.AsyncClient, "send")
    async def send_async(original: Function, client: object, request: Any, **options: Any) -> Any:
        request, outgoing = _begin(request)
        with outgoing:
            return _tapped(await original(client, request, **options), outgoing.attempt)


def _begin(request: Any) -> tuple[Any, Outgoing]:
    outgoing = Outgoing(request.method, str(request.url), request.headers, getattr(request, "_content", None))
    if detour := outgoing.detour:
        fields, request = vars(request), copy.copy(request)
        vars(request).update(fields, url=type(request.url)(detour.url), headers=request.headers.copy())
        request.headers.update(detour.headers)
    return request, outgoing


def _tapped(response: Any, attempt: ModelAttempt | None) -> Any:
    if attempt:
        if response.is_closed:
            attempt.received(getattr(response, "_content", b""))
        else:
            _Tap(response, attempt)
        attempt.responded(response.status_code)
    return response


class _Tap:
    """Sees a body as its reader does, no sooner. A reader may stop early, and then only closes the response."""

    def __init__(self, response: Any, attempt: ModelAttempt) -> None:
        self._response, self._attempt = response, attempt
        self._original = {name: getattr(response, name) for name in ("iter_bytes", "aiter_bytes", "close", "aclose")}
        vars(response).update({name: getattr(self, name) for name in self._original})

    def iter_bytes(self, *args: Any, **kwargs: Any) -> Iterator[bytes]:
        again = self._response.is_stream_consumed
        with watched(self._attempt):
            for chunk in self._original["iter_bytes"](*args, **kwargs):
                yield chunk if again else self._attempt.received(chunk)
        self._attempt.report()

    async def aiter_bytes(self, *args: Any, **kwargs: Any) -> AsyncIterator[bytes]:
        again = self._response.is_stream_consumed
        with watched(self._attempt):
            async for chunk in self._original["aiter_bytes"](*args, **kwargs):
                yield chunk if again else self._attempt.received(chunk)
        self._attempt.report()

    def close(self) -> None:
        self._attempt.report()
        self._original["close"]()

    async def aclose(self) -> None:
        self._attempt.report()
        await self._original["aclose"]()
