"""The real settings, on a data folder that lasts for one test process."""

import atexit
import os
import shutil
import tempfile

os.environ["RESOLVEAI_HOME"] = _home = tempfile.mkdtemp(prefix="resolveai-test-")
atexit.register(shutil.rmtree, _home, ignore_errors=True)

from resolveai.settings import *  # noqa: E402, F403
from resolveai.settings import DATABASES  # noqa: E402

_on_sqlite = "sqlite" in DATABASES["default"]["ENGINE"]
DATABASES["default"]["TEST"] = {"NAME": f"{_home}/test.sqlite3" if _on_sqlite else f"test_resolveai_{os.getpid()}"}
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
