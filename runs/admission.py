"""What a request that brings runs has to get past: its token's rate, a free slot, and the size limit."""

import time
import zlib
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from gzip import GzipFile
from io import BytesIO
from threading import BoundedSemaphore, Lock, get_ident

from django.conf import settings
from rest_framework.request import Request

from kernel.errors import Busy, Invalid, TooLarge
from kernel.models import User

SLOTS = 2
"""Bodies that one process decodes at a time. More would add memory and no speed."""
WAIT_SECONDS = 5.0


class TooFast(Busy):
    status = 429


class Unsupported(Invalid):
    status = 415


class _Rate:
    """Requests of each token in the current second."""

    def __init__(self) -> None:
        self._lock, self._second, self._counts = Lock(), 0, Counter[int]()

    def count(self, token: int) -> int:
        with self._lock:
            if (second := int(time.monotonic())) != self._second:
                self._second, self._counts = second, Counter()
            self._counts[token] += 1
            return self._counts[token]


_rate = _Rate()
slots = BoundedSemaphore(SLOTS)
_receivers: set[int] = set()


@contextmanager
def admitted(request: Request, user: User) -> Iterator[bytes]:
    """Give the inflated body, and hold a slot while it is worked on."""
    user.require("runs.post_run")
    if user.token and _rate.count(user.token.pk) > settings.INGEST_RATE:
        raise TooFast("rate_limited", f"A token may send {settings.INGEST_RATE} requests a second. Send batches.")
    if not slots.acquire(timeout=WAIT_SECONDS):
        raise Busy("overloaded", "The server is taking in all that it can. Send this again shortly.")
    _receivers.add(get_ident())
    try:
        yield _inflated(request.body, request.headers.get("Content-Encoding", "").strip().lower())
    finally:
        _receivers.discard(get_ident())
        slots.release()


def is_receiving() -> bool:
    """Whether this process is working on a body."""
    return bool(_receivers)


def _inflated(body: bytes, encoding: str) -> bytes:
    if encoding in ("", "identity"):
        return body
    limit: int = settings.DATA_UPLOAD_MAX_MEMORY_SIZE
    try:
        if encoding == "gzip":
            inflated = GzipFile(fileobj=BytesIO(body)).read(limit + 1)
        elif encoding == "deflate":
            inflated = (stream := zlib.decompressobj()).decompress(body, limit + 1)
            if len(inflated) <= limit and not stream.eof:
                raise EOFError("it is cut off")
        else:
            raise Unsupported("unsupported_encoding", f"`Content-Encoding` is {encoding!r}. Use gzip or none.")
    except (OSError, EOFError, zlib.error) as error:
        raise Invalid("invalid_encoding", f"The body is not valid {encoding}: {error}.") from None
    if len(inflated) > limit:
        raise TooLarge("too_large", f"The body inflates past {limit >> 20} MiB. Send it in smaller batches.")
    return inflated
