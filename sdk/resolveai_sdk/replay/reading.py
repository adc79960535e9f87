"""The sandbox's rule for reads, which the audit hook and Landlock both apply."""

import filecmp
import os
import sys
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path

from resolveai_sdk.replay.protocol import Setup


class Reading:
    """The server's data is closed. So are the `hidden` folders, except for what the agent needs in order to run."""

    def __init__(self, setup: Setup, named: Iterable[str]) -> None:
        """`named` are the paths in the agent's environment variables."""
        self._private = str(Path(setup.private))
        self._copy, self._original = Path(setup.source), os.path.realpath(setup.original)
        self._left_out = setup.left_out
        self._differs: dict[str, bool] = {}
        given = (setup.source, setup.original, *setup.needed, *setup.areas, *setup.replaced, *named)
        opened = {os.path.realpath(path) for path in (*given, *_software(setup))}
        self._is_open = {str(Path(path)): False for path in setup.hidden} | dict.fromkeys(opened, True)

    def is_private(self, path: str) -> bool:
        return self._private in with_parents(path)

    def is_hidden(self, path: str) -> bool:
        """The innermost folder that is hidden or opened decides."""
        return not next((self._is_open[each] for each in with_parents(path) if each in self._is_open), True)

    def is_another_revisions(self, path: str) -> bool:
        """A file of the folder that was copied, opened by its full path, which this revision has otherwise."""
        if self._original in with_parents(path) and path not in self._differs:
            self._differs[path] = False  # To compare it is to open it again.
            own = self._copy / Path(path).relative_to(self._original)
            with suppress(OSError):
                self._differs[path] = (
                    not filecmp.cmp(path, own, shallow=False) if own.is_file() else str(own) in self._left_out
                )
        return self._differs.get(path, False)

    def open_trees(self) -> Iterator[Path]:
        """Landlock can only allow, so a folder is closed by opening everything beside it and beside its parents."""
        closed = {self._private, *(path for path, is_open in self._is_open.items() if not is_open)}
        inside = (path for path, is_open in self._is_open.items() if is_open and self.is_hidden(str(Path(path).parent)))
        for top in ("/", *(path for path in inside if not self.is_private(path))):
            yield from _without(Path(top), set(map(Path, closed)))


def with_parents(real: str) -> Iterator[str]:
    """A real path, and then the folders above it. `Path` is too slow for each file that an import opens."""
    while real:
        yield real
        real = real.rpartition("/")[0]
    yield "/"


def _without(path: Path, closed: set[Path]) -> Iterator[Path]:
    if not any(each.is_relative_to(path) for each in closed):
        yield path
    elif path not in closed:
        with suppress(OSError):
            for inner in path.iterdir():
                yield from () if inner.is_symlink() else _without(inner, closed)


def _software(setup: Setup) -> Iterator[str | Path]:
    """The interpreter with its packages, this SDK, and the programs on the `PATH`."""
    yield from (sys.prefix, sys.base_prefix, str(Path(__file__).parents[1]), *sys.path)
    if setup.launcher:  # Bundlers read the files beside `node_modules`.
        yield from (Path(path).parent for path in setup.needed if path.endswith("/node_modules"))
    homes = {Path(folder, name) for folder in setup.hidden for name in ("", ".local")}
    for folder in map(Path, map(os.path.realpath, (*setup.path, *os.get_exec_path()))):
        if folder.is_dir() and any(map(folder.is_relative_to, setup.hidden)):
            places = {folder, *(Path(os.path.realpath(program)).parent for program in folder.glob("*"))} - homes
            yield from places
            yield from {place.parent for place in places if place.name == "bin"} - homes  # with its `lib`
