"""The HTTP server. Waitress reads a whole request before it takes a thread, so slow senders hold up nobody."""

import gc
import socket
import time
from collections.abc import Callable, Iterator, Sized
from contextlib import contextmanager
from functools import partial
from ipaddress import ip_address
from threading import Thread
from typing import Any
from urllib.parse import urlsplit
from wsgiref.types import WSGIApplication

from django.conf import settings
from django.core.handlers.wsgi import WSGIHandler
from django.urls import get_resolver
from waitress import wasyncore
from waitress.server import create_server

from kernel.errors import Refused


def listen(host: str, port: int) -> socket.socket:
    """Open the server's socket. Port 0 takes any free one."""
    try:
        return socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OSError as error:
        message = f"Cannot listen on {host}, port {port}: {error.strerror}. Choose another --host or --port."
        raise Refused("cannot_listen", message) from None


def is_private(listener: socket.socket) -> bool:
    return ip_address(listener.getsockname()[0]).is_loopback


def address(listener: socket.socket) -> str:
    """Where a browser finds the server."""
    host, port = listener.getsockname()[:2]
    if ip_address(host).is_unspecified:
        host = "localhost"
    return settings.PUBLIC_URL or (f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}")


@contextmanager
def answering(listener: socket.socket, *, shared: bool = False) -> Iterator[None]:
    """Answer requests in the background. On the way out, refuse new ones and finish those in hand.

    `shared` says that other processes accept from the same socket.
    """
    if is_private(listener):
        settings.ALLOWED_HOSTS = [*settings.ALLOWED_HOSTS, listener.getsockname()[0]]
    else:
        # A network reaches the server by names that we cannot know, and can try passwords on it.
        settings.ALLOWED_HOSTS, settings.AUTH_PASSWORD_VALIDATORS = ["*"], settings.SHARED_PASSWORD_VALIDATORS
    warm_up()
    sockets: dict[int, Any] = {}
    server: Any = create_server(_application(), map=sockets, sockets=[listener], **settings.WAITRESS)
    if shared:
        server.accept = partial(_accept_in_turn, server.accept, server.active_channels)
    Thread(target=server.run, name="http", daemon=True).start()
    try:
        yield
    finally:
        _drain(server)
        server.trigger.pull_trigger(partial(wasyncore.close_all, sockets))


def warm_up() -> None:
    """Import every view now, not during the first request, and keep them out of garbage collections."""
    get_resolver().check()
    gc.freeze()
    # Django's forms and rows are cycles that hold a page's run. If they pile up, freeing them is one long pause.
    # A batch of runs is many objects and no cycle, so at the usual first threshold of 700 it is searched in vain.
    gc.set_threshold(10_000, 10, 2)


def _application() -> WSGIApplication:
    """With a public address, `Host` is not read. Proxies pass on what they like, and Prometheus asks by IP address."""
    handler, host = WSGIHandler(), urlsplit(settings.PUBLIC_URL).netloc
    return (lambda environ, start: handler(environ | {"HTTP_HOST": host}, start)) if host else handler


def _accept_in_turn(accept: Callable[[], object], connections: Sized) -> object:
    """Let a process with fewer connections go first. Otherwise one takes them all, and exporters stay for hours."""
    time.sleep(min(len(connections), 3) / 1000)
    return accept()


def _drain(server: Any) -> None:
    """Waitress has no graceful stop: closing it drops queued requests and unsent replies."""
    server.trigger.pull_trigger(partial(wasyncore.dispatcher.close, server))
    deadline = time.monotonic() + settings.SHUTDOWN_SECONDS
    while time.monotonic() < deadline and any(map(_is_busy, list(server.active_channels.values()))):
        time.sleep(0.02)
    server.task_dispatcher.shutdown(timeout=0.5)


def _is_busy(channel: Any) -> bool:
    return bool(channel.request or channel.requests or channel.total_outbufs_len)
