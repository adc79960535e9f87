"""The database: SQLite in the data folder, or PostgreSQL."""

from typing import Any

import dj_database_url

from kernel.home import home, private_file
from resolveai.settings.environment import address

_POSTGRESQL_SESSION = (
    # Whatever the server's default: a writer that waited for its turn must see what the last one did.
    r"-c default_transaction_isolation=read\ committed",
    # A frozen process that holds the ledger's lock must not hang every other for good.
    "-c lock_timeout=60s",
    "-c idle_in_transaction_session_timeout=5min",
)
_SQLITE_SESSION = (
    "PRAGMA journal_mode=WAL",
    "PRAGMA synchronous=FULL",  # with less, a power cut can lose what was acknowledged
    "PRAGMA secure_delete=ON",
    "PRAGMA wal_autocheckpoint=8000",  # 32 MiB, within which a page of waiting spans is used several times
    f"PRAGMA journal_size_limit={64 * 2**20}",  # or the log would keep the size that it grew to during a backup
)


def _postgresql(url: str) -> dict[str, Any]:
    database = dj_database_url.parse(url, conn_max_age=600, conn_health_checks=True)
    given = database.get("OPTIONS", {})
    session = " ".join([*_POSTGRESQL_SESSION, given.get("options", "")])
    return {**database, "OPTIONS": {"connect_timeout": 5, **given, "options": session}}


def _sqlite() -> dict[str, Any]:
    return {
        "ENGINE": "django.db.backends.sqlite3",
        "NAME": private_file(home() / "resolveai.sqlite3"),
        "CONN_MAX_AGE": None,
        "OPTIONS": {"transaction_mode": "IMMEDIATE", "timeout": 60, "init_command": ";".join(_SQLITE_SESSION)},
    }


_DATABASE_URL = address("DATABASE_URL", "postgres", "postgresql")
"""`postgres://…`. Connect directly, since a pooler in transaction mode breaks set-up and backups."""
DATABASES = {"default": _postgresql(_DATABASE_URL) if _DATABASE_URL else _sqlite()}
