"""An outline of source that cannot be parsed here, from its tokens and indentation."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import pairwise

from kernel.hashes import digest
from releases.changes.resources import Resources
from releases.changes.tokens.imports import WHOLE, Import, Paths, imports, loaded
from releases.changes.tokens.lexer import MAKES_TOOL, SCRIPTS, Token, closing, tokens_of
from releases.changes.tokens.names import counters, mentions
from releases.changes.tokens.parts import is_answer, loop_or_line, parts_of
from releases.changes.tokens.set_up import set_up
from releases.changes.tokens.typescript import untyped
from releases.changes.units import Key, Kind, Outline, Unit, calls_of, setter_of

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
        self._set_by: dict[Key, set[str]] = defaultdict(set)
        """For the code that sets a variable, the functions that it stands in."""
        for file in files:
            self._cut(file)
        self._paths = Paths(self._imports)
        wholes = {file: parts[0] for (file, name), (_, parts) in self._parts.items() if not name}
        self._loaded = {
            each for file, tokens in wholes.items() for path in loaded(tokens) for each in self._paths.files(file, path)
        }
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
        tokens = list(untyped(tokens)) if file.endswith("ts") else tokens  # A colon in JSX may be text.
        self._resources.note(token.text for token in tokens if token.kind == "string")
        self._parts[file, ""], self._imports[file] = ("value", [tokens]), imports(tokens)
        outer = set(self._imports[file])
        for name, kind, part, shared in parts_of(tokens):
            outer.update([name] if shared else [])
            self._parts.setdefault((file, name), (kind, []))[1].append(part)
            self._shared[name].update([(file, name)] if shared else [])
            if part[1:2] != [Token("(", "", None)] and any(
                MAKES_TOOL.search(each.text) for each in part[1:4] if each.kind == "name"
            ):
                self.outline.tools.add(name)
        packages = {name for name, imported in self._imports[file].items() if imported.package}
        for name, part, function in set_up(tokens, outer, packages):
            self._parts.setdefault((file, name), ("value", []))[1].append(part)
            self._shared[name].add((file, name))
            self._set_by[file, name].add(function)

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
        spelling = [*_spelled(tokens), *["loaded"] * (file in self._loaded and (file, name) in self._set_by)]
        free, members, fields = mentions(parts)
        if kind == "dispatch":  # It adds to the conversation, which holds the prompt.
            free -= {one.text for one, adds in zip(tokens, tokens[2:], strict=False) if adds.text == "push"}
        used = {key for each in free for key in (*self._meant(file, each, members), *self._shared[setter_of(each)])}
        used |= {key for each in members for key in self._nearest(file, each)}
        used |= {key for each in self._set_by.get((file, name), ()) for key in self._shared[calls_of(each)]}
        spelling += [*self._imported(file, free), *sorted(source for source, part in used if part in ("", WHOLE))]
        unit = Unit(kind, digest(spelling), spelling=spelling)
        unit.uses = {key for key in self._resources.named_in(strings, strings) if not key[0].endswith(SUFFIXES)}
        unit.uses |= {key for key in used if kind != "dispatch" or not is_answer(self._parts[key][1][0])}
        for each in free & self._imports[file].keys() if kind != "dispatch" else ():
            if (package := self._imports[file][each].package) and each != "z" and not MAKES_TOOL.search(each):
                unit.uses |= self._resources.package(package)
        if name:  # A setting that only loose statements name stays its loader's, and so every user's.
            unit.words = set(filter(str.isidentifier, fields))
            unit.entries = {field.casefold(): {each.casefold() for each in taken} for field, taken in fields.items()}
            unit.names = {name: 1, re.sub("(?<=[a-z])(?=[A-Z])", "_", name).lower(): 1}
        return unit

    def _meant(self, file: str, name: str, members: Iterable[str]) -> Iterator[Key]:
        """A script uses another file's name only if it imports it."""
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
                exported = {(source, WHOLE if (source, WHOLE) in self._parts else "") for source in sources}
                yield from exported or self._shared[name] - {(file, name)}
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


def _spelled(tokens: Sequence[Token]) -> Iterator[str]:
    """Without what a formatter or a linter changes: separators, `let` for `const`, and the brackets of `(one) =>`."""
    lone = (at for at, each in enumerate(tokens[3:]) if each.text == "=>" and tokens[at].text == "(")
    brackets = {place for at in lone if tokens[at + 2].text == ")" for place in (at, at + 2)}
    for at, token in enumerate(tokens):
        if token.kind or not (token.text in ",;" or at in brackets):
            yield ascii("const" if token.text == "let" and not token.kind else token.text)


def _texts(parts: Iterable[Sequence[Token]]) -> set[str]:
    return {token.text for part in parts for token in part}
