"""A stamp is a digest of a project folder. By it, a server tells whether a folder holds the source that a run had."""

import hashlib
import os
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

LENGTH = 16

_PROJECT_FILES = ("resolveai.toml", "pyproject.toml", "requirements.txt")
_MAX_FILES = 2000
_MAX_READ_BYTES = 256 * 1024
_FOREIGN_FOLDER_FILES = {"pyvenv.cfg", "conda-meta", "resolveai.sqlite3"}
_NOT_SOURCE = (
    *("__pycache__", "node_modules", ".egg-info", "resolveai.toml", "resolveai-out", "~", ".env"),
    # What an agent writes as it runs.
    *(".log", ".out", ".jsonl", ".db", ".sqlite", ".sqlite3", "-wal", "-shm", "-journal", ".pkl", ".pid"),
)


def project_of(file: Path) -> Path:
    """The nearest folder with a project file, or else the one that `file` is imported from."""
    marked = (folder for folder in file.parents if any((folder / name).exists() for name in _PROJECT_FILES))
    unpackaged = (folder for folder in file.parents if not (folder / "__init__.py").exists())
    return next(marked, None) or next(unpackaged, file.parent)


def stamps(project: Path) -> dict[Path, str]:
    """Each file, oldest first, with the stamp of the files up to it. Empty if there are too many.

    The last is the folder's own. The others let a stamp be recognised after more files were added.
    """
    files = list(islice(_files(project), _MAX_FILES + 1))
    found, total = {}, 0
    for file in sorted(files, key=os.path.getmtime) if len(files) <= _MAX_FILES else ():
        size = file.stat().st_size
        content = file.read_bytes() if size <= _MAX_READ_BYTES else b"%d %d" % (size, file.stat().st_mtime)
        digest = hashlib.sha256(os.fsencode(file.relative_to(project)) + b"\0" + content).hexdigest()
        total ^= int(digest[:LENGTH], 16)
        found[file] = f"{total:0{LENGTH}x}"
    return found


def _files(project: Path) -> Iterator[Path]:
    for parent, folders, files in os.walk(project):
        if parent != str(project) and _FOREIGN_FOLDER_FILES.intersection([*folders, *files]):
            folders.clear()
            continue
        folders[:] = filter(_is_source, folders)
        yield from filter(Path.is_file, (Path(parent, name) for name in files if _is_source(name)))


def _is_source(name: str) -> bool:
    return not name.startswith(".") and not name.endswith(_NOT_SOURCE)
