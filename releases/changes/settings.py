"""Cuts each file of settings into its keys, so that the model's name is not a tool's setting for being beside one."""

import configparser
import json
import re
import tomllib
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from pathlib import PurePosixPath

import yaml

from releases.changes.resources import Resources
from releases.changes.units import Key, Outline, Unit, reached, users_of
from replay.sources.trees import File

_TOOL_SCHEMAS = re.compile(rb"""(parameters|input_?[sS]chema)"?:[\s{"]*(type|properties)""")
_SETTINGS_BYTES = 2**16


def split_settings(outline: Outline, resources: Resources) -> None:
    """A key is used by the code that names it, and by a tool that may read any. The unnamed are the loader's."""
    units, users = outline.units, users_of(outline.units)
    readers: dict[str, list[Unit]] = defaultdict(list)
    for unit in units.values():
        for word in {word.casefold() for word in unit.words}:
            readers[word].append(unit)
    tables: dict[str, dict[str, object]] = {}
    for file in resources.files.values():
        is_read = file.name in resources.named or (file.name, "") in units or file.name.endswith(".env")
        parsed = _parsed(file) if is_read else None
        if parsed and _TOOL_SCHEMAS.search(file.content):
            units[file.name, ""] = Unit("value", ascii(_undescribed(parsed)))
        elif parsed and isinstance(parsed, dict):
            tables[file.name] = {str(key): value for key, value in parsed.items()}
    keys = {key.casefold() for table in tables.values() for key in table}  # Files are often merged.
    for name, table in tables.items():
        named = {key for key in table if key.casefold() in readers}
        units[name, ""] = Unit("value", ascii([(key, table[key]) for key in sorted(table.keys() - named)]))
        tools = _tools_with_all_of(name, keys, outline, users)
        for key in named:
            uses = [(unit, _taken(unit, key, table[key])) for unit in readers[key.casefold()]]
            for unit, taken in (*uses, *((tool, {key: table[key]}) for tool in tools)):
                for entry, value in taken.items():
                    units[name, entry] = Unit("value", ascii(value), spelling=[ascii(value)])
                    unit.uses.add((name, entry))


def _tools_with_all_of(file: str, keys: set[str], outline: Outline, users: dict[Key, list[Key]]) -> list[Unit]:
    """The whole table passes through code that names no key, or that looks in it by a computed one."""

    def passed_on(holder: Key) -> Iterator[Key]:
        for user in users[holder]:
            unit = outline.units[user]
            if holder in unit.searched or keys.isdisjoint(map(str.casefold, unit.words)):
                yield user

    def may_be_a_tool(key: Key) -> bool:
        is_called = any(outline.units[user].kind != "dispatch" for user in users[key])
        return bool(names := outline.units[key].names) and not (is_called and outline.tools.isdisjoint(names))

    return [outline.units[key] for key in reached([(file, "")], passed_on) if may_be_a_tool(key)]


def _taken(unit: Unit, key: str, value: object) -> dict[str, object]:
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
