"""Model calls as httpx sends them.

Below the providers' clients each retry is a request of its own, and every framework's calls look alike.
"""

import json
from collections.abc import AsyncIterator, Iterator
from contextlib import contextmanager
from typing import Any

from resolveai_sdk.interception import current
from resolveai_sdk.patching import around
from resolveai_sdk.providers.attempts import Attempt
from resolveai_sdk.providers.requests import api_of
from resolveai_sdk.spans import Function


def fit(httpx: Any) -> None:
    @around(httpx.Client, "send")
    def send(original: Function, client: object, request: Any, **options: Any) -> Any:
        if not (attempt := _begin(request)):
            return original(client, request, **options)
        with _watched(attempt):
            return _tapped(original(client, request, **options), attempt)

    @around(httpx.AsyncClient, "send")
    async def send_async(original: Function, client: object, request: Any, **options: Any) -> Any:
        if not (attempt := _begin(request)):
            return await original(client, request, **options)
        with _watched(attempt):
            return _tapped(await original(client, request, **options), attempt)


def _begin(request: Any) -> Attempt | None:
    try:
        if request.method == "POST" and (api := api_of(request.url.path)) and (run := current().run):
            return Attempt(
                run, api, json.loads(request.content), int(request.headers.get("x-stainless-retry-count", 0))
            )
    except Exception:
        pass  # Some other service with such a path: its body names no model.
    return None


@contextmanager
def _watched(attempt: Attempt) -> Iterator[None]:
    try:
        yield
    except Exception as error:
        attempt.failed(error)
        raise


def _tapped(response: Any, attempt: Attempt) -> Any:
    if response.is_closed:
        attempt.answered(response.status_code, getattr(response, "_content", b""))
    else:
        _Tap(response, attempt)
    return response


class _Tap:
    """Sees a body as its reader does, no sooner. A reader may stop early, and then only closes the response."""

    def __init__(self, response: Any, attempt: Attempt) -> None:
        self._attempt, self._status = attempt, response.status_code
        self._chunks: list[bytes] = []
        self._reported = -1
        self._original = {name: getattr(response, name) for name in ("iter_bytes", "aiter_bytes", "close", "aclose")}
        vars(response).update({name: getattr(self, name) for name in self._original})
        self._report()

    def iter_bytes(self, *args: Any, **kwargs: Any) -> Iterator[bytes]:
        self._chunks = []
        with _watched(self._attempt):
            for chunk in self._original["iter_bytes"](*args, **kwargs):
                self._chunks.append(chunk)
                yield chunk
        self._report()

    async def aiter_bytes(self, *args: Any, **kwargs: Any) -> AsyncIterator[bytes]:
        self._chunks = []
        with _watched(self._attempt):
            async for chunk in self._original["aiter_bytes"](*args, **kwargs):
                self._chunks.append(chunk)
                yield chunk
        self._report()

    def close(self) -> None:
        self._report()
        self._original["close"]()

    async def aclose(self) -> None:
        self._report()
        await self._original["aclose"]()

    def _report(self) -> None:
        if len(self._chunks) > self._reported:
            self._reported = len(self._chunks)
            self._attempt.answered(self._status, b"".join(self._chunks))
