"""Reading and rewriting Python's syntax trees: the names in them, and the order in which they are evaluated."""

import ast
import warnings
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from itertools import takewhile
from typing import TypeAlias, TypeVar

from releases.changes.scopes import Function
from replay.sources.trees import File

Node = TypeVar("Node", bound=ast.AST)
Parse: TypeAlias = Callable[[File], ast.Module]

_NAME_FIELD: dict[type, str] = {ast.Name: "id", ast.arg: "arg", ast.ExceptHandler: "name"}
_DEFERRED = (ast.Lambda, ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)
_EFFECTS = (ast.Call, ast.Await, ast.Yield, ast.YieldFrom, ast.NamedExpr)


def syntax_of(file: File) -> ast.Module:
    with warnings.catch_warnings(action="ignore"):
        return ast.parse(file.content)


def parsed(files: Iterable[File], parse: Parse) -> Iterator[tuple[str, ast.Module]]:
    for file in (file for file in files if file.name.endswith(".py")):
        with suppress(SyntaxError, ValueError, RecursionError):
            yield file.name, parse(file)


def body_of(function: Function) -> list[ast.stmt]:
    """Without its docstring."""
    return function.body[ast.get_docstring(function) is not None :]


def blocks_in(node: ast.AST) -> list[list[ast.stmt]]:
    values = (value for each in ast.walk(node) for _, value in ast.iter_fields(each))
    return [value for value in values if isinstance(value, list) and value and isinstance(value[0], ast.stmt)]


def name_of(node: ast.AST) -> str:
    """Of a variable, a parameter or a caught exception."""
    return getattr(node, _NAME_FIELD.get(type(node), ""), None) or ""


def names_read(nodes: Iterable[ast.AST]) -> set[str]:
    parts = (part for node in nodes for part in ast.walk(node))
    return {part.id for part in parts if isinstance(part, ast.Name) and isinstance(part.ctx, ast.Load)}


def names_set(node: ast.AST) -> Counter[str]:
    """How often each name is given a value within it."""
    found: Counter[str] = Counter()
    for each in ast.walk(node):
        match each:
            case ast.Name(_, ast.Load()):
                pass
            case ast.alias(name, alias):
                found[alias or name.partition(".")[0]] += 1
            case ast.Name() | ast.arg() | ast.ExceptHandler():
                found[name_of(each)] += 1
            case _:  # A definition, or a capture in a `match`.
                found[getattr(each, "name", None) or getattr(each, "rest", None) or ""] += 1
    del found[""]
    return found


def with_names(node: Node, names: Mapping[str, str]) -> Node:
    for each in ast.walk(node):
        if name_of(each) in names:
            setattr(each, _NAME_FIELD[type(each)], names[name_of(each)])
    return node


def with_parts(node: Node, parts: Mapping[ast.AST, ast.expr]) -> Node:
    for parent in list(ast.walk(node)):
        for field, value in ast.iter_fields(parent):
            if isinstance(value, list):
                value[:] = [parts.get(each, each) for each in value]
            else:
                setattr(parent, field, parts.get(value, value))
    return node


def evaluated_first(statement: ast.stmt) -> Iterator[ast.AST]:
    """What it is sure to evaluate once, up to its first call. An expression stands before its own parts."""
    match statement:
        case (
            ast.Expr(first)
            | ast.Return(ast.expr() as first)
            | ast.Assign(_, first)
            | ast.AnnAssign(_, _, ast.expr() as first)
            | ast.Raise(ast.expr() as first)
            | ast.If(first)
            | ast.For(_, first)
            | ast.With([ast.withitem(first), *_])
        ):
            yield from filter(None, takewhile(bool, _in_order(first)))


def _in_order(node: ast.AST, *, callee: bool = False) -> Iterator[ast.AST | None]:
    """None marks an effect, a part that may be skipped, or a lookup of a value that a call may change."""
    yield node
    match node:
        case ast.BoolOp(_, [first, *_]) | ast.IfExp(first) | ast.Compare(first, [_, _, *_]):
            parts, stops = [first], True
        case ast.Dict(keys, values):
            parts, stops = [each for pair in zip(keys, values, strict=True) for each in pair if each], False
        case _ if isinstance(node, _DEFERRED):
            parts, stops = [], True
        case _:
            inner = (each.value if isinstance(each, ast.keyword) else each for each in ast.iter_child_nodes(node))
            parts = [each for each in inner if isinstance(each, ast.expr)]
            stops = isinstance(node, _EFFECTS) or (isinstance(node, ast.Attribute | ast.Subscript) and not callee)
    for part in parts:
        yield from _in_order(part, callee=part is node.func if isinstance(node, ast.Call) else callee)
    yield from [None] if stops else []
