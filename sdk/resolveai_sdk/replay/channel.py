"""JSON Lines over the socket that leads to the worker."""

import json
import socket
import threading

from resolveai_sdk.values import Json


class Channel:
    def __init__(self, descriptor: int) -> None:
        self.socket = socket.socket(fileno=descriptor)
        self.socket.set_inheritable(False)
        self._lines = self.socket.makefile("rb")
        self._lock = threading.RLock()

    def send(self, **message: Json) -> None:
        with self._lock:
            self.socket.sendall(json.dumps(message).encode() + b"\n")

    def receive(self) -> Json:
        """None once the worker has hung up."""
        line = self._lines.readline()
        return json.loads(line) if line else None

    def ask(self, **message: Json) -> Json:
        with self._lock:
            self.send(**message)
            return self.receive()
