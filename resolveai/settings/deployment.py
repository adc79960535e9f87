"""Where the product runs: database, broker, hosts and keys. The defaults need no set-up."""

import os
import secrets
from importlib.util import find_spec
from typing import Any
from urllib.parse import urlsplit

import dj_database_url
from django.core.exceptions import ImproperlyConfigured

from resolveai.kernel.home import home, private_file, secret
from resolveai.settings.base import INSTALLED_APPS, MIDDLEWARE
from resolveai.settings.ingest import DATA_UPLOAD_MAX_MEMORY_SIZE

SECRET_KEY = secret("django", lambda: secrets.token_urlsafe(48))
DEBUG = False


def _url(name: str, *schemes: str) -> str:
    url = os.environ.get(name, "")
    if url and not url.startswith(tuple(f"{scheme}://" for scheme in schemes)):
        raise ImproperlyConfigured(f"{name} must start with {' or '.join(f'{scheme}://' for scheme in schemes)}")
    return url


# Database


def _postgresql(url: str) -> dict[str, Any]:
    try:
        database = dj_database_url.parse(url, conn_max_age=600, conn_health_checks=True)
    except ValueError as error:
        raise ImproperlyConfigured(f"DATABASE_URL: {error}") from None
    # A frozen process that holds the ledger's lock must not hang every other for good.
    limits = "-c lock_timeout=60s -c idle_in_transaction_session_timeout=5min"
    return {**database, "OPTIONS": {"connect_timeout": 5, "options": limits, **database.get("OPTIONS", {})}}


def _sqlite() -> dict[str, Any]:
    return {
        "ENGINE": "django.db.backends.sqlite3",
        "NAME": private_file(home() / "resolveai.sqlite3"),
        "CONN_MAX_AGE": None,
        "OPTIONS": {
            "transaction_mode": "IMMEDIATE",
            "timeout": 60,
            "init_command": "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL; PRAGMA secure_delete=ON",
        },
    }


_DATABASE_URL = _url("DATABASE_URL", "postgres", "postgresql")
DATABASES = {"default": _postgresql(_DATABASE_URL) if _DATABASE_URL else _sqlite()}

# Tasks

REDIS_URL = _url("REDIS_URL", "redis", "rediss")
WORKER_SLOTS: dict[Any, int] = {"ingest": 2, "replay": 4, "gates": 2}
SHUTDOWN_SECONDS = float(os.environ.get("RESOLVEAI_SHUTDOWN_SECONDS", "25"))

CELERY_BROKER_URL = REDIS_URL or "memory://localhost/"
CELERY_BROKER_CONNECTION_MAX_RETRIES = None
CELERY_BROKER_TRANSPORT_OPTIONS = {"socket_timeout": 5, "socket_connect_timeout": 2, "max_retries": 0}
CELERY_BROKER_USE_SSL = {"ssl_cert_reqs": "required"} if REDIS_URL.startswith("rediss") else False
CELERY_TASK_ACKS_LATE = True
CELERY_TASK_IGNORE_RESULT = True
# One try on a fresh connection. A request must not wait for a broker that is away.
CELERY_TASK_PUBLISH_RETRY_POLICY = {"max_retries": 1, "interval_start": 0, "interval_step": 0}
CELERY_TASK_ROUTES = "resolveai.kernel.tasks.route"
CELERY_WORKER_ENABLE_REMOTE_CONTROL = False
CELERY_WORKER_PREFETCH_MULTIPLIER = 1

# HTTP

PUBLIC_URL = _url("RESOLVEAI_PUBLIC_URL", "https", "http").rstrip("/")
BEHIND_TLS = PUBLIC_URL.startswith("https")
ALLOWED_HOSTS = ["127.0.0.1", "localhost", "[::1]"]
if PUBLIC_URL:
    ALLOWED_HOSTS.append(urlsplit(PUBLIC_URL).hostname or "")
    CSRF_TRUSTED_ORIGINS = [PUBLIC_URL]

