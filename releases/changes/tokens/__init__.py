"""An outline of source that cannot be parsed here, from its tokens and indentation."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import pairwise

from kernel.hashes import digest
from releases.changes.resources import Resources
from releases.changes.tokens.imports import WHOLE, Import, Paths, imports
from releases.changes.tokens.lexer import SCRIPTS, Token, closing, tokens_of
from releases.changes.tokens.names import counters, mentions
from releases.changes.tokens.parts import MAKES_TOOL, is_answer, loop_or_line, parts_of
from releases.changes.units import Key, Kind, Outline, Unit, setter_of

SUFFIXES = (*SCRIPTS, ".go", ".rb", ".java", ".kt", ".cs", ".rs", ".php", ".swift", ".scala", ".ex", ".sh")

_HOOKS = "every hooked tool"
_HOOK_VARIABLE = "RESOLVEAI_HOOK_URL"
_MAX_BYTES = 2**19
"""Anything larger is a bundle, and counts as one unit."""


class TokenOutline:
    def __init__(self, files: Iterable[str], resources: Resources) -> None:
        self.outline, self._resources = Outline(), resources
        self._parts: dict[Key, tuple[Kind, list[Sequence[Token]]]] = {}
        self._shared: dict[str, set[Key]] = defaultdict(set)
        """By name, the parts that other code can use."""
        self._imports: dict[str, Mapping[str, Import]] = {}
        for file in files:
            self._cut(file)
        self._paths = Paths(self._imports)
        wholes = {file: parts[0] for (file, name), (_, parts) in self._parts.items() if not name}
        self._add_hooks(wholes)
        if not _texts(wholes.values()).isdisjoint({"listen", "serve"}):  # Any other program ends with its request.
            self.outline.counters = {(file, name) for file, tokens in wholes.items() for name in counters(tokens)}
        for key, (kind, parts) in self._parts.items():
            self.outline.units[key] = self._unit(*key, kind, parts)

    def _cut(self, file: str) -> None:
        source = self._resources.files[file]
        if len(source.content) > _MAX_BYTES:
            self.outline.units[file, ""] = Unit("value", source.sha256)
            return
        tokens = tokens_of(file, source.content.decode(errors="replace"))
        self._resources.note(token.text for token in tokens if token.kind == "string")
        self._parts[file, ""], self._imports[file] = ("value", [tokens]), imports(tokens)
        for name, kind, part, shared in parts_of(tokens):
            self._parts.setdefault((file, name), (kind, []))[1].append(part)
            self._shared[name].update([(file, name)] if shared else [])
            if part[1:2] != [Token("(", "", None)] and any(
                MAKES_TOOL.search(each.text) for each in part[1:4] if each.kind == "name"
            ):
                self.outline.tools.add(name)

    def _add_hooks(self, wholes: Mapping[str, Sequence[Token]]) -> None:
        """A function that hooks a tool, and what it is given to run, take another path in production."""
        hooking = {file for file, tokens in wholes.items() if _HOOK_VARIABLE in _texts([tokens])}
        shared = (key for keys in self._shared.values() for key in keys if key[0] in hooking)
        wrappers = {key[1] for key in shared if {"tool", "arguments"} <= _texts(self._parts[key][1])}
        for file, tokens in wholes.items():
            calls = (
                at for at, (one, after) in enumerate(pairwise(tokens)) if one.text in wrappers and after.text == "("
            )
            if parts := [tokens[loop_or_line(tokens, at) : closing(tokens, at + 1)] for at in calls]:
                self._parts[file, _HOOKS] = "value", parts
                self.outline.tools.add(_HOOKS)

    def _unit(self, file: str, name: str, kind: Kind, parts: Sequence[Sequence[Token]]) -> Unit:
        tokens = [token for part in parts for token in part]
        strings = {token.text for token in tokens if token.kind == "string"}
        spelling = [ascii(token.text) for token in tokens if token.kind or token.text not in ",;"]
        free, members, fields = mentions(parts)
        if kind == "dispatch":  # It adds to the conversation, which holds the prompt.
            free -= {one.text for one, adds in zip(tokens, tokens[2:], strict=False) if adds.text == "push"}
        used = {key for each in free for key in (*self._meant(file, each, members), *self._shared[setter_of(each)])}
        used |= {key for each in members for key in self._nearest(file, each)}
        spelling += [*self._imported(file, free), *sorted(source for source, part in used if not part)]
        unit = Unit(kind, digest(spelling), spelling=spelling)
        unit.uses = {key for key in self._resources.named_in(strings, strings) if not key[0].endswith(SUFFIXES)}
        unit.uses |= {key for key in used if kind != "dispatch" or not is_answer(self._parts[key][1][0])}
        if name:  # A setting that only loose statements name stays its loader's, and so every user's.
            unit.words = set(filter(str.isidentifier, fields))
            unit.entries = {field.casefold(): {each.casefold() for each in taken} for field, taken in fields.items()}
            unit.names = {name: 1, re.sub("(?<=[a-z])(?=[A-Z])", "_", name).lower(): 1}
        return unit

    def _meant(self, file: str, name: str, members: Iterable[str]) -> Iterator[Key]:
        """A script uses another file's name only if it imports it. A default export stands for its whole file."""
        if not file.endswith(SCRIPTS):
            yield from self._nearest(file, name)
        elif name not in self._imports[file]:
            yield from self._shared[name] & {(file, name)}
        else:
            imported, sources = self._origin(file, name)
            wholes = {(source, "") for source in sources}
            if imported.name == "*":
                yield from (key for each in members if sources for key in self._shared[each] if key[0] != file)
            elif imported.name == WHOLE:
                yield from wholes or self._shared[name] - {(file, name)}
            else:
                found = self._shared[imported.name] - {(file, name)}
                declared = found & {(source, imported.name) for source in sources}
                listing = {key for key in wholes if (key[0], imported.name) in self._parts}  # As in `module.exports`.
                yield from declared or found | listing or wholes

    def _imported(self, file: str, names: set[str]) -> Iterator[str]:
        """What the imported names stand for. The path counts only for a package, since a function may move."""
        for name in sorted(names & self._imports[file].keys()):
            imported, sources = self._origin(file, name)
            yield imported.name if sources else f"{imported.name} of {imported.path.removeprefix('node:')}"

    def _origin(self, file: str, name: str) -> tuple[Import, list[str]]:
        """An import and its files, followed through the files that only pass it on."""
        seen = set()
        while True:
            seen.add((file, name))
            imported = self._imports[file][name]
            sources = self._paths.files(file, imported.path)
            if (
                len(sources) != 1
                or imported.name not in self._imports[sources[0]]
                or (sources[0], imported.name) in seen
            ):
                return imported, sources
            file, name = sources[0], imported.name

    def _nearest(self, file: str, name: str) -> set[Key]:
        return self._shared[name] & {(file, name)} or self._shared[name]


def _texts(parts: Iterable[Sequence[Token]]) -> set[str]:
    return {token.text for part in parts for token in part}
