"""What a confined process may see and reach: variables and hosts."""

import os
import site
import tempfile
from collections.abc import Iterable, Mapping, Sequence
from fnmatch import fnmatchcase
from pathlib import Path

import platformdirs

from kernel import OPERATORS_TZ
from replay.config import address, is_servers_own

_HARMLESS = ("PATH", "USER", "LANG", "LC_*", "SSL_CERT_*", "*_CA_BUNDLE", "LD_LIBRARY_PATH")

# Exporters, and downloads at import, would only run into the sandbox, and each such attempt would spoil a trial.
_NO_TELEMETRY = {
    "DO_NOT_TRACK": "1",
    "OTEL_SDK_DISABLED": "true",
    "OPENAI_AGENTS_DISABLE_TRACING": "1",
    "LANGSMITH_TRACING": "false",
    "LANGCHAIN_TRACING_V2": "false",
    "NEXT_TELEMETRY_DISABLED": "1",
    "MASTRA_TELEMETRY_DISABLED": "1",
    "CREWAI_DISABLE_TELEMETRY": "true",
    "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
    "LITELLM_LOCAL_MODEL_COST_MAP": "True",
    "npm_config_update_notifier": "false",
}
# Compiled code would count as writes, and the sandbox cannot see a write through io_uring.
_PLAIN_FILES = dict.fromkeys(("PYTHONDONTWRITEBYTECODE", "NODE_DISABLE_COMPILE_CACHE", "TSX_DISABLE_CACHE"), "1")
_PLAIN_FILES |= {"UV_USE_IO_URING": "0"}


def variables(listed: Iterable[str], hosts: Sequence[str], config: Mapping[str, str]) -> dict[str, str]:
    """Nothing is inherited but what is harmless or listed. A variable that names a host counts as listed."""
    patterns = (*_HARMLESS, *listed, *(host[1:] for host in hosts if host.startswith("$")))
    inherited = {
        name: value
        for name, value in os.environ.items()
        if any(fnmatchcase(name, pattern) for pattern in patterns) and not is_servers_own(name)
    }
    inherited.pop("TZ", None)
    own = _NO_TELEMETRY | asset_variables() | _PLAIN_FILES
    if "HF_HOME" in own and not any("huggingface" in host for host in hosts):
        own["HF_HUB_OFFLINE"] = "1"  # Or it asks the hub whether a downloaded model is still the newest.
    return own | inherited | ({"TZ": OPERATORS_TZ} if OPERATORS_TZ else {}) | dict(config)


def addresses(hosts: Iterable[str], environment: Mapping[str, str]) -> list[tuple[str, int]]:
    """The address of each `host`, `host:port`, URL, or `$VARIABLE` that holds one. An unset variable has none."""
    values = (environment.get(host[1:]) if host.startswith("$") else host for host in hosts)
    return [address(value) for value in values if value]


_IN_CACHE = ("huggingface", "torch", "tiktoken", "chroma", "llama_index", "whisper", "ms-playwright", "node/corepack")
_IN_HOME = (
    *("nltk_data", ".keras", ".aws", ".azure", ".config/gcloud", ".postgresql"),
    *(".pyenv", ".nvm", ".asdf", ".tool-versions", ".volta", ".rbenv", ".local/share/mise"),
    *("go/pkg/mod", ".cargo", ".rustup", ".m2/repository", ".gem", ".nuget/packages"),
)
_IN_TEMPORARY = {"TIKTOKEN_CACHE_DIR": "data-gym-cache", "FASTEMBED_CACHE_PATH": "fastembed_cache"}
_MOVED_BY = (
    *("HF_HOME", "HF_HUB_CACHE", "TRANSFORMERS_CACHE", "SENTENCE_TRANSFORMERS_HOME", "TORCH_HOME", "NLTK_DATA"),
    *("LLAMA_INDEX_CACHE_DIR", "DATA_GYM_CACHE_DIR", *_IN_TEMPORARY),
)


def asset_variables() -> dict[str, str]:
    """Where libraries would have looked, had the sandbox no home, cache and temporary folder of its own."""
    usual = {name: Path(tempfile.gettempdir(), folder) for name, folder in _IN_TEMPORARY.items()}
    usual |= {"HF_HOME": platformdirs.user_cache_path("huggingface"), "PYTHONUSERBASE": Path(site.getuserbase())}
    found = {name: str(path) for name, path in usual.items() if path.is_dir()}
    return found | {name: os.environ[name] for name in _MOVED_BY if os.environ.get(name)}


def asset_folders() -> list[Path]:
    folders = [Path.home() / name for name in (*_IN_HOME, *(f".cache/{each}" for each in _IN_CACHE))]
    # Only the packages of the user's base. It is `~/.local`, where libraries also keep data of their own.
    named = [Path(value, "lib" if name == "PYTHONUSERBASE" else "") for name, value in asset_variables().items()]
    return [path for path in (*folders, *named, Path(site.getuserbase(), "bin")) if path.exists()]
