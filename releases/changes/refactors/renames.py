"""Python functions, classes and constants that have only been given another name."""

import ast
import re
from collections import defaultdict
from collections.abc import Container, Iterable, Mapping, Sequence
from typing import TypeAlias

from releases.changes.refactors.syntax import Parse, parsed
from releases.changes.registrations import last_name
from releases.changes.scopes import Definition
from replay.sources.trees import File

_Definitions: TypeAlias = dict[str, set[str]]

_NAME_FIELDS = ("id", "attr", "name")
_NAME = re.compile(r"(?:(?<=id=')|(?<=attr=')|(?<=name='))\w+")


def renames(before: Sequence[File], after: Sequence[File], parse: Parse) -> dict[str, str]:
    """From each old name to a new one that the old source does not hold, where the two define the same thing."""
    gone, come = (_definitions(parsed({*one} - {*other}, parse)) for one, other in ((before, after), (after, before)))
    found: dict[str, str] = {}
    # A definition may differ only in another name that has changed.
    while True:
        renamed: _Definitions = defaultdict(set)
        for body, names in gone.items():
            renamed[_NAME.sub(lambda name: found.get(name[0], name[0]), body)] |= names - found.keys()
        pairs = ((names - come[body], come[body] - names) for body, names in renamed.items())
        more = {was.pop(): now.pop() for was, now in pairs if len(was) == len(now) == 1}
        holding = (file for file in before if any(now.encode() in file.content for now in more.values()))
        nodes = (node for _, module in parsed(holding, parse) for node in ast.walk(module))
        taken = {getattr(node, field, None) for node in nodes for field in _NAME_FIELDS}
        if not (more := {was: now for was, now in more.items() if now not in taken}):
            return found
        found.update(more)


def rename(module: ast.Module, names: Mapping[str, str], own: Container[str]) -> ast.Module:
    """`own` are the source's modules. What a package calls by the same name has not been renamed."""
    nodes = list(ast.walk(module)) if names else []
    imported = (alias for node in nodes if isinstance(node, ast.Import) for alias in node.names)
    packages = {alias.asname or alias.name for alias in imported if alias.name not in own}
    for node in nodes:
        for field in () if isinstance(node, ast.Attribute) and last_name(node.value) in packages else _NAME_FIELDS:
            if (name := getattr(node, field, "")) in names:
                setattr(node, field, names[name])
    return module


def _definitions(modules: Iterable[tuple[str, ast.Module]]) -> _Definitions:
    """Names, by what they are defined as. A decorated function may be known to a framework by its name."""
    found: _Definitions = defaultdict(set)
    for _, module in modules:
        statements = set(module.body)
        for node in ast.walk(module):
            if isinstance(node, Definition) and (isinstance(node, ast.ClassDef) or not node.decorator_list):
                found[ast.dump(node).replace(repr(node.name), "")].add(node.name)
            elif isinstance(node, ast.Assign) and node in statements and isinstance(node.targets[0], ast.Name):
                found[ast.dump(node.value)].add(node.targets[0].id)
    return found
