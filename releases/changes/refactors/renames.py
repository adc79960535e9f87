"""Python functions, classes and constants that have only been given another name."""

import ast
from collections import defaultdict
from collections.abc import Container, Iterable, Mapping
from typing import TypeAlias

from releases.changes.refactors.syntax import parsed
from releases.changes.registrations import last_name
from releases.changes.scopes import Definition
from replay.sources.trees import File

_Definitions: TypeAlias = dict[str, set[str]]

_NAME_FIELDS = ("id", "attr", "name")


def renames(before: Iterable[File], after: Iterable[File]) -> dict[str, str]:
    """From each old name to a new one that the old source does not hold, where the two define the same thing."""
    old, new = ({file.name: file.content for file in files if file.name.endswith(".py")} for files in (before, after))
    edited = list(parsed(content for name, content in old.items() if new.get(name) != content))
    come = _definitions(parsed(content for name, content in new.items() if old.get(name) != content))
    found: dict[str, str] = {}
    # A definition may differ only in another name that has changed.
    while True:
        more = _matched(_definitions(rename(module, found) for module in edited), come, old.values())
        if more.keys() <= found.keys():
            return found
        found = more | found


def _matched(gone: _Definitions, come: _Definitions, sources: Iterable[bytes]) -> dict[str, str]:
    pairs = ((names - come[body], come[body] - names) for body, names in gone.items())
    found = {was.pop(): now.pop() for was, now in pairs if len(was) == len(now) == 1}
    holding = (content for content in sources if any(now.encode() in content for now in found.values()))
    nodes = (node for module in parsed(holding) for node in ast.walk(module))
    taken = {getattr(node, field, None) for node in nodes for field in _NAME_FIELDS}
    return {was: now for was, now in found.items() if now not in taken}


def rename(module: ast.Module, names: Mapping[str, str], own: Container[str] = ()) -> ast.Module:
    """`own` are the source's modules. What a package calls by the same name has not been renamed."""
    nodes = list(ast.walk(module)) if names else []
    imported = (alias for node in nodes if isinstance(node, ast.Import) for alias in node.names)
    packages = {alias.asname or alias.name for alias in imported if own and alias.name not in own}
    for node in nodes:
        for field in () if isinstance(node, ast.Attribute) and last_name(node.value) in packages else _NAME_FIELDS:
            if (name := getattr(node, field, "")) in names:
                setattr(node, field, names[name])
    return module


def _definitions(modules: Iterable[ast.Module]) -> _Definitions:
    """Names, by what they are defined as. A decorated function may be known to a framework by its name."""
    found: _Definitions = defaultdict(set)
    for module in modules:
        for node in ast.walk(module):
            if isinstance(node, Definition) and (isinstance(node, ast.ClassDef) or not node.decorator_list):
                found[ast.dump(node).replace(repr(node.name), "")].add(node.name)
            elif isinstance(node, ast.Assign) and node in module.body and isinstance(node.targets[0], ast.Name):
                found[ast.dump(node.value)].add(node.targets[0].id)
    return found
