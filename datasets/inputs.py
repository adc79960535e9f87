"""A written item's input, as the arguments that the agent takes."""

import re
from collections.abc import Sequence
from difflib import get_close_matches

from kernel.documents import Json, loads
from kernel.errors import Invalid
from replay.sources.discovery import Parameter, Parameters

BOOLEANS = {"true": True, "yes": True, "y": True, "1": True, "false": False, "no": False, "n": False, "0": False}

_NUMBER = re.compile(r"[-+]?(?:[1-9]\d{0,2}(?:,\d{3})+(?=\.)|\d{1,100})(?:\.\d+)?(?:[eE][-+]?\d\d?)?", re.ASCII)
_PLAIN = re.compile(r"true|false|-?(?:0|[1-9]\d{0,14})(?:\.\d+)?", re.ASCII | re.IGNORECASE)
_GROUPED = re.compile(r"[-+]?[1-9]\d{0,2}\.\d{3}", re.ASCII)
_CHAT = frozenset({"message", "history"})
"""A replay fits these to whatever the entry point calls them."""
_WANTED = {bool: "true or false", int: "a whole number, such as 1200", float: "a number, such as 1200.50"}


class Cell(str):
    """Text from a sheet, which may spell a value of any type."""


class SemicolonCell(Cell):
    """Spreadsheets separate with semicolons where the comma is the decimal mark, and a point may group thousands."""


def parameters_of(recorded: Sequence[Json], declared: Parameters | None) -> Parameters:
    """What the entry point declares, and what the inputs of recorded runs show where it does not."""
    inputs = [each for each in recorded if isinstance(each, dict)]
    named = dict(declared.named) if declared else {}
    closed = bool(declared and declared.closed)
    for name in dict.fromkeys(name for each in inputs for name in each):
        # That a few runs gave whole numbers does not show that fractions are wrong.
        kinds = {
            float if type(each[name]) is int else type(each[name]) for each in inputs if each.get(name) is not None
        }
        if (name in named or not closed) and named.get(name, Parameter()).kind is None:
            named[name] = Parameter(kinds.pop() if len(kinds) == 1 else None)
    return Parameters(named, closed)


def as_arguments(given: Json, parameters: Parameters, plain: frozenset[str] = frozenset()) -> Json:
    """The `plain` columns hold only numbers and flags, which decides their type where nothing else does."""
    if not isinstance(given, dict):
        first = next(iter(parameters.named.values()), Parameter())
        return _typed("input", given, first.kind if len(parameters.named) == 1 else str)
    spelled = {_folded(name): name for name in parameters.named}
    arguments = {}
    for column, value in given.items():
        name: str = column if column in parameters.named else spelled.get(_folded(column), str(column))
        kind = parameters.named.get(name, Parameter()).kind
        is_plain = kind is None and isinstance(value, Cell) and column in plain
        if is_plain:
            _require_one_reading(f"input.{column}", value, float)
        arguments[name] = loads(value.lower()) if is_plain else _typed(f"input.{column}", value, kind)
    _require_known(arguments, parameters)
    return arguments


def plain_columns(inputs: Sequence[Json]) -> frozenset[str]:
    cells = [(name, cell) for each in inputs if isinstance(each, dict) for name, cell in each.items()]
    textual = {name for name, cell in cells if not (isinstance(cell, Cell) and _PLAIN.fullmatch(cell))}
    return frozenset(name for name, _ in cells) - textual - _CHAT


def _typed(column: str, value: Json, kind: type | None) -> Json:
    if not isinstance(value, Cell):
        return value
    if kind is None or kind is str:
        return str(value)
    if kind is bool and value.lower() in BOOLEANS:
        return BOOLEANS[value.lower()]
    if kind in (int, float) and _NUMBER.fullmatch(value):
        _require_one_reading(column, value, kind)
        number = int(value) if value.lstrip("+-").isdigit() else float(value.replace(",", ""))
        if kind is float or number == int(number):
            return number if kind is float else int(number)
    if kind in (list, dict) and value[0] in "[{" and isinstance(parsed := loads(value), kind):
        return parsed
    wanted = _WANTED.get(kind, f"a JSON {'array' if kind is list else 'object'}")
    raise Invalid("invalid_field", f"`{column}` is {value[:80]!r}, and the agent takes {wanted}.")


def _require_one_reading(column: str, number: Cell, kind: type) -> None:
    if _GROUPED.fullmatch(number) and (kind is int or isinstance(number, SemicolonCell)):
        whole = number.replace(".", "")
        message = f"`{column}` is {number!r}, whose point may group thousands. Write {whole}, or {number}0."
        raise Invalid("invalid_field", message)


def _require_known(arguments: dict[str, Json], parameters: Parameters) -> None:
    named, first = parameters.named, next(iter(parameters.named.values()), None)
    absent = [name for name in named if name not in arguments]
    is_chat = "message" in arguments and arguments.keys() <= _CHAT and "message" not in named
    # An input that names no parameter is the first argument, whole.
    is_whole = named.keys().isdisjoint(arguments) and first is not None and first.kind in (None, dict)
    for name in () if is_chat else (name for name in arguments if name not in named):
        if (close := get_close_matches(name, absent, 1, 0.75)) or (parameters.closed and not is_whole):
            hint = f"Did you mean `{close[0]}`?" if close else f"It takes: {', '.join(named) or 'none'}."
            raise Invalid("unknown_argument", f"The agent has no argument `{name}`. {hint}")
    lacking = [name for name in absent if named[name].required and name != "history"]
    if lacking and not (is_chat or is_whole):
        raise Invalid("missing_argument", f"The agent needs the argument `{lacking[0]}`. Give it a value.")


def _folded(name: str) -> str:
    return re.sub(r"[\s_-]", "", name.casefold())
