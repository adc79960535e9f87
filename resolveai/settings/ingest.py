"""Limits, redaction and retention."""

import os

DATA_UPLOAD_MAX_MEMORY_SIZE = int(os.environ.get("RESOLVEAI_MAX_BODY_MB") or 64) * 2**20
"""The largest request body, before and after it is inflated."""

INGEST_RATE = int(os.environ.get("RESOLVEAI_INGEST_RATE") or 1000)
"""Requests a second from one token, to each server process."""

INGEST_MAX_BACKLOG = int(os.environ.get("RESOLVEAI_MAX_BACKLOG") or 50_000)
"""Traces that may be overdue for assembly before senders are asked to wait."""

TRACE_TIMEOUT = float(os.environ.get("RESOLVEAI_TRACE_TIMEOUT") or 300)
"""Seconds of silence after which a trace with no root becomes a partial run."""

REDACT_PERSONAL = os.environ.get("RESOLVEAI_REDACT", "").replace(",", " ").lower().split()
REDACT_PATTERNS = [line for line in os.environ.get("RESOLVEAI_REDACT_PATTERNS", "").splitlines() if line]

RETENTION_DAYS = int(os.environ.get("RESOLVEAI_RETENTION_DAYS") or 0)
"""0 keeps everything."""
