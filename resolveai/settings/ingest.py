"""Limits, redaction and retention."""

from resolveai.settings.base import MIDDLEWARE
from resolveai.settings.environment import number, text, words

MIDDLEWARE.append("runs.ingest.receiver.refusals_as_status")

DATA_UPLOAD_MAX_MEMORY_SIZE = number("RESOLVEAI_MAX_BODY_MB", 64, least=1) * 2**20
"""The largest request body, before and after it is inflated."""

INGEST_RATE = number("RESOLVEAI_INGEST_RATE", 1000, least=1)
"""Requests a second from one token, to each server process."""

INGEST_MAX_BACKLOG = number("RESOLVEAI_MAX_BACKLOG", 50_000, least=0)
"""Traces that may be overdue for assembly before senders are asked to wait."""

TRACE_TIMEOUT = number("RESOLVEAI_TRACE_TIMEOUT", 300.0, least=0)
"""Seconds of silence after which a trace with no root becomes a partial run."""

REDACT_PERSONAL = words("RESOLVEAI_REDACT")
REDACT_PATTERNS = [line for line in text("RESOLVEAI_REDACT_PATTERNS").splitlines() if line]

RETENTION_DAYS = number("RESOLVEAI_RETENTION_DAYS", 0, least=0)
"""0 keeps everything."""
