"""Where an installation's files are: the data folder, the secrets kept in it, and resolveai.toml."""

import os
import secrets
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from tempfile import NamedTemporaryFile

import platformdirs


def home_path() -> Path:
    """`RESOLVEAI_HOME`, or the platform's user data folder."""
    return Path(os.environ.get("RESOLVEAI_HOME") or platformdirs.user_data_dir("resolveai")).expanduser().resolve()


def address_file() -> Path:
    """Where `serve` leaves its address, for the links that commands and alerts give."""
    return home_path() / "address"


def replay_file() -> str:
    return os.environ.get("RESOLVEAI_TOML") or "resolveai.toml"


def home() -> Path:
    """The data folder, made on first use and private to the user."""
    folder = home_path()
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    return folder


def secret(name: str, make: Callable[[], str] = secrets.token_urlsafe) -> str:
    """Read `keys/NAME`, making it first if need be. Processes that race all get the same one."""
    path = home() / "keys" / name
    if not path.exists():
        path.parent.mkdir(mode=0o700, exist_ok=True)
        with NamedTemporaryFile("w", dir=path.parent) as draft:
            draft.write(make())
            draft.flush()
            os.fsync(draft.fileno())
            with suppress(FileExistsError):
                os.link(draft.name, path)
    return path.read_text()


def private_file(path: Path) -> Path:
    """Make the file if it is missing, readable by its owner alone even in a folder that others can enter."""
    with suppress(FileExistsError):
        path.touch(mode=0o600, exist_ok=False)
    return path
