"""The ways in which Python code takes something from a table or an object."""

import ast
from typing import NamedTuple

from releases.changes.registrations import text_of

_GETTERS = ("get", "getint", "getfloat", "getboolean")


class Field(NamedTuple):
    of: ast.AST
    name: str
    named_by: ast.AST


def field_of(node: ast.AST) -> Field | None:
    """`of["name"]`, `of.getint("name")` or `of.name`."""
    match node:
        case ast.Subscript(of, key) if name := text_of(key):
            return Field(of, name, key)
        case ast.Call(ast.Attribute(of, method), [key, *_]) if method in _GETTERS and (name := text_of(key)):
            return Field(of, name, key)
        case ast.Attribute(of, attribute) if attribute not in _GETTERS:
            return Field(of, attribute, node)
    return None


def searched_in(node: ast.AST) -> ast.expr | None:
    """What is looked in by a computed key, as in `fees[kind]`, `fees.get(kind)`, `fees.items()` or `fee_for(kind)`."""
    match node:
        case ast.Subscript(of, key) if not text_of(key):
            return of.func if isinstance(of, ast.Call) else of
        case ast.Call(ast.Attribute(of, "get" | "items" | "values"), keys) if not any(map(text_of, keys[:1])):
            return of.func if isinstance(of, ast.Call) else of
        case ast.Call(function, [_, *_] as arguments) if not any(map(text_of, arguments)):
            return function
    return None
