"""Linux's Landlock, which holds child processes and native code to limits that an audit hook cannot.

It needs no privilege. Files are covered from Linux 5.13, TCP ports from 6.7 and signals from 6.12.
"""

import ctypes
import os
import struct
import sys
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

_CREATE_RULESET, _ADD_RULE, _RESTRICT_SELF = 444, 445, 446
_RULE_PATH, _RULE_PORT = 1, 2
_SET_CHILD_SUBREAPER, _SET_NO_NEW_PRIVS = 36, 38

_WRITE_FILE, _READ_FILE, _REFER, _TRUNCATE = 1 << 1, 1 << 2, 1 << 13, 1 << 14
_MAKE_AND_REMOVE = (1 << 13) - (1 << 4)
_CONNECT_TCP = 1 << 1
_SCOPE_SIGNAL = 1 << 1

_libc = ctypes.CDLL(None, use_errno=True)


def version() -> int:
    """Landlock's ABI version, or 0 where there is none."""
    return max(0, _libc.syscall(_CREATE_RULESET, None, 0, 1)) if sys.platform == "linux" else 0


def confine(readable: Iterable[Path], writable: Iterable[str], ports: Iterable[int] | None) -> None:
    """From here on: no reading but under `readable`, no writing but under `writable`, no TCP but to `ports`."""
    if not (abi := version()):
        return
    writing = _WRITE_FILE | _MAKE_AND_REMOVE | (_REFER if abi >= 2 else 0) | (_TRUNCATE if abi >= 3 else 0)
    ruleset = _ruleset(
        writing | _READ_FILE, _CONNECT_TCP if abi >= 4 and ports is not None else 0, _SCOPE_SIGNAL if abi >= 6 else 0
    )
    for path in readable:
        _allow(ruleset, path, _READ_FILE)
    for path in map(Path, writable):
        _allow(ruleset, path, writing if path.is_dir() else writing & (_WRITE_FILE | _TRUNCATE))
    for port in ports or () if abi >= 4 else ():
        _call(_ADD_RULE, ruleset, _RULE_PORT, struct.pack("=QQ", _CONNECT_TCP, port), 0)
    _restrict(ruleset)


def set_apart() -> None:
    """Keep this process and its children from signalling the host and other trials."""
    if version() >= 6:
        _restrict(_ruleset(0, 0, _SCOPE_SIGNAL))


def adopt_orphans() -> None:
    """A descendant whose parent dies becomes this process's child, even if it has left the process group."""
    if sys.platform == "linux":
        _libc.prctl(_SET_CHILD_SUBREAPER, 1, 0, 0, 0)


def _ruleset(files: int, network: int, scopes: int) -> int:
    attributes = struct.pack("=QQQ", files, network, scopes)
    return _call(_CREATE_RULESET, attributes, len(attributes), 0)


def _allow(ruleset: int, path: Path, access: int) -> None:
    with suppress(OSError):  # It is gone, or not ours to open.
        descriptor = os.open(path, os.O_PATH)
        try:
            _call(_ADD_RULE, ruleset, _RULE_PATH, struct.pack("=Qi", access, descriptor), 0)
        finally:
            os.close(descriptor)


def _restrict(ruleset: int) -> None:
    _libc.prctl(_SET_NO_NEW_PRIVS, 1, 0, 0, 0)
    _call(_RESTRICT_SELF, ruleset, 0)
    os.close(ruleset)


def _call(number: int, *arguments: int | bytes) -> int:
    result: int = _libc.syscall(number, *(ctypes.c_long(each) if isinstance(each, int) else each for each in arguments))
    if result < 0:
        raise OSError(ctypes.get_errno(), f"Landlock: {os.strerror(ctypes.get_errno())}")
    return result
