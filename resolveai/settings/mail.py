"""The mail server that alerts go through."""

from urllib.parse import unquote, urlsplit

from resolveai.settings.environment import address, text

_SERVER = urlsplit(address("RESOLVEAI_SMTP_URL", "smtp", "smtps"))
"""`smtp://USER:PASSWORD@HOST:587`, which uses STARTTLS except on this machine, or `smtps://…`."""

EMAIL_HOST = _SERVER.hostname or ""
EMAIL_USE_SSL = _SERVER.scheme == "smtps"
EMAIL_USE_TLS = not EMAIL_USE_SSL and EMAIL_HOST not in {"127.0.0.1", "localhost", "::1"}
EMAIL_PORT = _SERVER.port or (465 if EMAIL_USE_SSL else 587)
EMAIL_HOST_USER = unquote(_SERVER.username or "")
EMAIL_HOST_PASSWORD = unquote(_SERVER.password or "")
EMAIL_TIMEOUT = 15
DEFAULT_FROM_EMAIL = text("RESOLVEAI_MAIL_FROM", f"resolveai@{EMAIL_HOST}")
"""The sender's address. Default: `resolveai` at the mail server's host."""
