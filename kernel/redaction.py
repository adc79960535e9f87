"""The redactor with this installation's key and variables. It needs no Django, so a runner can use it."""

import hmac
import os
import re
from functools import cache

from kernel.documents import printable
from kernel.errors import Busy
from kernel.home import secret
from resolveai_sdk.redaction import Redactor


def redactor() -> Redactor:
    return _configured(os.environ.get("RESOLVEAI_REDACT", ""), os.environ.get("RESOLVEAI_REDACT_PATTERNS", ""))


def redact_text(text: str) -> str:
    """What a person wrote, as it is stored."""
    return printable(redactor().redact(text)) if text else text


def settings_mark() -> str:
    """The same on two hosts if they redact alike. It gives no more of the key away than a placeholder does."""
    settings = "\n".join(os.environ.get(name, "") for name in ("RESOLVEAI_REDACT", "RESOLVEAI_REDACT_PATTERNS"))
    return hmac.digest(_key(), f"settings\n{settings}".encode(errors="replace"), "sha256").hex()[:12]


def _key() -> bytes:
    return (os.environ.get("RESOLVEAI_REDACTION_KEY") or secret("redaction")).encode()


@cache
def _configured(personal: str, patterns: str) -> Redactor:
    try:
        return Redactor(_key(), personal.lower().replace(",", " ").split(), list(filter(None, patterns.splitlines())))
    except (ValueError, re.error) as error:
        # The fault is the server's. After a 400 senders would drop their runs; after a 503 they keep them.
        raise Busy("invalid_setting", f"RESOLVEAI_REDACT or RESOLVEAI_REDACT_PATTERNS: {error}", 60) from None
