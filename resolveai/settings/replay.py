"""Replay workers."""

from resolveai.kernel.home import replay_file
from resolveai.settings.environment import number

REPLAY_FILE = replay_file()
REPLAY_LEASE_SECONDS = number("RESOLVEAI_LEASE_SECONDS", 60, least=1)
