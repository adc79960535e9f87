"""JSON Lines on stderr."""

from resolveai.settings.environment import choice

_LEVEL = choice("RESOLVEAI_LOG_LEVEL", "WARNING", ("DEBUG", "INFO", "WARNING", "ERROR", "CRITICAL"))
"""`INFO` adds a line for each request and task."""

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"json": {"()": "resolveai.operations.logs.JsonFormatter"}},
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "json"}},
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    "loggers": {
        "resolveai": {"level": _LEVEL},
        "django": {"handlers": [], "level": "WARNING"},
        "django.request": {"level": "ERROR"},
        "waitress.queue": {"level": "ERROR"},
        # It quotes the exception. `resolveai.task` reports the same failure without doing so.
        "celery.app.trace": {"level": "CRITICAL"},
    },
}
