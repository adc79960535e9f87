"""urllib3, which requests and boto3 use."""

from collections.abc import Iterator
from typing import Any

from resolveai_sdk.instrumentation import around
from resolveai_sdk.providers.attempts import ModelAttempt, Outgoing
from resolveai_sdk.providers.routes import absolute
from resolveai_sdk.spans import Function


def fit(urllib3: Any) -> None:
    pool_class = urllib3.HTTPConnectionPool

    @around(pool_class, "urlopen")
    def urlopen(
        original: Function,
        pool: Any,
        method: str,
        url: str,
        body: Any = None,
        headers: Any = None,
        *rest: Any,
        **options: Any,
    ) -> Any:
        outgoing = Outgoing(method, absolute(pool.scheme, pool.host, pool.port, url), headers or {}, body)
        if detour := outgoing.detour:
            pool = pool_class(*detour.address, timeout=pool.timeout, retries=pool.retries)
            url, headers = detour.target, {**(headers or {}), **detour.headers}
        with outgoing:
            response = original(pool, method, url, body, headers, *rest, **options)
        if outgoing.attempt:
            _tap(response, outgoing.attempt)
        return response


def _tap(response: Any, attempt: ModelAttempt) -> None:
    read, read_chunked = response.read, response.read_chunked

    def chunks(*args: Any, **kwargs: Any) -> Iterator[bytes]:
        return map(attempt.received, read_chunked(*args, **kwargs))

    vars(response).update(read=lambda *args, **kwargs: attempt.received(read(*args, **kwargs)), read_chunked=chunks)
    attempt.received(getattr(response, "_body", None) or b"")
    attempt.responded(response.status)
