"""What a confined process may see and reach: variables, hosts and folders."""

import os
import tempfile
from collections.abc import Iterable, Mapping
from fnmatch import fnmatchcase
from pathlib import Path

import platformdirs

from resolveai import OPERATORS_TZ
from runs.replay.config import address, is_servers_own

_HARMLESS = ("PATH", "HOME", "USER", "LANG", "LC_*", "SSL_CERT_*", "*_CA_BUNDLE", "LD_LIBRARY_PATH")
_SHARED_FOLDERS = (tempfile.gettempdir(), "/tmp", "/var/tmp", platformdirs.user_cache_dir())

# Exporters would only run into the guard, and each such attempt would spoil a trial.
_NO_TELEMETRY = {
    "DO_NOT_TRACK": "1",
    "OTEL_SDK_DISABLED": "true",
    "OPENAI_AGENTS_DISABLE_TRACING": "1",
    "LANGSMITH_TRACING": "false",
    "LANGCHAIN_TRACING_V2": "false",
}


def variables(listed: Iterable[str], hosts: Iterable[str], config: Mapping[str, str]) -> dict[str, str]:
    """Nothing is inherited but what is harmless or listed. A variable that names a host counts as listed."""
    patterns = (*_HARMLESS, *listed, *(host[1:] for host in hosts if host.startswith("$")))
    inherited = {
        name: value
        for name, value in os.environ.items()
        if any(fnmatchcase(name, pattern) for pattern in patterns) and not is_servers_own(name)
    }
    inherited.pop("TZ", None)
    return _NO_TELEMETRY | inherited | ({"TZ": OPERATORS_TZ} if OPERATORS_TZ else {}) | dict(config)


def addresses(hosts: Iterable[str], environment: Mapping[str, str]) -> list[tuple[str, int]]:
    """Each is `host`, `host:port`, a URL, or `$VARIABLE` that holds one. A variable that is not set opens nothing."""
    values = (environment.get(host[1:]) if host.startswith("$") else host for host in hosts)
    return [address(value) for value in values if value]


def writable_folders(*own: Path) -> list[str]:
    return [str(folder.resolve()) for folder in (*map(Path, ("/dev", *_SHARED_FOLDERS)), *own)]
