"""The broker, and the workers that take from it."""

from typing import Any

from resolveai.settings.environment import address, number

REDIS_URL = address("REDIS_URL", "redis", "rediss")
"""`redis://…`, or `rediss://…` with `?ssl_ca_certs=FILE` for a private authority. Redis needs no persistence."""
WORKER_SLOTS: dict[Any, int] = {"ingest": 2, "replay": 4, "gates": 2}
SHUTDOWN_SECONDS = number("RESOLVEAI_SHUTDOWN_SECONDS", 25.0, least=0)
"""How long a stop waits for requests, and then for tasks."""

# Not CELERY_BROKER_URL, which Celery would rather take from the environment, where it is another program's.
CELERY_BROKER_READ_URL = CELERY_BROKER_WRITE_URL = REDIS_URL or "memory://localhost/"
CELERY_BROKER_CONNECTION_MAX_RETRIES = None
CELERY_BROKER_TRANSPORT_OPTIONS = (
    {"socket_timeout": 5, "socket_connect_timeout": 2, "max_retries": 0} if REDIS_URL else {"polling_interval": 0.05}
)
CELERY_BROKER_USE_SSL = {"ssl_cert_reqs": "required"} if REDIS_URL.startswith("rediss") else False
CELERY_TASK_ACKS_LATE = True
CELERY_TASK_IGNORE_RESULT = True
# One try on a fresh connection. A request must not wait for a broker that is away.
CELERY_TASK_PUBLISH_RETRY_POLICY = {"max_retries": 1, "interval_start": 0, "interval_step": 0}
CELERY_WORKER_ENABLE_REMOTE_CONTROL = False
CELERY_WORKER_PREFETCH_MULTIPLIER = 1
