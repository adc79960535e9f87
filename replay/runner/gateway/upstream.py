"""Sending a request on to the provider."""

import functools
import re
from collections.abc import Mapping
from contextlib import closing
from urllib.parse import urlsplit
from urllib.request import proxy_bypass_environment  # type: ignore[attr-defined]

import httpx

from replay.runner.gateway import sigv4
from replay.runner.gateway.server import HttpRequest, HttpResponse, Progress, error_response
from resolveai_sdk.providers.routes import HEADER

_STREAM = re.compile(r"event-?stream|ndjson")
_OF_ONE_HOP = {
    *("host", "connection", "keep-alive", "te", "upgrade", "expect", "transfer-encoding", "proxy-authorization"),
    *("content-length", "accept-encoding", HEADER.lower()),
}


def send(
    request: HttpRequest, environment: Mapping[str, str], seconds: float, progress: Progress | None = None
) -> HttpResponse:
    """Send it with the agent's own credentials and proxy. A provider that cannot be reached is a 502."""
    headers = {name: value for name, value in request.headers.items() if name not in _OF_ONE_HOP}
    try:
        outgoing = httpx.Request(
            request.method,
            request.url,
            headers=[(name, value.encode("latin-1")) for name, value in headers.items()],  # type: ignore[arg-type]
            content=request.content,
            extensions={"timeout": httpx.Timeout(seconds).as_dict()},
        )
        sigv4.renew(outgoing, environment)
        with closing(_transport(_proxy(request.url, environment)).handle_request(outgoing)) as response:
            return _read(response, progress)
    except (httpx.HTTPError, httpx.InvalidURL) as error:
        return error_response(502, f"{urlsplit(request.url).hostname} gave no answer: {type(error).__name__}: {error}")


def _read(response: httpx.Response, progress: Progress | None) -> HttpResponse:
    told = ((name.decode("latin-1").lower(), value.decode("latin-1")) for name, value in response.headers.raw)
    headers = {name: value for name, value in told if name not in _OF_ONE_HOP and name != "content-encoding"}
    if not (progress and _STREAM.search(headers.get("content-type", ""))):
        return HttpResponse(response.status_code, headers, response.read())
    so_far = HttpResponse(response.status_code, headers, b"")
    for chunk in response.iter_bytes():
        progress(so_far := so_far._replace(content=so_far.content + chunk))
    return so_far


def _proxy(url: str, environment: Mapping[str, str]) -> str | None:
    proxies = {name[:-6].lower(): value for name, value in environment.items() if name.lower().endswith("_proxy")}
    parts = urlsplit(url)
    return None if proxy_bypass_environment(parts.netloc, proxies) else proxies.get(parts.scheme) or proxies.get("all")


@functools.cache
def _transport(proxy: str | None) -> httpx.HTTPTransport:
    """Shared, so that a trial finds a connection open. Unlike a client it keeps no cookies."""
    return httpx.HTTPTransport(proxy=proxy or None, limits=httpx.Limits(max_connections=None))
