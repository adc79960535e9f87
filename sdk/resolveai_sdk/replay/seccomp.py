"""Linux's seccomp notifications, by which one thread is asked before others reach an address or change a file.

They need Linux 5.7 and no privilege.
"""

import ctypes
import errno
import fcntl
import os
import struct
import sys
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple


class _Numbers(NamedTuple):
    architecture: int
    seccomp: int
    connect: int
    sendto: int
    sendmsg: int
    sendmmsg: int
    files: dict[int, str]
    """The calls that can change a file, by their numbers."""


_MACHINES = {
    "x86_64": _Numbers(
        *(0xC000003E, 317, 42, 44, 46, 307),
        {2: "open", 76: "truncate", 82: "rename", 83: "mkdir", 84: "unlink", 85: "creat", 86: "link", 87: "unlink"}
        | {88: "link", 257: "openat", 258: "mkdirat", 263: "unlinkat", 264: "renameat", 265: "linkat"}
        | {266: "symlinkat", 316: "renameat"},
    ),
    "aarch64": _Numbers(
        *(0xC00000B7, 277, 203, 206, 211, 269),
        {34: "mkdirat", 35: "unlinkat", 36: "symlinkat", 37: "linkat", 38: "renameat", 45: "truncate", 56: "openat"}
        | {276: "renameat"},
    ),
}
_PATHS = {
    **{name: [(0, "change")] for name in ("open", "truncate")},
    "openat": [(1, "change")],
    "creat": [(0, "create")],
    "mkdir": [(0, "add")],
    **{name: [(1, "add")] for name in ("mkdirat", "link")},
    "symlinkat": [(2, "add")],
    "linkat": [(3, "add")],
    "unlink": [(0, "remove")],
    "unlinkat": [(1, "remove")],
    "rename": [(0, "remove"), (1, "create")],
    "renameat": [(1, "remove"), (3, "create")],
}
"""Which arguments of a call are paths, and what it does to each."""
_FLAGS = {"open": 1, "openat": 2}
_WRITING = os.O_WRONLY | os.O_RDWR | os.O_CREAT | os.O_TRUNC
_AT_CWD, _LONGEST_PATH = -100, 4096
_SET_NO_NEW_PRIVS, _SET_MODE_FILTER = 38, 1
_SPEC_ALLOW, _NEW_LISTENER, _TSYNC_ESRCH, _WAIT_KILLABLE = 4, 8, 16, 32
_LOAD, _JUMP_IF_EQUAL, _JUMP_IF_ANY, _RETURN = 0x20, 0x15, 0x45, 0x06
_ALLOW, _ASK = 0x7FFF0000, 0x7FC00000
_RECEIVE, _SEND, _CONTINUE = 0xC0502100, 0xC0182101, 1
_NOTIFICATION = struct.Struct("=QI4xi12x6Q")
_LONGEST_ADDRESS = 128

_numbers = _MACHINES.get(os.uname().machine) if sys.platform == "linux" and sys.maxsize > 2**32 else None
_libc = ctypes.CDLL(None)


class Connection(NamedTuple):
    thread: int
    address: bytes
    """A `struct sockaddr`."""
    sends: bool
    """False for connecting a UDP socket, which is also how programs find out their route to an address."""


class Write(NamedTuple):
    thread: int
    path: str


def listen() -> int | None:
    """Filter this thread, and all that it starts. Returns the descriptor to `answer` on, if this system has any."""
    if not _numbers:
        return None
    instructions = _filter(_numbers)
    code = ctypes.create_string_buffer(b"".join(struct.pack("=HBBI", *each) for each in instructions))
    program = struct.pack("HP", len(instructions), ctypes.addressof(code))
    _libc.prctl(_SET_NO_NEW_PRIVS, 1, 0, 0, 0)
    # The first keeps signals from breaking a call off (5.19). The second only rules out a kernel that is too old.
    for flag in (_WAIT_KILLABLE, _TSYNC_ESRCH):
        listener: int = _libc.syscall(_numbers.seccomp, _SET_MODE_FILTER, _NEW_LISTENER | _SPEC_ALLOW | flag, program)
        if listener >= 0:
            return listener
    return None


