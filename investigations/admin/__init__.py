"""The console's queue, case page and candidates."""

from investigations.admin import candidates, cases, home, reviewing, triage

__all__ = ["candidates", "cases", "home", "reviewing", "triage"]
