"""Functions from which a helper, a constant or a variable has only been extracted, or into which one was inlined."""

import ast
from collections import Counter
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from releases.changes.refactors.inlining import Extracted, spelling
from releases.changes.refactors.syntax import names_set
from releases.changes.registrations import last_name
from releases.changes.scopes import Definition, Function
from releases.changes.units import reached

_LITERAL = ast.Constant | ast.Tuple | ast.UnaryOp | ast.USub | ast.Load


class _Placed(NamedTuple):
    function: Function
    variables: set[str]
    """Its own, and those of the functions around it."""
    owner: ast.ClassDef | None


def follow_extractions(old: ast.Module, new: ast.Module) -> None:
    """Give each such function in `old` its new body, with the helpers and constants which that uses."""
    before, after = dict(_functions(old)), dict(_functions(new))
    gone, come = _only_in(old, new), _only_in(new, old)
    same = [
        (before[name], now)
        for name, now in after.items()
        if name in before and _is_refactored(before[name], now, gone, come)
    ]
    for was, now in same:
        was.function.body = now.function.body
        for node in _used(now.function, come):
            body = was.owner.body if was.owner and node not in new.body else old.body
            body += [] if node in body else [node]


def _is_refactored(was: _Placed, now: _Placed, gone: Mapping[str, ast.stmt], come: Mapping[str, ast.stmt]) -> bool:
    inner = (node for each in (was, now) for statement in each.function.body for node in ast.walk(statement))
    if ast.dump(was.function) == ast.dump(now.function) or any(isinstance(node, Definition) for node in inner):
        return False
    before, after = (
        (list(names_set(each.function.args)), spelling(each.function, _extracted(each, only), each.variables))
        for each, only in ((was, gone), (now, come))
    )
    return before == after


def _functions(
    node: ast.Module | Definition, path: str = "", variables: frozenset[str] = frozenset()
) -> Iterator[tuple[str, _Placed]]:
    """By qualified name. One that is defined twice is left out."""
    definitions = [each for each in node.body if isinstance(each, Definition)]
    times = Counter(each.name for each in definitions)
    for each in (each for each in definitions if times[each.name] == 1):
        name = f"{path}.{each.name}"
        inside = variables.union(names_set(each)) if isinstance(each, Function) else variables
        if isinstance(each, Function):
            yield name, _Placed(each, set(inside), node if isinstance(node, ast.ClassDef) else None)
        yield from _functions(each, name, inside)


def _only_in(module: ast.Module, other: ast.Module) -> dict[str, ast.stmt]:
    """The functions, methods and constants that it defines once and in time, by names that the other does not use."""
    taken, times = {*names_set(other), *map(last_name, ast.walk(other))}, names_set(module)
    found: dict[str, ast.stmt] = {}
    for node in _before_any_call(module):
        match node:
            case ast.ClassDef():
                found |= {f"self.{each.name}": each for each in node.body if isinstance(each, Function)}
            case ast.FunctionDef(name) | ast.AsyncFunctionDef(name):
                found[name] = node
            case ast.Assign([ast.Name(name)], value) | ast.AnnAssign(ast.Name(name), _, ast.expr() as value):
                found |= {name: node} if all(isinstance(each, _LITERAL) for each in ast.walk(value)) else {}
    names = {key: key.removeprefix("self.") for key in found}
    return {key: found[key] for key, name in names.items() if name not in taken and times[name] == 1}


def _before_any_call(module: ast.Module) -> Iterator[ast.stmt]:
    """Its statements, until one calls a function of its own. That call may need a helper which is defined below it."""
    functions: set[str] = set()
    for node in module.body:
        if isinstance(node, Definition):
            functions.update(each.name for each in ast.walk(node) if isinstance(each, Function))
        elif any(isinstance(each, ast.Call) and last_name(each) in functions for each in ast.walk(node)):
            return
        yield node


def _extracted(placed: _Placed, only: Mapping[str, ast.stmt]) -> Extracted:
    methods = placed.owner.body if placed.owner else []
    visible = {name: node for name, node in only.items() if not name.startswith("self.") or node in methods}
    helpers = {name: node for name, node in visible.items() if isinstance(node, Function)}
    values = {name: getattr(node, "value", None) for name, node in visible.items()}
    return Extracted(helpers, {name: value for name, value in values.items() if value})


def _used(function: Function, only: Mapping[str, ast.stmt]) -> set[ast.stmt]:
    def named(node: ast.AST) -> Iterator[ast.stmt]:
        parts = (each for each in ast.walk(node) if isinstance(each, ast.Name | ast.Attribute))
        return (only[name] for name in map(ast.unparse, parts) if name in only)

    return reached(named(function), named)
