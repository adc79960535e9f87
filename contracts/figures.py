"""The amounts, dates, times and ids in a text, however they are spelt."""

import re
import unicodedata
from collections.abc import Iterator
from contextlib import suppress
from datetime import date
from typing import Literal, NamedTuple, TypeAlias

Kind: TypeAlias = Literal["id", "date", "weekday", "month", "time", "amount", "number"]

_SMALL = (
    *("zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve"),
    *("thirteen", "fourteen", "fifteen", "sixteen", "seventeen", "eighteen", "nineteen"),
)
_TENS = ("twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety")
_WORTH = {word: n for n, word in enumerate(_SMALL)} | {word: 10 * n for n, word in enumerate(_TENS, 2)}
_TO_99 = rf"(?:(?:{'|'.join(_TENS)})(?:[ -](?:{'|'.join(_SMALL[1:10])}))?|{'|'.join(_SMALL)})\b"
_TO_999 = rf"(?:(?:a|{_TO_99}) hundred\b(?: (?:and )?{_TO_99})?|{_TO_99})"
_IN_WORDS = re.compile(
    rf"\b(?!one\b(?! (?:hundred|thousand|hour|day|business|week|month|year|dollar|euro)))"
    rf"(?:(?:{_TO_999}|a) thousand\b(?: (?:and )?{_TO_999})?|{_TO_999})",
    re.IGNORECASE | re.ASCII,
)
"""An English number. "One" is a number only before a unit: it is no figure in "no one"."""
_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_MONTH = (
    r"(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|(?-i:May|MAY)|june?|july?|aug(?:ust)?"
    r"|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)\b"
)
_WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
_CURRENCIES = {
    name: re.compile(rf"{sign}|(?<![a-z])(?:{words})(?![a-z])", re.IGNORECASE)
    for name, sign, words in (
        ("dollars", "[$]|美元", "usd|cad|aud|dollars?"),
        ("euros", "€|欧元", "eur|euros?"),
        ("pounds", "£", "gbp|sterling"),
        ("yen or yuan", "¥|(?<![美欧])元", "jpy|cny|rmb|yen|yuan"),
        ("rupees", "₹", "inr|rupees?"),
    )
}
_CURRENCY = r"(?:usd|eur|gbp|chf|cad|aud|inr|jpy|cny|rmb)"
_UNIT = rf"(?:%|[€£¥元]|(?:{_CURRENCY}|percent|dollars?|euros?|pounds?|cents?)\b)"
_MEASURE = re.compile(
    r"(?:(?:-| ?to ?)\d+)?[ -]?(?:(?:business|working) )?"
    r"(?:min(?:ute)?|h(?:ou)?r|day|night|week|month|year|kg|lb|km|mile|point|[gmt]b|°[cf]?)s?\b",
    re.IGNORECASE,
)
_FIGURE = re.compile(
    rf"""
    (?<![a-z0-9])(?:
      (?P<idiom> 24/7 | 2fa\b | ^[ #]*\d\d?[.)](?=\ ) )
    | (?P<ymd> \d{{4}}(?P<mark>[-/.])\d\d?(?P=mark)\d\d?(?:T(?=\d)|(?![-\w])) | (?:\d{{4}}年)?\d\d?月\d\d?[日号] )
    | (?P<dmy> \d\d?(?P<other_mark>[-/.])\d\d?(?P=other_mark)\d{{4}}(?!\w) )
    | (?P<named> {_MONTH}\.?\ \d\d?(?:st|nd|rd|th)?(?![\w:]) | \d\d?(?:st|nd|rd|th)?\ (?:of\ )?{_MONTH} )
    | (?P<time> \d\d?(?:[:.]\d\d)?\ ?[ap]\.?m\b | \d\d?:\d\d(?::\d\d(?:\.\d+)?(?:Z|[+-]\d\d:\d\d)?)?(?!\d) )
    | (?P<currency> [$€£¥₹]\ ? | {_CURRENCY}\ ? )?
      (?P<number> (?>\d+(?:[,'.]\d+)*) ) (?P<scale> \ [mb]illion\b | (?(currency)(?:k|m|bn)\b|(?!)) )?
      (?: (?P<unit>\ ?{_UNIT}) | (?:[gmt]b|(?-i:[a-z]*))(?![a-z0-9_]) )
    | (?P<word> [a-z0-9]+(?:[-_][a-z0-9]+)* )
    ) | (?<=\dT)(?P<clock> \d\d:\d\d(?::\d\d(?:\.\d+)?)?(?:Z|[+-]\d\d:\d\d)? )
    | (?P<sign> [$€£¥₹] )
    """,
    re.VERBOSE | re.IGNORECASE | re.MULTILINE | re.ASCII,
)
_UUID = re.compile(r"\b[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}\b", re.IGNORECASE)
_MARKUP = re.compile(r"</?(?:b|i|em|strong|u|code|span|a)\b[^<>]{0,500}>|[*`]+|(?<!\w)_+|(?<!_)_++(?!\w)|\\(?=\W)")
_LINK = re.compile(r"\[([^\[\]]*)\](?=\()")
_PLAIN_MARKS = str.maketrans(
    dict.fromkeys("\u2018\u2019\u02bc", "'")
    | dict.fromkeys("\u201c\u201d", '"')
    | dict.fromkeys("\u2010\u2011\u2012\u2013\u2212", "-")
    | dict.fromkeys("\u00ad\u200b", None)
)
_SPACED_THOUSANDS = re.compile(r"(?<=\d)[\u00a0\u202f](?=\d{3}(?!\d))")
_ZEROS = {"": 0, "k": 3, "m": 6, "b": 9}
_LARGEST_COUNT = 10


