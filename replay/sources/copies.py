"""The stored copy of a source: its code and what the code is shown to need, without secrets.

Of every other file only the digest is stored, and a trial gets the file from the folder or from git.
"""

import functools
import re
from collections import defaultdict, deque
from collections.abc import Callable, Iterable, Iterator
from fnmatch import fnmatchcase
from pathlib import PurePosixPath

from replay.config import AgentSettings
from replay.sources.trees import CREDENTIALS, File, Tree, fits
from resolveai_sdk.redaction.placeholders import PLACEHOLDER
from runs.redaction import redact

_WORD = re.compile(r"[\w*-]*(?:\.[\w*-]+)+|[\w-]+")
_STRING = re.compile(r""""([^"\n]*)"|'([^'\n]*)'|`([^`\n]*)`""")
_BLANK = re.compile(r"\$?\{[^{}]*\}|%s")
_ASSIGNED = re.compile(r"^\s*(?:(?:export|const|let|var) )*([\w.]+)\s*(?::[^=]+)?=(?!=)")
_WRITES = re.compile(
    r"""open\w*\(.*["'](?:[awx][bt]?\+?|r[bt]?\+b?)["']\s*[,)]|write_(?:text|bytes)|(?:write|append)File|"""
    r"""\bto_(?:csv|json)\(|FileHandler|createWriteStream"""
)
_CALL = re.compile(r"(\w+)\(")
_OF_PATHS = re.compile(r"Path|str|get|getenv|join(path)?|resolve|dirname|(abs|real)path|expanduser|home|cwd|with_name")
_READS = re.compile(r"read|load|open|glob|iterdir|listdir|walk|import|require", re.IGNORECASE)
_HOPS = 2
"""A path is followed through this many variables."""

_CODE = (
    *("*.py", "*.pyi", "*.js", "*.mjs", "*.cjs", "*.jsx", "*.ts", "*.mts", "*.cts", "*.tsx", "*.go", "*.rs", "*.rb"),
    *("*.java", "*.kt", "*.cs", "*.php", "*.c", "*.h", "*.cpp", "*.sh", "*.j2", "*.jinja*", "*.prompt*", "*.tmpl"),
    *("package.json", "tsconfig*.json", "pyproject.toml", "requirements*.txt", "go.mod", "Cargo.toml", "Makefile"),
)
_SETTINGS = {".yaml", ".yml", ".toml", ".ini", ".cfg", ".conf", ".env", ".properties"}
_DOCUMENTS = {*_SETTINGS, ".md", ".txt", ".rst", ".json", ".html", ".xml", ".sql", ""}
_TABLES = {".jsonl", ".ndjson", ".csv", ".tsv"}
_DATABASES = re.compile(r"\.(db|sqlite3?|duckdb)(-wal|-shm|-journal)?$")
_WITHHELD = "[withheld]"
_IN_A_STRING_OR_COMMENT = re.compile(r"""(["'`#]|//).*\[withheld\]""")


class _Usage:
    """What an agent's code shows of the other files beside it: which it names, reads and writes."""

    def __init__(self, code: Iterable[str], settings: Iterable[str]) -> None:
        """`settings` are values and configuration files, in which a path needs no quotes."""
        self._naming: dict[str, list[str]] = defaultdict(list)
        self._using: dict[str, list[str]] = defaultdict(list)
        for line in (line for text in code for line in text.splitlines()):
            self._index(line, ("".join(string) for string in _STRING.findall(line)))
            for variable in set(re.findall(r"\w+", _STRING.sub("", line))):
                self._using[variable].append(line)
        for line in (line for text in settings for line in text.splitlines()):
            self._index(line, re.findall(r"[^\s=:,\"']+", line))
        self._patterns = [word for word in self._naming if "*" in word and word.strip("*.")]

    def names(self, file: str) -> bool:
        return any(self._lines(file))

    def reads(self, file: str) -> bool:
        return any(map(_READS.search, self._lines(file)))

    def writes(self, file: str) -> bool:
        return any(map(_WRITES.search, self._lines(file)))

    def _index(self, line: str, strings: Iterable[str]) -> None:
        for string in strings:
            if " " not in string.strip() or re.search(r"\.\w+$", string):  # Else it is prose.
                for word in _WORD.findall(_BLANK.sub("*", string)):
                    self._naming[word].append(line)

    def _lines(self, file: str) -> Iterator[str]:
        """Those that name the file or else its folder, or else a pattern, and those that use the path's variable."""
        path = PurePosixPath(file)
        patterns = [each for each in self._patterns if fnmatchcase(path.name, each)]
        choices = ([path.name], path.parts[:-1], patterns)
        naming = ([line for word in words for line in self._naming.get(word, ())] for words in choices)
        lines: list[str] = next(filter(None, naming), [])
        yield from lines
        for _ in range(_HOPS):
            paths = (line for line in lines if all(map(_OF_PATHS.fullmatch, _CALL.findall(line))))
            variables = {found[1].rpartition(".")[2] for line in paths if (found := _ASSIGNED.match(line))}
            lines = [line for variable in variables for line in self._using.get(variable, ())]
            yield from lines


