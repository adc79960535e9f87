"""Where the product runs: database, broker, hosts and keys. The defaults need no set-up."""

import os

import dj_database_url

from resolveai.kernel.home import home, secret

SECRET_KEY = secret("django")
DEBUG = False
ALLOWED_HOSTS = ["127.0.0.1", "localhost", "[::1]"]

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

CELERY_BROKER_URL = os.environ.get("REDIS_URL") or "memory://"
CELERY_TASK_IGNORE_RESULT = True