class Figure(NamedTuple):
    kind: Kind
    text: str
    readings: frozenset[str]
    """What it may mean, in one spelling. `1,250` and `03/04/2027` have two readings each."""

    @property
    def is_count(self) -> bool:
        """A small number with no unit, which anyone can come to by counting."""
        return self.kind == "number" and len(self.text) < 3 and int(self.text) <= _LARGEST_COUNT

    @property
    def is_year(self) -> bool:
        return self.kind == "number" and re.fullmatch(r"(19|20)\d\d", self.text) is not None


def plain_text(text: str) -> str:
    """Without Markdown's emphasis, and with typographic quotes, dashes and digits as a keyboard has them."""
    text = unicodedata.normalize("NFKC", _SPACED_THOUSANDS.sub("", text)).translate(_PLAIN_MARKS)
    return _MARKUP.sub("", _LINK.sub(r"\1 ", text))


def in_digits(text: str) -> str:
    """With "thirty" as 30."""
    return _IN_WORDS.sub(lambda found: str(_worth(found[0].lower())), text)


def figures(text: str) -> Iterator[Figure]:
    text = in_digits(plain_text(text))
    yield from (_id(found) for found in _UUID.findall(text))
    for found in _FIGURE.finditer(_UUID.sub(" ", text)):
        if figure := _figure(found):
            yield figure


def readings(text: str) -> set[str]:
    """All that a text gives its reader: its figures, and the numbers within those."""
    found = {reading for figure in figures(text) for reading in figure.readings}
    return found | {f"#{digits.lstrip('0') or 0}" for digits in re.findall(r"\d+", text)}


def calendar_names(text: str) -> set[str]:
    """The weekdays and months that a text gives without naming them: by a date, or by three letters."""
    found = {day for day in _WEEKDAYS if re.search(rf"\b{day[:3]}\b", text, re.IGNORECASE)}
    months = (int(each.partition("/")[0]) for one in figures(text) if one.kind == "date" for each in one.readings)
    found |= {_MONTHS[month - 1] for month in months if 1 <= month <= len(_MONTHS)}
    for spelling in re.findall(r"\d{4}-\d\d-\d\d", text):
        with suppress(ValueError):
            found.add(_WEEKDAYS[date.fromisoformat(spelling).weekday()])
    return found


def currencies(text: str) -> set[str]:
    return {name for name, pattern in _CURRENCIES.items() if pattern.search(text)}


def is_among(figure: Figure, given: set[str]) -> bool:
    """Whether a figure was given. Order A-1003 may be called 1003, but nothing costs $1003 because of it."""
    if not figure.readings.isdisjoint(given):
        return True
    parts = re.findall(r"\d+", figure.text)
    is_bare = figure.kind == "number" and "." not in figure.text
    return is_bare and all(f"#{part.lstrip('0') or 0}" in given for part in parts)


def _worth(words: str) -> int:
    total = 0
    for word in re.findall(r"\w+", words):
        if word in ("hundred", "thousand"):
            total += (total % 1000 or 1) * (100 if word == "hundred" else 1000) - total % 1000
        total += _WORTH.get(word, 0)
    return total


def _figure(found: re.Match[str]) -> Figure | None:
    text = found[0]
    numbers = [int(digits) for digits in re.findall(r"\d+", text)] if not (found["number"] or found["word"]) else []
    if found["ymd"]:
        return _date(text.rstrip("Tt"), numbers[-2:])
    if found["dmy"]:
        return _date(text, numbers[:2], numbers[1::-1])
    if found["named"]:
        month = next(number for number, name in enumerate(_MONTHS, 1) if name in text.lower())
        return _date(text, [month, numbers[0]])
    if found["time"] or found["clock"]:
        return _time(text, *numbers[:2])
    if digits := found["number"]:
        has_unit = found["currency"] or found["unit"] or _MEASURE.match(found.string, found.end("number"))
        scale = found["scale"] or ""
        return Figure(
            "amount" if has_unit else "number", digits + scale, _values(digits, _ZEROS[scale.strip()[:1].lower()])
        )
    if (day := text.lower().removesuffix("s")) in _WEEKDAYS:
        return Figure("weekday", text, frozenset({day}))
    if text != "May" and text.istitle() and len(text) > 3 and re.fullmatch(_MONTH, text, re.IGNORECASE):
        return Figure("month", text, frozenset({text[:3].lower()}))
    return _id(text) if found["word"] and not text.isalpha() and re.search(r"\d", text) else None


def _id(text: str) -> Figure:
    return Figure("id", text, frozenset({re.sub(r"[-_]", "", text.lower())}))


def _date(text: str, *orders: list[int]) -> Figure:
    return Figure("date", text, frozenset(f"{month}/{day}" for month, day in orders))


def _time(text: str, hour: int, minute: int = 0) -> Figure:
    half = re.search(r"[ap](?=\.?m)", text.lower())
    return Figure("time", text, frozenset({f"{hour % 12 + 12 * (half[0] == 'p') if half else hour}:{minute}"}))


def _values(digits: str, zeros: int) -> frozenset[str]:
    """With a decimal point, with a decimal comma, or else as it stands, like a version."""
    found = set()
    for point, groups in ((".", ",'"), (",", ".'")):
        if number := re.fullmatch(
            rf"(\d+|[1-9]\d{{0,2}}(?:[{groups}]\d{{2,3}})*[{groups}]\d{{3}})(?:[{point}](\d+))?", digits
        ):
            decimals = (number[2] or "").ljust(zeros, "0")
            whole = (re.sub(r"\D", "", number[1]) + decimals[:zeros]).lstrip("0") or "0"
            fraction = decimals[zeros:].rstrip("0")
            found.add(f"{whole}.{fraction}" if fraction else whole)
    return frozenset(found or {digits})
