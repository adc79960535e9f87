"""The rules that find secrets in a text. Each takes time in proportion to the text's length."""

import re
import string
from collections.abc import Callable, Iterable
from functools import cached_property
from typing import NamedTuple

from resolveai_sdk.redaction import labels, tokens
from resolveai_sdk.redaction.placeholders import digits_of, iban_remainder, passes_luhn

FOLD = bytes.maketrans(f"{string.ascii_uppercase}123456789".encode(), f"{string.ascii_lowercase}000000000".encode())
"""Letters to lower case, and digits to 0."""

Clue = Callable[[bytes, bytes], object]
"""Given a text and its folded form, it is true wherever the rule would match, however the text is escaped."""


class Secret(NamedTuple):
    kind: str
    spelling: str
    """The normal one, so that a card number is the same with and without spaces."""


class Rule(NamedTuple):
    pattern: re.Pattern[str]
    """Its group `secret`, if it has one, is the part that goes."""
    confirm: Callable[[str, re.Match[str]], Secret | None]
    """Given that part and the match. None for a false match."""
    clues: tuple[Clue, ...] = (lambda *_: True,)


def as_kind(kind: str, normal: Callable[[str], str | None] = str) -> Callable[[str, object], Secret | None]:
    return lambda text, _: Secret(kind, spelling) if (spelling := normal(text)) else None


class _Folded:
    """A clue in the folded text. It starts with a literal, so it is many times cheaper to look for than a rule."""

    def __init__(self, source: str) -> None:
        self.source = source

    @cached_property
    def _pattern(self) -> re.Pattern[bytes]:
        return re.compile(self.source.encode())

    def __call__(self, _: bytes, folded: bytes) -> object:
        return self._pattern.search(folded)


def _folded(*patterns: str) -> tuple[Clue, ...]:
    return tuple(map(_Folded, patterns))


def all_clues(rules: Iterable[Rule]) -> list[Clue]:
    """Those that start with the same character are joined, so that one pass over the text looks for them all."""
    alike: dict[str, list[str]] = {}
    others = []
    for clue in (clue for rule in rules for clue in rule.clues):
        if isinstance(clue, _Folded):
            alike.setdefault(clue.source[0], []).append(clue.source)
        else:
            others.append(clue)
    return [*others, *(_Folded("|".join(sources)) for sources in alike.values())]


def _rule(kind: str, pattern: str, clues: tuple[Clue, ...], normal: Callable[[str], str | None] = str) -> Rule:
    return Rule(re.compile(pattern, re.ASCII), as_kind(kind, normal), clues)


_ISSUER = re.compile(
    r"(4\d|5[1-5]|2[2-7]|35|6[0245])\d{14}|3[47]\d{13}|3[0689]\d{12}|62\d{17}"  # 16 digits; Amex; Diners; UnionPay
)


def card_number(text: str) -> str | None:
    digits = digits_of(text)
    return digits if _ISSUER.fullmatch(digits) and passes_luhn(digits) else None


def _iban(text: str) -> str | None:
    compact = text.replace(" ", "")
    return compact if len(compact) >= 15 and iban_remainder(compact) == 1 else None


def _labelled(value: str, match: re.Match[str]) -> Secret | None:
    """A text has prose and code in it, so a value without quotes needs more than its label."""
    before = match.string[max(0, match.start() - labels.LONGEST) : match.start()]
    start = re.split(r"[^\w.-]|(?<=\\)[nrt]", before)[-1]
    label, link = start + match["label"], match["link"]
    if link.isspace() and not label.startswith("--"):
        return None
    if link[-1] not in "\"'`>" or link.endswith("=>"):
        if _CODE.match(value) or (value.lower() == label.lower() and "_" in label):  # `api_key=api_key`
            return None
        ends_line = match.string[match.end() : match.end() + 1] in ("", "\n", "\r", "\\")
        starts_line = re.search(r"(?:^|\n|\\n)[ \t-]*$", before.removesuffix(start))
        setting = "=" in link or link.isspace() or (":" in link and ends_line and (start or starts_line))
        if not (setting or re.search(r"\d|.[!@#$%^*_+].|[a-z][A-Z]", value)):
            return None
    if labels.strength(label) == "token" and not (re.search(r"\d", value) or labels.looks_random(value)):
        return None
    if re.search(r"(?i)(?:access|refresh|auth|api|id|session)[_-]?token$", label) and "=" in link:
        return Secret("credential", value)
    return Secret(kind, value) if (kind := labels.kind_of(label, value)) else None


