"""Python functions, classes and constants that have only been given another name."""

import ast
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress

from releases.changes.scopes import Definition
from replay.sources.trees import File

_NAME_FIELDS = ("id", "attr", "name")


def renames(before: Iterable[File], after: Iterable[File]) -> dict[str, str]:
    """From each old name to a new one that the old source does not hold, where the two define the same thing."""
    old, new = ({file.name: file.content for file in files if file.name.endswith(".py")} for files in (before, after))
    gone, come = (
        _definitions(content for name, content in own.items() if other.get(name) != content)
        for own, other in ((old, new), (new, old))
    )
    pairs = ((names - come[body], come[body] - names) for body, names in gone.items())
    found = {was.pop(): now.pop() for was, now in pairs if len(was) == len(now) == 1}
    holding = (content for content in old.values() if any(now.encode() in content for now in found.values()))
    nodes = (node for module in _parsed(holding) for node in ast.walk(module))
    taken = {getattr(node, field, None) for node in nodes for field in _NAME_FIELDS}
    return {was: now for was, now in found.items() if now not in taken}


def rename(module: ast.Module, names: Mapping[str, str]) -> ast.Module:
    for node in ast.walk(module) if names else ():
        for field in _NAME_FIELDS:
            if (name := getattr(node, field, "")) in names:
                setattr(node, field, names[name])
    return module


def _definitions(sources: Iterable[bytes]) -> dict[str, set[str]]:
    """Names, by what they are defined as. A decorated function may be known to a framework by its name."""
    found: dict[str, set[str]] = defaultdict(set)
    for module in _parsed(sources):
        for node in ast.walk(module):
            if isinstance(node, Definition) and (isinstance(node, ast.ClassDef) or not node.decorator_list):
                found[ast.dump(node).replace(repr(node.name), "")].add(node.name)
            elif isinstance(node, ast.Assign) and node in module.body and isinstance(node.targets[0], ast.Name):
                found[ast.dump(node.value)].add(node.targets[0].id)
    return found


def _parsed(sources: Iterable[bytes]) -> Iterator[ast.Module]:
    for source in sources:
        with suppress(SyntaxError, ValueError, RecursionError):
            yield ast.parse(source)
