"""Webhooks."""

from resolveai.settings.environment import words

WEBHOOK_PRIVATE_HOSTS = words("RESOLVEAI_WEBHOOK_PRIVATE_HOSTS")
