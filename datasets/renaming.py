"""The same run under other identifiers. A fix that special-cases the original input does not survive it."""

import re
from collections.abc import Iterator, Mapping
from random import Random

from resolveai.kernel.documents import Json
from runs.format import RunDocument

# Letters and digits together, as in `A-1003` or `mia_li_3668`, or a long number. Dates and amounts mean something.
_TOKEN = re.compile(r"\w+(?:-\w+)*")
_IDENTIFIER = re.compile(r"(?=.*\d)(?=.*[A-Za-z])(?!\d{4}-\d\d-\d\d).{3,}|\d{5,}")


def new_identifiers(run: RunDocument, seed: str) -> dict[str, str]:
    """Other digits for each identifier that the input gives and a tool is then called with."""
    arguments = {text for step in run.steps if step.layer == "tool" for text in _texts(step.input)}
    given = {token for text in _texts(run.input) for token in _TOKEN.findall(text)}
    used = {token for text in arguments for token in _TOKEN.findall(text)}
    random = Random(seed)

    def other_digit(digit: re.Match[str]) -> str:
        return random.choice("123456789".replace(digit[0], ""))

    return {old: re.sub(r"\d", other_digit, old) for old in sorted(given & used) if _IDENTIFIER.fullmatch(old)}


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


def _texts(value: Json) -> Iterator[str]:
    if isinstance(value, (dict, list, tuple)):
        for each in value.values() if isinstance(value, dict) else value:
            yield from _texts(each)
    elif isinstance(value, (str, int)):
        yield str(value)
