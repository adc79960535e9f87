"""The gateway's loopback server, with its requests and responses. A worker has one, and each trial a secret path."""

import functools
import json
import os
import secrets
import select
import socket
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler
from socketserver import ThreadingTCPServer
from typing import NamedTuple, Protocol, TypeAlias
from urllib.parse import urlsplit

MAX_REQUEST_BYTES = 128 * 2**20

_starting = threading.Lock()


class HttpRequest(NamedTuple):
    method: str
    url: str
    """At the provider."""
    headers: dict[str, str]
    """Their names are in lower case."""
    content: bytes

    @property
    def where(self) -> str:
        """The method and the URL for a message, without the user and the query, which may hold a key."""
        parts = urlsplit(self.url)
        return f"{self.method} {parts.netloc.rpartition('@')[2]}{parts.path}"


class HttpResponse(NamedTuple):
    status: int
    headers: dict[str, str]
    content: bytes


def error_response(status: int, message: str) -> HttpResponse:
    """An error, in a shape from which every provider's client takes the message."""
    error = {"type": "gateway_error", "message": message}
    return json_response(status, {"type": "error", "message": message, "error": error})


def json_response(status: int, body: object) -> HttpResponse:
    return HttpResponse(status, {"content-type": "application/json"}, json.dumps(body).encode())


class Client(Protocol):
    """Whoever waits for a response."""

    def hung_up(self) -> bool: ...

    def begin(self, start: HttpResponse) -> None:
        """Send the part of a streamed response that it has not had yet."""


class Halt(Exception):
    """The request cannot be answered, and this tells the agent why."""


class Refusal(Halt):
    """The gateway itself will not let it through, which is a miss."""


Progress: TypeAlias = Callable[[HttpResponse], None]
"""Is shown a streamed response each time that it has grown."""
Responder: TypeAlias = Callable[[HttpRequest, Client], HttpResponse]


class _Server(ThreadingTCPServer):
    daemon_threads = True
    request_queue_size = socket.SOMAXCONN

    def __init__(self) -> None:
        super().__init__(("127.0.0.1", 0), _Handler)
        self.trials: dict[str, Responder] = {}
        threading.Thread(target=self.serve_forever, args=[None], name="gateway", daemon=True).start()


class _Handler(BaseHTTPRequestHandler):
    """A path is `/TOKEN/SCHEME/HOST/...`: the trial, and then the provider's URL."""

    server: _Server
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True
    wbufsize = -1

    def handle(self) -> None:
        with suppress(ConnectionError):  # A trial is killed with its connections open.
            super().handle()

    def finish(self) -> None:
        with suppress(ConnectionError):
            super().finish()

    def handle_expect_100(self) -> bool:
        super().handle_expect_100()
        self.wfile.flush()
        return True

    def do_POST(self) -> None:
        self._sent = 0
        response = self._respond()
        if not self._sent:
            self._send_head(response, {"content-length": str(len(response.content))})
            self.wfile.write(response.content)
        elif response.status == 200:
            self.begin(response)
            self.wfile.write(b"0\r\n\r\n")
        else:  # A stream that has begun can only fail by breaking off.
            self.close_connection = True

    do_GET = do_HEAD = do_PUT = do_PATCH = do_DELETE = do_OPTIONS = do_POST

    def log_message(self, format: str, *args: object) -> None:
        """A path holds the trial's secret, and maybe the provider's key."""

    def begin(self, start: HttpResponse) -> None:
        if not self._sent:
            self._send_head(start, {"transfer-encoding": "chunked"})
        if chunk := start.content[self._sent :]:
            self._sent += len(chunk)
            with suppress(ConnectionError):  # It has read enough. The rest is still to be seen, and paid for.
                self.wfile.write(b"%x\r\n%b\r\n" % (len(chunk), chunk))
                self.wfile.flush()

    def _send_head(self, response: HttpResponse, framing: dict[str, str]) -> None:
        self.send_response_only(response.status)
        for name, value in (response.headers | framing).items():
            self.send_header(name, value)
        self.end_headers()

    def _respond(self) -> HttpResponse:
        try:
            _, token, scheme, rest = self.path.split("/", 3)
            respond, content = self.server.trials[token], b"".join(self._body())
        except (KeyError, ValueError):
            self.close_connection = True
            return error_response(
                400, f"This is no request of a trial in progress, of up to {MAX_REQUEST_BYTES >> 20} MiB."
            )
        headers = {name.lower(): value for name, value in self.headers.items()}
        return respond(HttpRequest(self.command, f"{scheme}://{rest}", headers, content), self)

    def _body(self) -> Iterator[bytes]:
        chunked, total = "chunked" in self.headers.get("transfer-encoding", ""), 0
        while True:
            size = int(self.rfile.readline(100), 16) if chunked else int(self.headers.get("content-length", 0))
            if not 0 <= size <= MAX_REQUEST_BYTES - total:
                raise ValueError(size)
            total += size
            yield self.rfile.read(size)
            if not (chunked and self.rfile.readline(100) and size):
                return

    def hung_up(self) -> bool:
        """A client that awaits its answer sends nothing, unless it closes the connection."""
        if self.connection.fileno() < 0:
            return True
        poll = select.poll()
        poll.register(self.connection, select.POLLIN)
        return bool(poll.poll(0))


def address() -> tuple[str, int]:
    """The one address that an agent may connect to."""
    return "127.0.0.1", _server().server_address[1]


@contextmanager
def serving(respond: Responder) -> Iterator[str]:
    """A URL that leads to `respond` until the block ends."""
    trials, token = _server().trials, secrets.token_hex(16)
    trials[token] = respond
    try:
        yield "http://{}:{}/{}".format(*address(), token)
    finally:
        del trials[token]


def _server() -> _Server:
    with _starting:
        return _server_of(os.getpid())


@functools.cache
def _server_of(process: int) -> _Server:
    """By process, since a worker that was forked has not its parent's threads."""
    return _Server()
