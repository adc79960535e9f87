"""Replay workers."""

from resolveai.settings.environment import number, text

REPLAY_FILE = text("RESOLVEAI_TOML", "resolveai.toml")
REPLAY_LEASE_SECONDS = number("RESOLVEAI_LEASE_SECONDS", 60, least=1)
