"""What every app stands on: errors, documents, hashes, roles, the ledger, tasks, and the bases of API and console."""

import os
from pathlib import Path

__version__ = "0.5.0"

APPS_FOLDER = Path(__file__).parents[1]
OPERATORS_TZ = os.environ.get("TZ")
"""Django overwrites this variable, and a replayed agent should not find itself in another time zone."""
