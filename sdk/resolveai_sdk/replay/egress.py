"""The supervisor: the parent of a warm process, which holds native code and child processes to the sandbox.

It is a process apart because native code may connect while it holds the interpreter's lock.
"""

import ipaddress
import os
import queue
import re
import socket
import sys
import threading
import traceback
from contextlib import suppress
from pathlib import Path

from resolveai_sdk.replay import seccomp
from resolveai_sdk.replay.files import Areas, is_log
from resolveai_sdk.replay.notes import Notes
from resolveai_sdk.replay.protocol import Stopped
from resolveai_sdk.replay.sandbox import DATABASE_PORTS, stopped_connection

_DNS_PORT = 53
_NATIVE_DRIVER = re.compile(r"/lib(pq|mysqlclient|mariadb)\b")
_NAME_SERVICES = re.compile(r"nscd|nslcd|winbind|avahi|/sss/|/systemd/(resolve|userdb|machine|io\.)")
"""The sockets on which the C library looks up hosts and users."""


def start(notes: Notes, areas: Areas) -> bool:
    """Fork, stay behind as the supervisor, and return True in the child. Without seccomp, just return False."""
    handed: queue.SimpleQueue[tuple[int, Supervisor] | None] = queue.SimpleQueue()
    # Started first, so that the filter does not hold it too.
    thread = threading.Thread(target=_answer, args=[handed], daemon=True)
    thread.start()
    if (listener := seccomp.listen()) is None:
        handed.put(None)
        thread.join()
    elif host := os.fork():
        handed.put((listener, Supervisor(host, notes, areas)))
        os._exit(bool(os.waitpid(host, 0)[1]))
    else:
        os.close(listener)
    return listener is not None


def _answer(handed: "queue.SimpleQueue[tuple[int, Supervisor] | None]") -> None:
    if not (duty := handed.get()):
        return
    listener, supervisor = duty
    try:
        while True:
            seccomp.answer(listener, supervisor.permits, supervisor.permits_write)
    finally:  # Or every trial would wait for an answer until its time is up.
        traceback.print_exc()
        os._exit(1)


class Supervisor:
    def __init__(self, host: int, notes: Notes, areas: Areas) -> None:
        self._host, self._notes, self._areas = host, notes, areas

    def permits(self, connection: seccomp.Connection) -> bool:
        family, rest = int.from_bytes(connection.address[:2], sys.byteorder), connection.address[2:]
        address: str | tuple[str, int]
        if family == socket.AF_UNIX:
            address = os.fsdecode(rest.rstrip(b"\0") if rest.startswith(b"\0") else rest.partition(b"\0")[0])
            permitted = self._is_own(address, connection.thread) or bool(_NAME_SERVICES.search(address))
        elif found := _internet_address(family, rest):
            address = found
            permitted = found[1] == _DNS_PORT or self._is_listed(*found)
        else:
            return True
        if not permitted and connection.sends:
            with suppress(OSError):  # The trial is over.
                database = isinstance(address, tuple) and _is_database(address[1], connection.thread)
                if not (database and self._notes.is_idle(connection.thread)):
                    reason = stopped_connection(address, database=database)
                    self._notes.stop(self._trial_of(connection.thread), Stopped("egress", reason))
        return permitted

    def permits_write(self, write: seccomp.Write) -> bool:
        """While trials share the sandbox, they may only add to its logs."""
        area = self._areas.of(write.path)
        if area == "free" or (area == "sandbox" and is_log(write.path)):
            return True
        if area != "asset":
            with suppress(OSError):  # The trial is over.
                self._notes.write(self._trial_of(write.thread), area, write.path)
        return area == "listed" or (area == "sandbox" and not self._notes.shared.exists())

    def _is_own(self, path: str, thread: int) -> bool:
        if "\0" in path:  # An abstract socket is in no folder.
            return False
        return Path(os.path.realpath(Path(f"/proc/{thread}/cwd", path))).is_relative_to(self._notes.scratch)

    def _is_listed(self, address: str, port: int) -> bool:
        if not self._notes.is_open(address, port):
            # Only Python code notes what a listed name resolves to.
            for name in self._notes.open_hosts(port):
                with suppress(OSError, UnicodeError):
                    self._notes.open((str(found[0]), port) for *_, found in socket.getaddrinfo(name, port))
        return self._notes.is_open(address, port)

    def _trial_of(self, thread: int) -> int:
        """The host's child that this descends from, or the host itself."""
        status = dict(re.findall(r"^(Tgid|PPid):\s*(\d+)", Path(f"/proc/{thread}/status").read_text("latin-1"), re.M))
        process, parent = int(status["Tgid"]), int(status["PPid"])
        return process if self._host in (process, parent) else self._trial_of(parent)


def _is_database(port: int, thread: int) -> bool:
    """Whether the connection that another process is making outside Python is to a database."""
    with suppress(OSError):
        loaded = Path(f"/proc/{thread}/maps").read_text("latin-1")
        return port in DATABASE_PORTS or (port not in (80, 443) and _NATIVE_DRIVER.search(loaded) is not None)
    return port in DATABASE_PORTS


def _internet_address(family: int, fields: bytes) -> tuple[str, int] | None:
    port = int.from_bytes(fields[:2], "big")
    with suppress(ValueError):  # The kernel refuses one that is too short.
        if family == socket.AF_INET:
            return str(ipaddress.IPv4Address(fields[2:6])), port
        if family == socket.AF_INET6:
            address = ipaddress.IPv6Address(fields[6:22])
            return str(address.ipv4_mapped or address), port
    return None