SECURE_SSL_REDIRECT = SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = BEHIND_TLS
SECURE_HSTS_INCLUDE_SUBDOMAINS = SECURE_HSTS_PRELOAD = BEHIND_TLS
SECURE_HSTS_SECONDS = 365 * 24 * 3600 if BEHIND_TLS else 0

WAITRESS: dict[str, Any] = {
    "ident": "resolveai",
    "threads": 8,
    "connection_limit": 900,
    # Waitress spools a body before any token is checked. Up to twice the limit, the refusal is still our own.
    "max_request_body_size": 2 * DATA_UPLOAD_MAX_MEMORY_SIZE,
    "inbuf_overflow": 2**21,
    "recv_bytes": 2**18,
}
if PUBLIC_URL:
    WAITRESS |= {
        "url_scheme": urlsplit(PUBLIC_URL).scheme,
        "trusted_proxy": os.environ.get("RESOLVEAI_TRUSTED_PROXY", "127.0.0.1"),
        "trusted_proxy_headers": "x-forwarded-for x-forwarded-proto",
    }

MIDDLEWARE[:0] = ["resolveai.operations.health.probes", "resolveai.operations.traffic.observe"]

# Sign-in

AUTHENTICATION_BACKENDS = ["resolveai.operations.sign_in.passwords.ThrottledBackend"]
if PUBLIC_URL:
    AUTH_PASSWORD_VALIDATORS = [
        {"NAME": "django.contrib.auth.password_validation.MinimumLengthValidator", "OPTIONS": {"min_length": 12}},
        {"NAME": "django.contrib.auth.password_validation.CommonPasswordValidator"},
        {"NAME": "django.contrib.auth.password_validation.UserAttributeSimilarityValidator"},
    ]

OIDC_ISSUER = _url("RESOLVEAI_OIDC_ISSUER", "https", "http").rstrip("/")
OIDC_NAME = os.environ.get("RESOLVEAI_OIDC_NAME", "single sign-on")
OIDC_GROUPS = os.environ.get("RESOLVEAI_OIDC_GROUPS", "{}")
OIDC_GROUPS_CLAIM = os.environ.get("RESOLVEAI_OIDC_GROUPS_CLAIM", "groups")
if OIDC_ISSUER:
    if find_spec("allauth") is None:
        raise ImproperlyConfigured("RESOLVEAI_OIDC_ISSUER needs the `oidc` extra: pip install '.[oidc]'")
    # The ID token is trusted because it comes straight from the provider, which only TLS can show.
    if OIDC_ISSUER.startswith("http:") and urlsplit(OIDC_ISSUER).hostname not in {"127.0.0.1", "localhost", "::1"}:
        raise ImproperlyConfigured("RESOLVEAI_OIDC_ISSUER must start with https://, unless it is on this machine.")
    INSTALLED_APPS += ["allauth.account", "allauth.socialaccount", "allauth.socialaccount.providers.openid_connect"]
    MIDDLEWARE.append("allauth.account.middleware.AccountMiddleware")
    SESSION_COOKIE_AGE = 12 * 3600  # groups are read at sign-in, so this is how long a lost one can linger
    SOCIALACCOUNT_ADAPTER = "resolveai.operations.sign_in.oidc.Adapter"
    _CLIENT = {
        "provider_id": "sso",
        "client_id": os.environ.get("RESOLVEAI_OIDC_CLIENT_ID", "resolveai"),
        "secret": os.environ.get("RESOLVEAI_OIDC_CLIENT_SECRET", ""),
        "settings": {
            "server_url": OIDC_ISSUER,
            "oauth_pkce_enabled": True,
            "scope": os.environ.get("RESOLVEAI_OIDC_SCOPES", "openid profile email").split(),
        },
    }
    SOCIALACCOUNT_PROVIDERS = {"openid_connect": {"APPS": [_CLIENT]}}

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
