"""Evidence and webhooks."""
