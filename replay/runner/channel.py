"""The worker's end of a confined process: its messages, its output and the time that it has left."""

import os
import selectors
import socket
import time
from contextlib import suppress
from typing import TypeVar

from kernel.documents import Json, loads, parse
from kernel.errors import Invalid
from resolveai_sdk.replay.protocol import FromWorker, encode

T = TypeVar("T")

MAX_TURN_BYTES = 128 * 2**20
_TAIL_BYTES = 2000
_CHUNK = 1 << 16


class Gone(Exception):
    """The process has exited."""


class CutOff(Exception):
    """The process went past a limit."""


class Channel:
    """`far_ends` are for the other process: a socket for JSON Lines, and a pipe for its stdout and stderr."""

    def __init__(self, seconds: float, output_mb: float) -> None:
        self.socket, far = socket.socketpair()
        far.setblocking(True)  # Celery sets a default timeout while it reconnects, which the other end would inherit.
        self._output, far_output = os.pipe()
        self.far_ends = [far.detach(), far_output]
        self._seconds, self._output_mb = seconds, output_mb
        self._buffer, self._tail, self._printed = bytearray(), b"", 0
        self._selector = selectors.PollSelector()
        self._selector.register(self.socket, selectors.EVENT_READ)
        self._selector.register(self._output, selectors.EVENT_READ)
        self.reset_limits()

    @property
    def tail(self) -> str:
        """The last that the process printed."""
        return self._tail.decode(errors="replace").strip()

    def reset_limits(self) -> None:
        """Give the process its full time again."""
        self._deadline, self._received = time.monotonic() + self._seconds, 0

    def allow(self, seconds: float) -> None:
        """Give the process this much longer, from any thread."""
        self._deadline += seconds

    def handed_over(self) -> None:
        while self.far_ends:
            os.close(self.far_ends.pop())

    def send(self, message: FromWorker) -> None:
        self.socket.settimeout(self._time_left())
        try:
            self.socket.sendall(encode(message))
        except TimeoutError:
            raise self._too_slow() from None
        except OSError:
            pass  # It has exited. The next `receive` says so, after what it said last.

    def receive(self, *kinds: type[T]) -> T:
        """The next message, which must be of one of these kinds."""
        searched = 0
        while (end := self._buffer.find(b"\n", searched)) < 0:
            searched = len(self._buffer)
            self._wait()
        line = bytes(self._buffer[:end])
        del self._buffer[: end + 1]
        try:
            _, name, fields = parse(loads(line), tuple[int, str, dict[str, Json]])
            if kind := next((each for each in kinds if each.__name__ == name), None):
                return parse(fields, kind)
        except Invalid as error:
            raise CutOff(f"The agent sent something that cannot be read. {error}") from None
        raise CutOff(f"The agent sent a message of an unknown kind, {name!r}.")

    def hang_up(self) -> None:
        """End the conversation, from any thread. Whoever is waiting on this channel gets `Gone`."""
        with suppress(OSError):
            self.socket.shutdown(socket.SHUT_RDWR)

    def close(self) -> None:
        self.handed_over()
        self.socket.close()
        os.close(self._output)

    def _wait(self) -> None:
        ready = {key.fd for key, _ in self._selector.select(self._time_left())}
        if self._output in ready:
            self._read_output()
        elif ready:
            try:
                data = self.socket.recv(_CHUNK)
            except OSError:
                raise Gone from None
            if not data:
                raise Gone
            self._buffer += data
            self._received += len(data)
            if self._received > MAX_TURN_BYTES:
                raise CutOff(f"The agent's calls and run came to over {MAX_TURN_BYTES >> 20} MiB.")

    def _read_output(self) -> None:
        data = os.read(self._output, _CHUNK)
        if not data:
            self._selector.unregister(self._output)
        self._tail = (self._tail + data)[-_TAIL_BYTES:]
        self._printed += len(data)
        if self._printed > self._output_mb * 2**20:
            raise CutOff(f"The agent printed over {self._output_mb:g} MiB (`output_mb` in resolveai.toml).")

    def _time_left(self) -> float:
        if (left := self._deadline - time.monotonic()) <= 0:
            raise self._too_slow()
        return left

    def _too_slow(self) -> CutOff:
        return CutOff(f"The agent took over {self._seconds:g} s (`timeout_seconds` in resolveai.toml).")
