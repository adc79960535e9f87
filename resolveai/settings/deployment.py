"""Where the product runs: database, broker, hosts and keys. The defaults need no set-up."""

import os
from typing import Any
from urllib.parse import urlsplit

import dj_database_url

from resolveai.kernel.home import home, secret
from resolveai.settings.base import MIDDLEWARE

SECRET_KEY = secret("django")
DEBUG = False

# Database

_SQLITE = {
    "ENGINE": "django.db.backends.sqlite3",
    "NAME": home() / "resolveai.sqlite3",
    "CONN_MAX_AGE": None,
    "OPTIONS": {
        "transaction_mode": "IMMEDIATE",
        "timeout": 60,
        "init_command": "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL; PRAGMA secure_delete=ON",
    },
}
_URL = os.environ.get("DATABASE_URL")
DATABASES = {"default": dj_database_url.parse(_URL, conn_max_age=600, conn_health_checks=True) if _URL else _SQLITE}

# Tasks

REDIS_URL = os.environ.get("REDIS_URL", "")
WORKER_SLOTS = {"ingest": 2, "replay": 4, "gates": 2}
SHUTDOWN_SECONDS = float(os.environ.get("RESOLVEAI_SHUTDOWN_SECONDS", "25"))

CELERY_BROKER_URL = REDIS_URL or "memory://localhost/"
CELERY_BROKER_CONNECTION_MAX_RETRIES = None
CELERY_BROKER_TRANSPORT_OPTIONS = {"socket_timeout": 5, "socket_connect_timeout": 2, "max_retries": 0}
CELERY_TASK_ACKS_LATE = True
CELERY_TASK_IGNORE_RESULT = True
# One try on a fresh connection. A request must not wait for a broker that is away.
CELERY_TASK_PUBLISH_RETRY_POLICY = {"max_retries": 1, "interval_start": 0, "interval_step": 0}
CELERY_WORKER_ENABLE_REMOTE_CONTROL = False
CELERY_WORKER_PREFETCH_MULTIPLIER = 1

# HTTP

PUBLIC_URL = os.environ.get("RESOLVEAI_PUBLIC_URL", "").rstrip("/")
BEHIND_TLS = urlsplit(PUBLIC_URL).scheme == "https"
ALLOWED_HOSTS = ["127.0.0.1", "localhost", "[::1]"]
WAITRESS: dict[str, Any] = {"threads": 8, "connection_limit": 1000, "ident": "resolveai"}
OIDC_ISSUER = ""

MIDDLEWARE.insert(0, "resolveai.operations.health.probes")

# Logs

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"json": {"()": "resolveai.operations.logs.JsonFormatter"}},
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "json"}},
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    "loggers": {
        "resolveai": {"level": os.environ.get("RESOLVEAI_LOG_LEVEL", "WARNING").upper()},
        "django": {"handlers": [], "level": "WARNING"},
        "django.request": {"level": "ERROR"},
        "waitress.queue": {"level": "ERROR"},
        # It quotes the exception. `resolveai.task` reports the same failure without doing so.
        "celery.app.trace": {"level": "CRITICAL"},
    },
}