_CODE = re.compile(r"[A-Za-z_][A-Za-z_.]*[(\[]|(?:self|os|process|settings|config|args)\.|\$[A-Z_]+$")
_QUOTE = r"""(?:\\{0,7}["'`])"""
_LINK = (
    rf"{_QUOTE}?\]?[ \t]{{0,16}}(?::=|=>|[:=：](?!=))[ \t]{{0,16}}{_QUOTE}?"
    rf"|>(?=[^<]{{3,200}}</)|{_QUOTE} value={_QUOTE}| is:? {_QUOTE}?| "
)
_VALUE = (
    r"""(?<=")[^\s"\\][^"\n]{2,200}?(?=\\{0,7}")|(?<=')[^\s'][^'\n]{2,200}(?=')|(?<=>)[^\s<][^<\n]{2,200}(?=</)"""
    r"""|(?:[^\s"'`&,;<\\]|\\(?![nrt"'\\])){3,}(?<![.)])"""
)
_LINKED = r"""(?:[\\"'`\]\s]*(?::(?! ?null,)|[=>]|\xef\xbc\x9a|uff0a|value=)|\\*"[,}]|\sis)"""
"""A label with null after it holds nothing, and the schemas of tools are full of those."""
_LABELLED = Rule(
    re.compile(rf"(?P<label>(?i:{'|'.join(labels.ENDINGS)}))(?P<link>{_LINK})(?P<secret>{_VALUE})", re.ASCII),
    _labelled,
    _folded(
        rf"p(?:ass(?:word|wd|phrase|code)?(?:[_-]?confirm(?:ation)?|0)?|wd){_LINKED}",
        rf"c(?:re(?:t(?:[_-]?(?:value|string))?|dentials?)|v[vc]0?){_LINKED}",
        rf"k(?:ey|en(?<=token)|ie(?<=cookie)){_LINKED}",
        rf"uth(?:orization)?{_LINKED}",
        r"--[\w-]{0,40}(?:pass\w{0,6}|secret|key|token)\s",
    ),
)
_GAP = r"(?:[ .\-\u00a0\u2002-\u200b\u2010-\u2015\u202f\u3000]| [ -] ?)"
_NUMBER_START = r"(?:(?<!00000)(?<!0\.0000)|(?<=%..0000)|(?<=u....0000))"
"""Costs and durations have long fractions, which would make most runs suspect."""
_FOLDED_GAP = r"(?:[\s.-]{1,3}|[\x80-\xff]{2,3}|\\+u\w{4})"

DEFAULT_RULES = (
    _rule(
        "credential",
        r"-----BEGIN [A-Z0-9 ]{0,20}PRIVATE KEY(?: BLOCK)?-----(?:[\w\s+/=:,.\\]|-(?!----))*"
        r"(?:-----END [A-Z0-9 ]{0,20}KEY(?: BLOCK)?-----)?",
        _folded("-----begin"),
    ),
    _rule("credential", tokens.PATTERN, (tokens.clue,)),
    _rule(
        "credential",
        r"(?i:authorization[\"']?: ?[\"']?(?:basic|bearer|token)|\bbearer(?= \S{16})) (?P<secret>[\w.~+/-]{8,}=*)",
        _folded(r"b(?:earer|asic)\s\S{8}", r"ken(?<=token)\s[\w.~+/-]{8}"),
    ),
    _rule(
        "credential", r"(?i:cookie): (?P<secret>[\w.-]+=[^\s\"'\\;]*(?:; ?[\w.-]+=[^\s\"'\\;]*)*)", _folded(r"kie:\s")
    ),
    _rule(
        "credential",
        r"(?:://[^\s/:@]{0,100}:(?=[^\s/@\"]{1,200}@)|://hooks\.slack\.com/\w{1,12}/|://discord\.com/api/webhooks/"
        r"|://\w{1,64}\.webhook\.office\.com/)(?P<secret>(?<=:)[^\s/@\"]+|[\w/@+-]{20,})",
        _folded(r"://(?:[^\s/@]{1,302}@|hooks\.slack|discord\.com|\w{1,64}\.webhook)"),
    ),
    _rule(
        "credential",
        r"\bcurl\b[^\n]{0,200}? (?:-u|--user)[ =][\"']?[^\s:\"']{0,100}:(?P<secret>[^\s\"'$][^\s\"']{2,})",
        _folded(r"curl\s"),
    ),
    _LABELLED,
    _rule(
        "card",
        rf"(?:(?<!\w)(?<!\d\.)|{tokens.AFTER_ESCAPE})"
        rf"(?:\d{{14,16}}|62\d{{17}}|\d{{4}}{_GAP}(?:\d{{4}}{_GAP}\d{{4}}{_GAP}\d{{4}}|\d{{6}}{_GAP}\d{{4,5}}))"
        r"(?!\w|\.\d)",
        _folded(rf"0000(?![a-z])(?=0{{10,15}}(?![0a-z_])|{_FOLDED_GAP}0{{4,6}}{_FOLDED_GAP}0000){_NUMBER_START}"),
        card_number,
    ),
)
PERSONAL_RULES = {
    "email": _rule("email", r"(?<![\w.+-])[\w.+-]{1,64}@[\w-]{1,63}(?:\.[\w-]{1,63}){1,8}", _folded("@"), str.lower),
    "phone": _rule(
        "phone", r"(?<![\w+])(?:\+\d(?:[ ().-]{0,2}\d){7,14}|\(?\d{3}[).-] ?\d{3}[.-]\d{4})\b", _folded("00")
    ),
    "ssn": _rule("ssn", r"(?<![\w-])\d{3}-\d{2}-\d{4}(?![\w-])", _folded("000-00-0000")),
    "iban": _rule("iban", r"\b[A-Z]{2}\d{2}(?: ?[A-Z0-9]{4}){2,7}(?: ?[A-Z0-9]{1,3})?\b", _folded("00"), _iban),
    "ip": _rule("ip", r"(?<![\w.])(?:\d{1,3}\.){3}\d{1,3}(?!\w|\.\d)", _folded(r"0\.0")),
}
