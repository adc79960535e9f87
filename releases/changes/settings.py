"""Cuts each file of settings into its keys, so that the model's name is not a tool's setting for being beside one."""

import configparser
import json
import re
import tomllib
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from pathlib import PurePosixPath
from typing import TypeAlias

import yaml

from releases.changes.resources import Resources
from releases.changes.units import Key, Outline, Unit, reached, users_of
from replay.sources.trees import File

_Table: TypeAlias = dict[str, object]

_TOOL_SCHEMAS = re.compile(rb"""(parameters|input_?[sS]chema)"?:[\s{"]*(type|properties)""")
_MODEL_SECTION = re.compile(r"models?|llm|chat|openai|anthropic", re.IGNORECASE)
_SETTINGS_BYTES = 2**16


def split_settings(outline: Outline, resources: Resources) -> None:
    """A key is used by the code that names it, and by a tool that may read any. The unnamed are the loader's."""
    units, tables = outline.units, {}
    for file in resources.files.values():
        is_read = file.name in resources.named or (file.name, "") in units or file.name.endswith(".env")
        parsed = _parsed(file) if is_read else None
        if parsed and _TOOL_SCHEMAS.search(file.content):
            units[file.name, ""] = Unit("value", ascii(_undescribed(parsed)))
        elif parsed and isinstance(parsed, dict):
            tables[file.name] = {str(key): value for key, value in parsed.items()}
    readers = _Readers(outline, keys={key.casefold() for table in tables.values() for key in table})
    for name, table in tables.items():
        named = {key for key in table if key.casefold() in readers.naming}
        units[name, ""] = Unit("value", ascii([(key, table[key]) for key in sorted(table.keys() - named)]))
        for unit, taken in readers.of(name, table, named):
            for entry, value in taken.items():
                units[name, entry] = Unit("value", ascii(value), spelling=[ascii(value)])
                unit.uses.add((name, entry))


class _Readers:
    """`keys` are those of every file, since files are often merged."""

    def __init__(self, outline: Outline, keys: set[str]) -> None:
        self._units, self._tools, self._users, self._keys = outline.units, outline.tools, users_of(outline.units), keys
        self.naming: dict[str, set[Key]] = defaultdict(set)
        for at, unit in outline.units.items():
            for word in unit.words:
                self.naming[word.casefold()].add(at)

    def of(self, file: str, table: _Table, named: set[str]) -> Iterator[tuple[Unit, _Table]]:
        """Each with what it takes of one key."""
        with_all = [self._units[at] for at in reached([(file, "")], self._handed_on) if self._may_be_a_tool(at)]
        for key in named:
            naming = self.naming[key.casefold()]
            if _MODEL_SECTION.fullmatch(key) and isinstance(table[key], dict):
                namesakes = {at for at in naming if at[1].casefold() == key.casefold()}
                naming = namesakes | self._past_loading(naming, file, table)
            else:
                yield from ((tool, {key: table[key]}) for tool in with_all)
            yield from ((self._units[at], _taken(self._units[at], key, table[key])) for at in naming)

    def _handed_on(self, holder: Key) -> Iterator[Key]:
        """The whole table passes through code that names no key, or that looks in it by a computed one."""
        for user in self._users[holder]:
            unit = self._units[user]
            if holder in unit.searched or self._keys.isdisjoint(map(str.casefold, unit.words)):
                yield user

    def _may_be_a_tool(self, at: Key) -> bool:
        is_called = any(self._units[user].kind != "dispatch" for user in self._users[at])
        return bool(names := self._units[at].names) and not (is_called and self._tools.isdisjoint(names))

    def _past_loading(self, naming: set[Key], file: str, table: _Table) -> set[Key]:
        """Not the code that unpacks every section, nor the fields that it fills. What uses one names it again."""
        values = {at for at in naming if self._units[at].kind == "value"}
        opening = {at for at in naming.intersection(self._users[file, ""]) if not self._may_be_a_tool(at)}
        loaders = {at for at in values | opening if len(table) > 1 and table.keys() <= self._units[at].words}
        modules = {module for module, _ in loaders}
        return naming - loaders - {(module, name) for module, name in values if module in modules and "." in name}


def _taken(unit: Unit, key: str, value: object) -> _Table:
    """A section of settings or, where the unit only looks up some of its entries, those."""
    entries = {str(name).casefold(): each for name, each in value.items()} if isinstance(value, dict) else {}
    taken = unit.entries.get(key.casefold())
    return {f"{key}.{name}": entries[name] for name in taken} if taken and taken <= entries.keys() else {key: value}


def _parsed(file: File) -> object:
    """None, unless it is a small file in a format for settings."""
    if file.withheld or len(file.content) > _SETTINGS_BYTES:
        return None
    table: object = None
    with suppress(ValueError, RecursionError, yaml.YAMLError, configparser.Error):
        text = file.content.decode("utf-8-sig")
        if file.name.endswith(".env"):
            lines = (line.strip().removeprefix("export ").partition("=") for line in text.splitlines())
            table = {key.strip(): value.strip() for key, _, value in lines if key and not key.startswith("#")}
        elif file.name.endswith((".yaml", ".yml")) and not re.search(r"&\w", text):  # Aliases can expand without bound.
            table = yaml.safe_load(text)
        elif file.name.endswith((".ini", ".cfg")):
            (parser := configparser.ConfigParser(interpolation=None)).read_string(text)
            table = {section: dict(parser[section]) for section in parser if parser[section]}
        elif parse := {".json": json.loads, ".toml": tomllib.loads}.get(PurePosixPath(file.name).suffix):
            table = parse(text)
    return table


def _undescribed(value: object, in_schema: bool = False) -> object:
    """Only a model reads the descriptions in a tool's schema."""
    if isinstance(value, dict):
        in_schema = in_schema or not {"parameters", "input_schema", "inputSchema"}.isdisjoint(value)
        left_out = "description" if in_schema and isinstance(value.get("description"), str) else None
        return {key: _undescribed(each, in_schema) for key, each in value.items() if key != left_out}
    return [_undescribed(each, in_schema) for each in value] if isinstance(value, list) else value
