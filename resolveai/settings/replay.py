"""Replay workers."""

import os

REPLAY_FILE = os.environ.get("RESOLVEAI_TOML", "resolveai.toml")
REPLAY_LEASE_SECONDS = int(os.environ.get("RESOLVEAI_LEASE_SECONDS", "60"))
