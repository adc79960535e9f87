"""The sandbox's rule for writes, which the audit hook, the seccomp supervisor and SQLite's connections all apply."""

import os
import re
from collections.abc import Callable
from pathlib import Path
from typing import Any
from urllib.parse import unquote, urlsplit

from resolveai_sdk.replay.protocol import Area

_LOG = re.compile(r"(\.log|(^|/)log\.txt)([.-][\d._-]+)?$|(^|/)logs?(/[^/]*\.(txt|out|err))?$")
_BYTECODE = re.compile(r"(^|/)__pycache__(/|$)|\.pyc$")


class Areas:
    def __init__(self, folders: dict[str, Area]) -> None:
        self._folders = folders

    def of(self, path: str) -> Area:
        """That of the innermost folder which holds it."""
        if _BYTECODE.search(path):
            return "asset"
        found = (self._folders.get(str(each)) for each in (Path(path), *Path(path).parents))
        return next(filter(None, found), "outside")

    def writable(self) -> list[str]:
        return [path for path, area in self._folders.items() if area not in ("asset", "outside") and path != "/proc"]


def is_log(path: str) -> bool:
    return _LOG.search(path) is not None


def watch_sqlite(areas: Areas, read: Callable[[str], None], denied: Callable[[str], None]) -> None:
    """Open databases outside the sandbox read-only, and tell of each statement that would change a table.

    If it is only refused its file, SQLite reads on, and fails each write without a system call.
    """
    try:
        import sqlite3
    except ImportError:  # Python can be built without it.
        return
    connect, changes = sqlite3.connect, (sqlite3.SQLITE_INSERT, sqlite3.SQLITE_UPDATE, sqlite3.SQLITE_DELETE)

    def connect_watched(database: Any, *args: Any, **kwargs: Any) -> Any:
        name = os.fsdecode(database)
        path = os.path.realpath(unquote(urlsplit(name).path) if kwargs.get("uri") else name)
        read(path)  # The audit hook would be shown a URI.
        if not Path(path).is_file() or areas.of(path) != "outside":
            return connect(database, *args, **kwargs)

        def authorize(action: int, table: str | None, _column: Any, schema: str | None, _trigger: Any) -> int:
            if action in changes and schema == "main" and not str(table).startswith("sqlite_"):
                denied(f"{path} (table {table})")
            return sqlite3.SQLITE_OK

        kwargs["uri"] = True
        connection = connect(f"{Path(path).as_uri()}?mode=ro", *args, **kwargs)
        connection.set_authorizer(authorize)
        return connection

    vars(sqlite3)["connect"] = vars(sqlite3.dbapi2)["connect"] = connect_watched
