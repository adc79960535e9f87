"""What code uses besides code: data files and settings, which it names in strings, and packages."""

import re
import sys
from collections import defaultdict
from collections.abc import Iterable, Mapping
from fnmatch import fnmatchcase
from pathlib import PurePosixPath

from kernel.hashes import digest
from releases.changes.units import Key, Unit, reached
from replay.sources.trees import File

SETTINGS, PACKAGES = "resolveai.toml", "packages"

_MANIFEST = re.compile(r"(requirements|constraints).*\.(txt|in)$|\.lock$|(pyproject\.toml|package(-lock)?\.json)$")
_INCLUDES = re.compile(rb"""\{%-? *(?:include|extends|import|from) +["']([\w./-]+)""")
_PROSE = re.compile(r"(readme|changelog|contributing|licen[cs]e)\b", re.IGNORECASE)
_IMPORTED_AS = {"yaml": "pyyaml", "sklearn": "scikit-learn", "bs4": "beautifulsoup4", "pil": "pillow", "jwt": "pyjwt"}


class Resources:
    def __init__(self, files: Iterable[File], config: Mapping[str, str]) -> None:
        self.files = {file.name: file for file in files}
        self.units: dict[Key, Unit] = {}
        self._config = config
        self.named: set[str] = set()
        self._by_name: dict[str, list[str]] = defaultdict(list)
        self._by_folder: dict[str, list[str]] = defaultdict(list)
        for name in self.files:
            path = PurePosixPath(name)
            self._by_name[path.name].append(name)
            for folder in path.parent.parts:
                self._by_folder[folder].append(name)
        manifests = (
            file.content.decode(errors="replace") for name, file in self.files.items() if _MANIFEST.search(name)
        )
        self._manifests = "\n".join(manifests).lower().replace("_", "-")

    def note(self, strings: Iterable[str]) -> None:
        """A file that any code names outright is not taken to be read by the code that only names its folder."""
        self.named.update(name for text in strings for name in self.files_named(text))

    def files_named(self, text: str) -> list[str]:
        path = _relative(text)
        return [name for name in self._by_name.get(path.rpartition("/")[2], ()) if f"/{name}".endswith(f"/{path}")]

    def named_in(self, strings: Iterable[str], paths: Iterable[str]) -> set[Key]:
        """`paths` are those of the strings that stand where a path could."""
        found = {name for text in strings for name in self.files_named(text)}
        folders = [name for text in paths for name in self._under(text)]
        patterns = [text.rpartition("/")[2] for text in paths if re.fullmatch(r"\S*\*\S*\.\w+", text)]
        matching = (name for pattern in patterns if not folders for name in self.files if _fits(name, pattern))
        found |= {name for name in (*folders, *matching) if name not in self.named and _is_data(name)}
        keys = {self._add((name, ""), self.files[name].sha256) for name in reached(found, self._included)}
        return keys | {self._add((SETTINGS, text), self._config[text]) for text in strings if text in self._config}

    def settings_for(self, field: str) -> set[str]:
        """The variables that may fill this field of a pydantic `BaseSettings`, under any prefix."""
        return {name for name in self._config if f"_{name}".casefold().endswith(f"_{field}".casefold())}

    def package(self, imported: str) -> set[Key]:
        """By the version that the manifests and lock files give it."""
        if imported in sys.stdlib_module_names:
            return set()
        name = _IMPORTED_AS.get(imported.lower(), imported.lower().replace("_", "-"))
        if (PACKAGES, imported) not in self.units:
            spelled = rf"(?<![\w-])(?:python-)?{re.escape(name)}(?:2|-binary|2-binary|-py|-python)?(?:\[[^\]]*\])?"
            version = r"""["']?\s*(?:[:=]\s*\{)?\s*(?:"?version"?)?\s*[:=<>~!^@"' ]+(\d[\w.,<>=!*]*)"""
            self._add((PACKAGES, imported), digest(sorted(set(re.findall(spelled + version, self._manifests)))))
        return {(PACKAGES, imported)}

    def _included(self, template: str) -> list[str]:
        return [
            name for path in _INCLUDES.findall(self.files[template].content) for name in self.files_named(path.decode())
        ]

    def _under(self, text: str) -> list[str]:
        path = _relative(re.split(r"[*{%]", text)[0])
        for folder in (path, path.rpartition("/")[0] if "*" in text or text.endswith("/") else ""):
            names = self._by_folder.get(folder.rpartition("/")[2], ())
            if found := [name for name in names if f"/{folder}/" in f"/{name}"]:
                return found
        return []

    def _add(self, key: Key, content: str) -> Key:
        self.units.setdefault(key, Unit("value", content, spelling=[content]))
        return key


def _relative(text: str) -> str:
    return re.sub(r"^(\.{0,2}/)+", "", text).rstrip("/")


def _fits(name: str, pattern: str) -> bool:
    return fnmatchcase(name.rpartition("/")[2], pattern)


def _is_data(name: str) -> bool:
    return not (name.endswith(".py") or _PROSE.match(name.rpartition("/")[2]) or _MANIFEST.search(name))
