"""Ledger events, delivered as Standard Webhooks."""
