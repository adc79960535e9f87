"""tiktoken, which downloads a vocabulary on first use. A trial may read its cache, but not add to it."""

import hashlib
import os
from pathlib import Path
from typing import Any

from resolveai_sdk.instrumentation import around
from resolveai_sdk.interception import player
from resolveai_sdk.spans import Function


def fit(load: Any) -> None:
    @around(load, "read_file_cached")
    def read(original: Function, url: str, *args: Any, **options: Any) -> Any:
        cache = os.environ.get("TIKTOKEN_CACHE_DIR") or os.environ.get("DATA_GYM_CACHE_DIR")
        cached = cache and Path(cache, hashlib.sha1(url.encode(), usedforsecurity=False).hexdigest()).exists()
        return original(url, *args, **options) if cached or not player() else load.read_file(url)
