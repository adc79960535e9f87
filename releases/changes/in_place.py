"""The statements that change a variable's value in place: directly, under another name, or in a helper."""

import ast
import functools
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence

from releases.changes.refactors.syntax import names_set
from releases.changes.registrations import last_name, own_nodes
from releases.changes.scopes import MUTATOR, Function, Scope

_SIMPLE = ast.Assign | ast.AugAssign | ast.AnnAssign | ast.Expr | ast.Delete | ast.Return
_GIVES_A_PART = ("get", "setdefault", "values", "items", "json", "get_json")
_COPIES_THE_TOP = ("copy", "dict", "list", "tuple", "sorted", "reversed", "enumerate", "replace", "model_copy")


class InPlace:
    def __init__(self, scopes: Iterable[Scope]) -> None:
        self.functions: dict[str, list[Scope]] = defaultdict(list)
        self.changes = functools.cache(self._changes)
        for scope in (scope for scope in scopes if isinstance(scope.node, Function)):
            self.functions[scope.name.rpartition(".")[2]].append(scope)

    def _changes(self, scope: Scope, helpers: int = 3) -> Sequence[tuple[ast.stmt, str, int]]:
        """Each with the variable, and how many lookups lead from that to the object which changes."""
        own, values, found = list(own_nodes(scope.node.body)), defaultdict(list), []
        for node in (node for node in own if isinstance(node, ast.Assign | ast.AnnAssign | ast.For)):
            value = ast.Subscript(node.iter, node.target) if isinstance(node, ast.For) else node.value
            for name in names_set(getattr(node, "target", node)):
                values[name].append(value)
        for statement in (node for node in own if isinstance(node, _SIMPLE)):
            objects = (each for node in ast.walk(statement) for each in self._objects(node, helpers))
            found += sorted({(statement, *name) for each in objects for name in _holders(*each, values)})
        return found

    def bind(self, scopes: Iterable[Scope]) -> None:
        """Add them to the values of a function's variables. A field that is set has a unit of its own."""
        for scope in (scope for scope in scopes if isinstance(scope.node, Function)):
            for statement, name, _ in self.changes(scope):
                sets_field = any(isinstance(each, ast.Attribute) for each in getattr(statement, "targets", ()))
                if name in scope.bindings.keys() - {"self"} and not sets_field:
                    scope.bindings[name].append((scope, statement))
                    scope.effects.add(statement)

    def _objects(self, node: ast.AST, helpers: int) -> Iterator[tuple[ast.AST, int]]:
        match node:
            case ast.Subscript(value, _, ast.Store() | ast.Del()) | ast.Attribute(value, _, ast.Store() | ast.Del()):
                yield value, 0
            case ast.Call(ast.Attribute(value, method)) if MUTATOR.match(method):
                yield value, 0
            case ast.Call(_, positional, named) if helpers and (positional or named):
                for callee in self.functions.get(last_name(node), ()):
                    given = dict(zip(callee.parameters, positional, strict=False))
                    given |= {each.arg: each.value for each in named if each.arg}
                    changes = self.changes(callee, helpers - 1)
                    yield from {(given[name], depth) for _, name, depth in changes if name in given}


def _holders(node: ast.AST, depth: int, values: Mapping[str, Sequence[ast.AST | None]]) -> Iterator[tuple[str, int]]:
    """A shallow copy, as `dict(event)` is, shares all but its top with what it was made of."""
    match node:
        case ast.Name(name):
            yield name, depth
            for value in filter(None, values.get(name, ())):
                yield from _holders(value, depth, {**values, name: ()})
        case ast.Attribute(value) | ast.Subscript(value):
            yield from _holders(value, depth + 1, values)
        case ast.Call(ast.Attribute(value, method)) if method in _GIVES_A_PART:
            yield from _holders(value, depth + 1, values)
        case ast.Call() if last_name(node) not in _COPIES_THE_TOP:
            pass
        case _ if depth or isinstance(node, ast.BoolOp | ast.IfExp | ast.Await):
            yield from (each for part in ast.iter_child_nodes(node) for each in _holders(part, depth, values))