def stored(tree: Tree, settings: AgentSettings) -> Tree:
    usage = _usage(tree, settings)

    def needed(file: File) -> bool:
        suffix = PurePosixPath(file.name).suffix.lower()
        if _is_code(file) or fits(file.name, [each for each in settings.include if not each.startswith("../")]):
            return True
        shown = usage.names(file.name) if suffix in _DOCUMENTS else suffix in _TABLES and usage.reads(file.name)
        return shown and not usage.writes(file.name)

    def store(file: File) -> File:
        content = b"".join(_masked(file)) if needed(file) and not fits(file.name, CREDENTIALS) else b""
        return file if content == file.content else file._replace(content=content, withheld=file.sha256)

    return tree._replace(files=[store(file) for file in tree.files])


def restored(tree: Tree, settings: AgentSettings, sources: Iterable[Tree]) -> Tree:
    """Take what was withheld from the first of `sources` that has it. A file that none has is left out."""
    waiting = {file.name: file for file in tree.files if file.withheld}
    found: dict[str, File] = {}
    changed: dict[str, File] = {}
    for source in sources if waiting else ():
        for file in (file for file in source.files if file.name in waiting):
            (found if file.sha256 == waiting[file.name].withheld else changed).setdefault(file.name, file)
        if len(found) == len(waiting):
            break
    usage = functools.cache(lambda: _usage(tree, settings))
    for name in waiting.keys() - found:
        if stand_in := _stand_in(waiting[name], changed.get(name), usage):
            found[name] = stand_in
    files = [found.get(file.name, file) for file in tree.files]
    return tree._replace(files=files, left_out=(*tree.left_out, *sorted(waiting.keys() - found)))


def _stand_in(file: File, today: File | None, usage: Callable[[], _Usage]) -> File | None:
    """Secrets, and the state that the agent itself keeps, are no part of a revision. Today's serve."""
    if not file.content:
        is_state = _DATABASES.search(file.name) or usage().writes(file.name)
        return file._replace(content=today.content) if today and is_state else None
    secrets: dict[bytes, deque[bytes]] = defaultdict(deque)
    for masked, line in zip(_masked(today), today.content.splitlines(True), strict=True) if today else ():
        if masked != line:
            secrets[masked].append(line)
    lines = (secrets[line].popleft() if secrets.get(line) else line for line in file.content.splitlines(True))
    return file._replace(content=b"".join(lines))


def _masked(file: File) -> Iterator[bytes]:
    """Its lines, without their secrets."""
    lines = file.content.splitlines(True)
    clean = set(lines if b"\0" in file.content else _redacted(file.content).splitlines(True))
    for line in lines:
        if line in clean:
            yield line
        elif (masked := _redacted(line)) == line:  # It is part of a secret of several lines.
            yield f"{_WITHHELD}\n".encode()
        else:
            is_name = _is_code(file) and not _IN_A_STRING_OR_COMMENT.search(masked.decode("latin-1"))
            yield line if is_name and not file.name.endswith((".sh", "Makefile")) else masked


def _redacted(content: bytes) -> bytes:
    text: str = redact(content.decode(errors="surrogateescape"))
    return PLACEHOLDER.sub(_WITHHELD, text).encode(errors="surrogateescape")


def _is_code(file: File) -> bool:
    return fits(PurePosixPath(file.name).name, _CODE) or file.content.startswith(b"#!")


def _usage(tree: Tree, settings: AgentSettings) -> _Usage:
    """What tests do with a file says nothing of the agent."""
    files = [file for file in tree.files if not fits(file.name, ("tests", "test_*", "conftest.py", "*.test.*"))]
    code = [file.content.decode(errors="replace") for file in files if _is_code(file)]
    values = [file.content.decode(errors="replace") for file in files if PurePosixPath(file.name).suffix in _SETTINGS]
    configs = (settings.config, *(named.config for named in settings.revisions.values()))
    return _Usage(code, [*values, *(str(value) for config in configs for value in config.values())])
