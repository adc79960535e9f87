"""The apps' own settings: judges, limits on ingest, retention, webhooks and replay."""

from kernel.home import replay_file
from resolveai.settings.base import MIDDLEWARE
from resolveai.settings.environment import number, text, words

MODEL_URL = text("RESOLVEAI_MODEL_URL")
"""The base URL of the OpenAI-compatible API that judges, diagnosis and rule drafts use."""
MODEL_NAME = text("RESOLVEAI_MODEL")
"""The name of that model."""
MODEL_KEY = text("RESOLVEAI_MODEL_KEY")
"""Its API key, which is never stored."""
MODEL_TIMEOUT_SECONDS = number("RESOLVEAI_MODEL_TIMEOUT", 60.0, least=0.1)
"""Seconds to wait for one answer."""
MODEL_RETRIES = number("RESOLVEAI_MODEL_RETRIES", 3, least=0)
"""Further tries after a 429, a 5xx or no answer."""
MODEL_PACKET_CHARACTERS = number("RESOLVEAI_MODEL_PACKET", 48_000, least=1)
"""About how many characters of a run the model is sent."""


MIDDLEWARE.append("ingest.receiver.refusals_as_status")

DATA_UPLOAD_MAX_MEMORY_SIZE = number("RESOLVEAI_MAX_BODY_MB", 64, least=1) * 2**20
"""The largest request body, before and after it is inflated."""

INGEST_RATE = number("RESOLVEAI_INGEST_RATE", 1000, least=1)
"""Requests a second from one token, to each server process."""

INGEST_MAX_BACKLOG = number("RESOLVEAI_MAX_BACKLOG", 50_000, least=0)
"""Traces that may be overdue for assembly before senders are asked to wait."""

TRACE_TIMEOUT = number("RESOLVEAI_TRACE_TIMEOUT", 300.0, least=0)
"""Seconds of silence after which a trace with no root becomes a partial run."""


RETENTION_DAYS = number("RESOLVEAI_RETENTION_DAYS", 0, least=0)
"""Runs are erased after this many days. 0 keeps everything."""


WEBHOOK_PRIVATE_HOSTS = words("RESOLVEAI_WEBHOOK_PRIVATE_HOSTS")
"""Webhook hosts that may resolve to a private or loopback address, with commas between them."""


REPLAY_FILE = replay_file()
REPLAY_LEASE_SECONDS = number("RESOLVEAI_LEASE_SECONDS", 60, least=1)
"""How long a silent worker keeps a trial before another takes it over."""
