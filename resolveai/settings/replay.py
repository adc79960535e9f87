"""Replay workers."""
