"""The HTTP server, on this machine or behind a proxy."""

import secrets
from ipaddress import ip_address
from typing import Any
from urllib.parse import urlsplit

from django.core.exceptions import ImproperlyConfigured

from kernel.home import secret
from resolveai.settings.apps import DATA_UPLOAD_MAX_MEMORY_SIZE
from resolveai.settings.base import MIDDLEWARE
from resolveai.settings.environment import address, text

SECRET_KEY = secret("django", lambda: secrets.token_urlsafe(48))
DEBUG = False

MIDDLEWARE[:0] = ["resolveai.operations.middleware.probes", "resolveai.operations.middleware.observe"]

PUBLIC_URL = address("RESOLVEAI_PUBLIC_URL", "https", "http").rstrip("/").lower()
"""The address that people use, from which every link is made. With `https`, cookies are secure and HSTS is on."""
_PROXY = text("RESOLVEAI_TRUSTED_PROXY", "127.0.0.1")
"""The proxy's IP address, or `*`. Only its `X-Forwarded-For` and `X-Forwarded-Proto` count."""
BEHIND_TLS = PUBLIC_URL.startswith("https")
ALLOWED_HOSTS = ["127.0.0.1", "localhost", "[::1]"]

SECURE_SSL_REDIRECT = SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = BEHIND_TLS
SECURE_HSTS_INCLUDE_SUBDOMAINS = SECURE_HSTS_PRELOAD = BEHIND_TLS
SECURE_HSTS_SECONDS = 365 * 24 * 3600 if BEHIND_TLS else 0

WAITRESS: dict[str, Any] = {
    "ident": "resolveai",
    "threads": 8,
    "connection_limit": 900,
    "asyncore_use_poll": True,  # `select` fails on a descriptor past 1,023
    # Waitress spools a body before any token is checked. Up to twice the limit, the refusal is still our own.
    "max_request_body_size": 2 * DATA_UPLOAD_MAX_MEMORY_SIZE,
    "inbuf_overflow": 2**21,
    "recv_bytes": 2**18,
}


def _trusted_proxy() -> str:
    """Waitress compares it as text, so a name or a range would never match."""
    try:
        return _PROXY if _PROXY == "*" else str(ip_address(_PROXY))
    except ValueError:
        raise ImproperlyConfigured("RESOLVEAI_TRUSTED_PROXY must be one IP address, or *.") from None


if PUBLIC_URL:
    _PUBLIC = urlsplit(PUBLIC_URL)
    if not _PUBLIC.hostname or _PUBLIC.path:
        raise ImproperlyConfigured("RESOLVEAI_PUBLIC_URL must name a host and no path: ResolveAI needs the root.")
    ALLOWED_HOSTS.append(_PUBLIC.netloc.removesuffix(f":{_PUBLIC.port}"))
    WAITRESS |= {
        "url_scheme": _PUBLIC.scheme,
        "trusted_proxy": _trusted_proxy(),
        "trusted_proxy_headers": "x-forwarded-for x-forwarded-proto",
    }
