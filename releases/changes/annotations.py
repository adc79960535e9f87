"""What a type annotation has a framework check, in one spelling and without the text that only a model reads."""

import ast
from collections.abc import Iterator
from contextlib import suppress

from releases.changes.registrations import FOR_READERS, last_name

_ALIASES = {"List", "Dict", "Set", "FrozenSet", "Tuple"}


def types_of(function: ast.AST) -> list[ast.List]:
    parameters = (each for each in ast.walk(getattr(function, "args", function)) if isinstance(each, ast.arg))
    return [ast.List([*checks_in(each.annotation)]) for each in parameters]


def checks_in(annotation: ast.expr | None) -> Iterator[ast.expr]:
    match annotation:
        case ast.Constant(str(text)):
            with suppress(SyntaxError, ValueError):
                yield from checks_in(ast.parse(text, mode="eval").body)
        case ast.Subscript(head, ast.Tuple([first, *notes])) if last_name(head) == "Annotated":
            yield from checks_in(first)
            yield from (each for each in map(undescribed, notes) if not isinstance(each, ast.Constant))
        case ast.Subscript(head, inner) if last_name(head) in ("Optional", "Union"):
            yield from (*checks_in(inner), *[ast.Constant(None)] * (last_name(head) == "Optional"))
        case ast.Subscript(head, inner) if last_name(head).endswith(("Context", "ContextWrapper", "Runtime")):
            pass  # The framework fills it in.
        case ast.Subscript(head, inner) if last_name(head) != "Literal":
            yield ast.List([*checks_in(head), *checks_in(inner)])
        case ast.BinOp() | ast.Tuple():
            parts = (each for each in ast.iter_child_nodes(annotation) if isinstance(each, ast.expr))
            yield from (check for part in parts for check in checks_in(part))
        case ast.expr():
            yield ast.Name(name.lower(), lineno=0) if (name := last_name(annotation)) in _ALIASES else annotation


def undescribed(value: ast.expr) -> ast.expr:
    """`Field(5, description="…")` is `5`, and with no default it is `...`."""
    if isinstance(value, ast.Call) and last_name(value) == "Field":
        rest = [each for each in value.keywords if not FOR_READERS.fullmatch(each.arg or "")]
        if all(each.arg == "default" for each in rest):
            return next(iter((*value.args, *(each.value for each in rest))), ast.Constant(...))
    return value
