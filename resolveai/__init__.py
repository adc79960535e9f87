"""ResolveAI: from an agent's bad run to signed evidence that the next version is safe to ship."""

import os
import sys
from pathlib import Path

__version__ = "0.1.0"

# A wheel keeps the apps in `_apps`, so that ours never overwrites another package named `datasets`.
_PACKAGE = Path(__file__).parent
APPS_FOLDER = _PACKAGE / "_apps" if (_PACKAGE / "_apps").is_dir() else _PACKAGE.parent
sys.path.insert(0, str(APPS_FOLDER))

OPERATORS_TZ = os.environ.get("TZ")
"""Django overwrites this variable, and a replayed agent should not find itself in another time zone."""
