"""aiohttp, which Google's client uses when it is installed."""

import json
from typing import Any

from resolveai_sdk.instrumentation import around
from resolveai_sdk.providers.attempts import ModelAttempt, Outgoing
from resolveai_sdk.spans import Function


def fit(aiohttp: Any) -> None:
    @around(aiohttp.ClientSession, "_request")
    async def request(original: Function, session: Any, method: str, url: object, **options: Any) -> Any:
        body = options.get("data") or json.dumps(options.get("json"), default=str)
        outgoing = Outgoing(method.upper(), str(session._build_url(url)), {}, body)
        if detour := outgoing.detour:
            url, options["headers"] = detour.url, dict(options.get("headers") or {}) | detour.headers
        with outgoing:
            response = await original(session, method, url, **options)
        if attempt := outgoing.attempt:
            response.content = _Tap(response.content, attempt)
            attempt.responded(response.status)
        return response


class _Tap:
    """Stands in for a response's stream, and sees what is read from it."""

    def __init__(self, stream: Any, attempt: ModelAttempt) -> None:
        self._stream, self._attempt = stream, attempt

    def __aiter__(self) -> Any:
        return type(self._stream).__aiter__(self)

    def __getattr__(self, name: str) -> Any:
        if name.startswith("iter_"):
            return getattr(type(self._stream), name).__get__(self)
        found = getattr(self._stream, name)
        if name not in ("read", "readany", "readline", "readuntil", "readexactly", "readchunk"):
            return found

        async def read(*args: Any, **kwargs: Any) -> Any:
            data = await found(*args, **kwargs)
            self._attempt.received(data[0] if name == "readchunk" else data)
            return data

        return read
