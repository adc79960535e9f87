"""The standard library's `http.client`, which `urllib.request` uses."""

import socket
from typing import Any

from resolveai_sdk.instrumentation import around
from resolveai_sdk.providers.attempts import ModelAttempt, Outgoing, watched
from resolveai_sdk.providers.routes import absolute
from resolveai_sdk.spans import Function


def fit(http: Any) -> None:
    @around(http.HTTPConnection, "request")
    def request(
        original: Function,
        connection: Any,
        method: str,
        url: str,
        body: Any = None,
        headers: Any = None,
        **options: Any,
    ) -> Any:
        scheme = "https" if connection.default_port == http.HTTPS_PORT else "http"
        outgoing = Outgoing(method, absolute(scheme, connection.host, connection.port, url), {}, body)
        if detour := outgoing.detour:
            connection.close()
            connection.sock = socket.create_connection(detour.address, connection.timeout)
            url, headers = detour.target, {**(headers or {}), **detour.headers}
        connection.resolveai_attempt = outgoing.attempt
        with outgoing:
            return original(connection, method, url, body, headers or {}, **options)

    @around(http.HTTPConnection, "getresponse")
    def getresponse(original: Function, connection: Any) -> Any:
        with watched(attempt := vars(connection).pop("resolveai_attempt", None)):
            response = original(connection)
        if attempt:
            _tap(response, attempt)
        return response


def _tap(response: Any, attempt: ModelAttempt) -> None:
    reading = False

    def tapped(read: Function) -> Function:
        def outermost(*args: Any, **kwargs: Any) -> Any:
            """`readline` is built on `read` when the body is chunked, and not otherwise."""
            nonlocal reading
            nested, reading = reading, True
            try:
                return read(*args, **kwargs) if nested else attempt.received(read(*args, **kwargs))
            finally:
                reading = nested

        return outermost

    vars(response).update({name: tapped(getattr(response, name)) for name in ("read", "read1", "readline")})
    attempt.responded(response.status)
