"""The same run under other identifiers. A fix that special-cases the original input does not survive it."""

import re
from collections.abc import Mapping
from random import Random

from contracts.run import RunDocument
from kernel.documents import Json, plain

# Letters and digits together, as in `A-1003` or `mia_li_3668`, or a long number.
# A date, an amount, a seat such as `16A` or a dose such as `20mg` means something, and must stay.
_TOKEN = re.compile(r"\w+(?:-\w+)*")
_IDENTIFIER = re.compile(r"(?=.*\d)(?=.*[A-Za-z])(?!\d{4}-\d\d-\d\d|\d{1,4}-?[A-Za-z]+$).{3,}|\d{5,}")
_TRIES = 50


def new_identifiers(run: RunDocument, seed: str) -> dict[str, str]:
    """Other digits for each identifier that the input gives and a tool is then called with."""
    given = _tokens(run.input)
    used = _tokens([step.input for step in run.steps if step.layer == "tool"])
    taken, random = _tokens(plain(run)), Random(seed)
    names: dict[str, str] = {}

    def other_digit(digit: re.Match[str]) -> str:
        return random.choice("123456789".replace(digit[0], ""))

    for old in filter(_IDENTIFIER.fullmatch, sorted(given & used)):
        # A name that the run has already would make two things one.
        tries = (re.sub(r"\d", other_digit, old) for _ in range(_TRIES))
        if new := next((each for each in tries if each not in taken), None):
            names[old] = new
            taken.add(new)
    return names


def renamed(value: Json, names: Mapping[str, str]) -> Json:
    if isinstance(value, str):
        return _TOKEN.sub(lambda token: names.get(token[0], token[0]), value)
    if isinstance(value, dict):
        return {renamed(key, names): renamed(field, names) for key, field in value.items()}
    if isinstance(value, (list, tuple)):
        return [renamed(each, names) for each in value]
    if type(value) is int and str(value) in names:
        return int(names[str(value)])
    return value


def _tokens(value: Json) -> set[str]:
    if isinstance(value, dict):
        return _tokens(list(value.values()))
    if isinstance(value, (list, tuple)):
        return set().union(*map(_tokens, value))
    return set(_TOKEN.findall(str(value))) if isinstance(value, (str, int)) else set()
