"""The checks that need neither a model nor the team's own code."""

VERSION = "1"
"""Evidence is bound to this. Raise it whenever a check's rule changes."""
