"""Webhooks."""

import os

WEBHOOK_PRIVATE_HOSTS = os.environ.get("RESOLVEAI_WEBHOOK_PRIVATE_HOSTS", "").lower().replace(",", " ").split()
