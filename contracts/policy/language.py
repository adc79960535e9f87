"""CEL with the few functions that rules need. An expression can reach nothing but the values that it is given."""

import re
from collections.abc import Callable, Mapping
from datetime import UTC, datetime, timedelta
from functools import cache, lru_cache
from math import floor, fsum
from typing import Any, NamedTuple, NoReturn

import cel_expr_python.cel as cel
from cel_expr_python.ext.ext_math import ExtMath
from google.protobuf.duration_pb2 import Duration
from google.protobuf.timestamp_pb2 import Timestamp

from kernel.documents import Json, printable

VARIABLES = ("tool", "args", "result", "calls", "input", "reply", "customer_said", "messages", "now")

_TEXT, _FIELDS, _ANY = cel.Type.STRING, cel.Type.Map(cel.Type.STRING, cel.Type.DYN), cel.Type.DYN
_LOOKUPS = {
    "called": ([_TEXT], [_TEXT, _FIELDS]),
    "count": ([_TEXT], [_TEXT, _FIELDS]),
    "last": ([_TEXT], [_TEXT, _FIELDS]),
    "seen": ([_FIELDS],),
}
"""The functions that read the run's earlier calls, each with its signatures."""
_MAX_MAPS, _MAX_SUMS = 4, 12
"""CEL stops after 10,000 iterations. It has no limit on memory, and a `+` inside a `map` can double a text."""
_STATUS = re.compile(r"^[A-Z_]+: (ERROR: <input>:)?| \[[A-Z_]+\]$| \(in container ''\)")
_MIXED_NUMBERS = re.compile(r"\((int(64)?, double|double, int(64)?)\)")
_UNSAFE_TEXT = re.compile("[\0\ud800-\udfff]")


class Failure(NamedTuple):
    """Why an expression has no value."""

    message: str


class Scope:
    """Values and functions, for any number of expressions."""

    def __init__(self, names: tuple[str, ...], values: Mapping[str, Json], functions: list[Any]) -> None:
        self._names, self._activation = names, _environment(names).Activation(values, functions)

    def evaluate(self, expression: str) -> Json | Failure:
        program = compiled(expression, self._names)
        if isinstance(program, Failure):
            return program
        try:
            value = program.eval(self._activation)
            return _failure(value.value()) if value.type() == cel.Type.ERROR else value.plain_value()
        except (RuntimeError, TypeError, ValueError, OverflowError) as error:
            return _failure(error)


@lru_cache(maxsize=4096)
def compiled(expression: str, names: tuple[str, ...]) -> "cel.Expression | Failure":
    """`names` are the rule's own variables."""
    if len(re.findall(r"\.\s*map\b", expression)) > _MAX_MAPS or expression.count("+") > _MAX_SUMS:
        return Failure(f"It may have {_MAX_MAPS} maps and {_MAX_SUMS} plus signs. Move some of it to `let`")
    try:
        return _environment(names).compile(as_cel(expression))
    except RuntimeError as error:
        return _failure(error)


def lookup_functions(implementation: Callable[[str], Callable[..., Json]]) -> list[Any]:
    """Bind `called`, `count`, `last` and `seen` to one run."""
    return [
        cel.Function(name, parameters, False, implementation(name), _ANY)
        for name, signatures in _LOOKUPS.items()
        for parameters in signatures
    ]


def as_cel(value: Json) -> Json:
    """The library ends a text at NUL, and refuses a whole value for one lone surrogate or one very long integer.

    Where a variable's type is not declared, it takes a time only as a protobuf message.
    """
    if isinstance(value, str):
        return printable(value) if _UNSAFE_TEXT.search(value) else value
    if isinstance(value, dict):
        return {as_cel(key): as_cel(item) for key, item in value.items()}
    if isinstance(value, list):
        return [as_cel(item) for item in value]
    if isinstance(value, datetime):
        return Timestamp(seconds=floor(value.timestamp()), nanos=value.microsecond * 1000)
    if isinstance(value, timedelta):
        (duration := Duration()).FromTimedelta(value)
        return duration
    return str(value) if isinstance(value, int) and not -(2**63) <= value < 2**63 else value


@lru_cache(maxsize=256)
def _environment(names: tuple[str, ...]) -> cel.Env:
    variables = dict.fromkeys((*VARIABLES, *names), _ANY)
    return cel.NewEnv(variables=variables, functions=_declarations(), extensions=[ExtMath()])


@cache
def _declarations() -> list[cel.FunctionDecl]:
    lookups = [
        cel.FunctionDecl(name, [cel.Overload(f"{name}{len(each)}", _ANY, each) for each in signatures])
        for name, signatures in _LOOKUPS.items()
    ]
    return [
        *lookups,
        cel.FunctionDecl("date", [cel.Overload("date", cel.Type.TIMESTAMP, [_TEXT], impl=_date)]),
        cel.FunctionDecl("sum", [cel.Overload("sum", _ANY, [cel.Type.List(_ANY)], impl=_sum)]),
        cel.FunctionDecl("unknown", [cel.Overload("unknown", _ANY, [_TEXT], impl=_unknown)]),
    ]


def _date(text: str) -> datetime:
    """CEL's own `timestamp` wants a time and a zone."""
    moment = datetime.fromisoformat(text)
    return moment.replace(tzinfo=moment.tzinfo or UTC).astimezone(UTC)


def _sum(numbers: list[float]) -> float:
    """Always a double, so that it can be added to one. Rounded, so that 0.1 and 0.2 do not exceed 0.3."""
    return round(fsum(numbers), 9)


def _unknown(reason: str) -> NoReturn:
    """For a rule to say that the run cannot tell."""
    raise LookupError(reason)


def _failure(error: object) -> Failure:
    first_line = str(error).partition("\n")[0]
    hint = ". Write 2 as 2.0, and x as double(x)" if _MIXED_NUMBERS.search(first_line) else ""
    return Failure(_STATUS.sub("", first_line).removesuffix(".")[:300] + hint)
