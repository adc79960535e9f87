"""What a script imports or passes on, and the files that its paths stand for."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from releases.changes.tokens.lexer import SCRIPTS, VARIABLES, Token, end_of

WHOLE = "default"


class Import(NamedTuple):
    name: str
    path: str

    @property
    def package(self) -> str:
        found = re.match(r"(@[\w.-]+/)?\w[\w.-]*", self.path)
        return found[0] if found else ""


class Paths:
    def __init__(self, files: Iterable[str]) -> None:
        self._by_ending: dict[str, list[str]] = defaultdict(list)
        for file in (file for file in files if file.endswith(SCRIPTS)):
            steps = _stem(f"./{file}").split("/")
            for at in range(len(steps)):
                self._by_ending["/".join(steps[at:])].append(file)

    def files(self, importer: str, path: str) -> list[str]:
        """An alias such as `@/lib/db` stands for every file whose path ends so. A package has none."""
        if path.startswith("."):
            path = "./" + posixpath.normpath(posixpath.join(posixpath.dirname(importer), path))
        elif re.fullmatch(r"\w[\w.-]*", path):
            return []
        return self._by_ending.get(_stem(re.sub(r"^[@~#$]/?", "", path)), [])


def imports(tokens: Sequence[Token]) -> dict[str, Import]:
    """By the name that the file uses or exports."""
    found: dict[str, Import] = {}
    for at, token in enumerate(tokens[:-1]):
        passes_on = token.text == "export" and tokens[at + 1].text in ("{", "*")
        if token.indent is None or not (passes_on or token.text in ("import", *VARIABLES)):
            continue
        statement = tokens[at : end_of(tokens, at, token.indent)]
        words = [each.text for each in statement]
        end = next((place for place, each in enumerate(statement) if each.kind == "string"), 0)
        if not end or not (words[end - 1] == "from" or words[end - 2] in ("import", "require")):
            continue
        in_braces = False
        for place, each in enumerate(statement[: words.index("=") if "=" in words[:end] else end - 1]):
            in_braces = each.text == "{" or (in_braces and each.text != "}")
            if each.kind == "name" and words[place + 1] not in ("as", ":"):
                is_alias = words[place - 1] in ("as", ":")
                name = words[place - 2] if is_alias else each.text if in_braces else WHOLE
                found[each.text] = Import(name, words[end])
    return found


def loaded(tokens: Sequence[Token]) -> list[str]:
    """The paths that it imports only for their effects."""
    lines = (tokens[at : at + 3] for at, each in enumerate(tokens) if each.indent == 0)
    return [
        each.text for line in lines if line[0].text in ("import", "require") for each in line if each.kind == "string"
    ]


def _stem(path: str) -> str:
    return re.sub(r"(/index|/\.)?(\.[cm]?[jt]sx?)?$", "", path)
