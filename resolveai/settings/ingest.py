"""Limits, redaction and retention."""