def answer(listener: int, permits: Callable[[Connection], bool], permits_write: Callable[[Write], bool]) -> None:
    """Wait for one call, and let it go on or fail it. The asking thread stands still until then."""
    with suppress(FileNotFoundError, InterruptedError):  # That thread was killed or got a signal.
        notification = bytearray(_NOTIFICATION.size)
        fcntl.ioctl(listener, _RECEIVE, notification)
        key, thread, call, *arguments = _NOTIFICATION.unpack(notification)
        if name := _numbers and _numbers.files.get(call):
            permitted = all(map(permits_write, _writes(thread, name, arguments)))
        else:
            connection = _connection(thread, call, arguments)
            permitted = connection is None or permits(connection)
        error, flags = (0, _CONTINUE) if permitted else (-errno.EACCES, 0)
        fcntl.ioctl(listener, _SEND, struct.pack("=QqiI", key, 0, error, flags))


def _filter(numbers: _Numbers) -> list[tuple[int, int, int, int]]:
    """Classic BPF: an operation, how many instructions to skip if it holds and if not, and an operand."""
    call, architecture, arguments, sixth_argument = 0, 4, 16, 56
    files = []
    for number, name in numbers.files.items():
        ruling = [(_RETURN, 0, 0, _ASK)]
        if name in _FLAGS:
            flags = [(_LOAD, 0, 0, arguments + 8 * _FLAGS[name]), (_JUMP_IF_ANY, 0, 1, _WRITING)]
            ruling = [*flags, *ruling, (_RETURN, 0, 0, _ALLOW)]
        files += [(_JUMP_IF_EQUAL, 0, len(ruling), number), *ruling]
    return [
        (_LOAD, 0, 0, architecture),
        (_JUMP_IF_EQUAL, 0, len(files) + 8, numbers.architecture),
        (_LOAD, 0, 0, call),
        *files,
        (_JUMP_IF_EQUAL, 5, 0, numbers.connect),
        (_JUMP_IF_EQUAL, 4, 0, numbers.sendmsg),
        (_JUMP_IF_EQUAL, 3, 0, numbers.sendmmsg),
        (_JUMP_IF_EQUAL, 0, 3, numbers.sendto),
        (_LOAD, 0, 0, sixth_argument),
        (_JUMP_IF_EQUAL, 1, 0, 0),  # A plain `send` is a `sendto` with an address of no length.
        (_RETURN, 0, 0, _ASK),
        (_RETURN, 0, 0, _ALLOW),
    ]


def _writes(thread: int, call: str, arguments: list[int]) -> Iterator[Write]:
    """None where the kernel will refuse the call by itself, as for making a folder that is there."""
    with suppress(OSError, OverflowError), Path(f"/proc/{thread}/mem").open("rb") as memory:
        for index, deed in _PATHS[call]:
            name = os.fsdecode(os.pread(memory.fileno(), _LONGEST_PATH, arguments[index]).partition(b"\0")[0])
            start = ctypes.c_int(arguments[index - 1]).value if index and call.endswith("at") else _AT_CWD
            path = Path(f"/proc/{thread}", "cwd" if start == _AT_CWD else f"fd/{start}", name)
            creates = deed == "create" or (call in _FLAGS and arguments[_FLAGS[call]] & os.O_CREAT)
            if name.startswith(("/dev/", "/proc/")) or not (creates or os.path.lexists(path) != (deed == "add")):
                continue
            follows = deed == "change" or call == "creat"
            yield Write(thread, os.path.realpath(path) if follows else f"{os.path.realpath(path.parent)}/{path.name}")


def _connection(thread: int, call: int, arguments: list[int]) -> Connection | None:
    """None if the call names no address, or the system does not let a parent read its child's memory."""
    assert _numbers
    with suppress(OSError, OverflowError, struct.error), Path(f"/proc/{thread}/mem").open("rb") as memory:
        sends = True
        if call == _numbers.connect:
            place, size = arguments[1:3]
            protocol = os.getxattr(f"/proc/{thread}/fd/{arguments[0]}", "system.sockprotoname")
            sends = not protocol.startswith(b"UDP")
        elif call == _numbers.sendto:
            place, size = arguments[4:6]
        else:
            place, size = struct.unpack("=QI", os.pread(memory.fileno(), 12, arguments[1]))
        if place and size:
            return Connection(thread, os.pread(memory.fileno(), min(size, _LONGEST_ADDRESS), place), sends)
    return None
