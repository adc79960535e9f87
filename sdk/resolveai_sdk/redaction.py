"""Replacing credentials, card numbers and, on request, personal data with keyed placeholders.

One secret always gives the same placeholder under one key, so redacted runs still compare and replay.
The server uses this module too.
"""

import hmac
import json
import re
import string
from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

from resolveai_sdk.values import TEXT_BYTES

PLACEHOLDER = re.compile(r"(\[redacted:[a-z_]+:[a-p]{12}\])")

_FOLD = bytes.maketrans(f"{string.ascii_uppercase}123456789".encode(), f"{string.ascii_lowercase}000000000".encode())
_HEX_AS_LETTERS = str.maketrans("0123456789abcdef", "abcdefghijklmnop")
_ISSUER = re.compile(
    r"(4\d|5[1-5]|2[2-7]|35|6[0245])\d{14}|3[47]\d{13}|3[0689]\d{12}|62\d{17}"  # 16 digits; Amex; Diners; UnionPay
)
_PASSWORD = r"pass(?:word|wd|phrase)|secret|(?:api|secret|access|private)[_-]?key|cv[vc]"
_SECRET_KEY = re.compile(rf"(?:(?P<always>{_PASSWORD})|token|authorization|cookie)$", re.IGNORECASE)
_SECRET_NAMES = ("pass(?:word|wd|phrase)", "cret", "key", "ken(?<=token)", "cv[vc]", "zation", "kie(?<=cookie)")
_CARD_KEY = re.compile(r"card|\bpan\b|^cc|number", re.IGNORECASE)
_AFTER_ESCAPE = r"(?<=\\[nrt])|(?<=%[0-9A-F]{2})"
"""In a `repr`, a URL or JSON that was cut off, the gap before a secret ends in a letter or digit."""
_QUOTED = r"""(?<=")[^\s"\\][^"\n]{2,200}?(?=\\{0,7}")|(?<=')[^\s'][^'\n]{2,200}(?=')"""
_OPAQUE = re.compile(r"(?:\w+ )?\S{16}|(?:[^\s=]+=\S*; )+\S{16}")
"""A token, perhaps after its scheme or after other cookies."""


class Rule(NamedTuple):
    kind: str
    pattern: re.Pattern[str]
    """Its group `secret`, if it has one, is the part that goes."""
    clues: tuple[re.Pattern[bytes], ...] = (re.compile(b""),)
    """One of these is found at any match, once letters are lower case and digits are 0, however the text is escaped.

    Each starts with a literal, which makes looking for it many times cheaper than looking for the pattern.
    """
    confirm: Callable[[str], str | None] = str
    """The secret's normal spelling, or None for a false match."""


def _card(text: str) -> str | None:
    digits = re.sub(r"\D", "", text)
    luhn = sum(sum(divmod(int(digit) * (1 + n % 2), 10)) for n, digit in enumerate(reversed(digits)))
    return digits if luhn % 10 == 0 and _ISSUER.fullmatch(digits) else None


def _iban(text: str) -> str | None:
    compact = text.replace(" ", "")
    return compact if int("".join(str(int(each, 36)) for each in compact[4:] + compact[:4])) % 97 == 1 else None


def _rule(kind: str, pattern: str, clues: str, confirm: Callable[[str], str | None] = str) -> Rule:
    return Rule(
        kind, re.compile(pattern, re.ASCII), tuple(re.compile(clue.encode()) for clue in clues.split()), confirm
    )


_NAMED = _rule(
    "credential",
    rf"(?i:{_PASSWORD}|(?:access|refresh|auth|api|id|session)[_-]?token|(?<=[?&])token(?==[^\s&]{{16}}))"
    r"(?:=|\\{0,7}[\"']?\s?[:=]\s?\\{0,7}[\"']|: (?=\S{0,64}\d))"
    rf"(?P<secret>{_QUOTED}|[^\s\"'&,;]{{3,}})",
    " ".join(rf"""{name}(?:[\\"'\s]*[:=]|\\*"[,}}])""" for name in _SECRET_NAMES),
)
DEFAULT_RULES = (
    _rule(
        "credential",
        r"-----BEGIN [A-Z ]{0,20}PRIVATE KEY-----(?:[\w\s+/=:,\\]|-(?!----))*(?:-----END [A-Z ]{0,20}KEY-----)?",
        "-----begin",
    ),
    _rule(
        "credential",
        rf"(?:(?<![\w-])|{_AFTER_ESCAPE})"
        r"(?:(?:sk-|[sr]k_(?:live|test)_|gh[pousr]_|github_pat_|glpat-|xox[abeprs]-|xai-|gsk_|hf_|rai_|lsv2_"
        r"|whsec_)(?![a-z]{1,16}[_-][a-z_-]*(?![\w-]))[\w-]{16,}|AIza[\w-]{35}|(?:AKIA|ASIA)[A-Z0-9]{16}\b"
        r"|eyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]*)",
        r"_(?=[\w-]{16})(?:(?<=[sr]k_)|(?<=gh[pousr]_)|(?<=pat_)|(?<=hf_)|(?<=rai_)|(?<=lsv0_)|(?<=sec_))"
        r" -(?=[\w-]{16})(?:(?<=sk-)|(?<=pat-)|(?<=xox.-)|(?<=xai-))"
        r" za(?<=aiza)[\w-]{35} kia\w{16} sia\w{16} yj[\w-]{8}",
    ),
    _rule(
        "credential",
        r"(?i:authorization[\"']?: ?[\"']?(?:basic|bearer|token)|\bbearer(?= \S{16})) (?P<secret>[\w.~+/-]{8,}=*)",
        r"b(?:earer|asic)\s\S{8} ken(?<=token)\s[\w.~+/-]{8}",
    ),
    _rule("credential", r"(?i:cookie): (?P<secret>[\w.-]+=[^\s\"'\\;]*(?:; ?[\w.-]+=[^\s\"'\\;]*)*)", r"kie:\s"),
    _rule("credential", r"://[^\s/:@]{0,100}:(?P<secret>[^\s/@\"]{1,200})@", r"://[^\s/@]{1,302}@"),
    _NAMED,
    _rule(
        "card",
        rf"(?:(?<!\w)(?<!\d\.)|{_AFTER_ESCAPE})"
        r"(?:\d{4}([ -]?)(?:\d{4}\1\d{4}\1\d{4}|\d{6}\1\d{4,5})|62\d{17})(?!\w|\.\d)",
        r"0000(?:0{10}|[\s-]0{4,6}[\s-]0000)",
        _card,
    ),
)
PERSONAL_RULES = {
    "email": _rule("email", r"(?<![\w.+-])[\w.+-]{1,64}@[\w-]{1,63}(?:\.[\w-]{1,63}){1,8}", "@", str.lower),
    "phone": _rule("phone", r"(?<![\w+])(?:\+\d(?:[ ().-]{0,2}\d){7,14}|\(?\d{3}[).-] ?\d{3}[.-]\d{4})\b", "00"),
    "ssn": _rule("ssn", r"(?<![\w-])\d{3}-\d{2}-\d{4}(?![\w-])", "000-00-0000"),
    "iban": _rule("iban", r"\b[A-Z]{2}\d{2}(?: ?[A-Z0-9]{4}){2,7}(?: ?[A-Z0-9]{1,3})?\b", "00", _iban),
    "ip": _rule("ip", r"(?<![\w.])(?:\d{1,3}\.){3}\d{1,3}(?!\w|\.\d)", "0.0"),
}


class Redactor:
    """`personal` names kinds from `PERSONAL_RULES`. `patterns` are further regular expressions."""

    def __init__(self, key: bytes, personal: Iterable[str] = (), patterns: Iterable[str] = ()) -> None:
        kinds = list(personal)
        if unknown := [kind for kind in kinds if kind not in PERSONAL_RULES]:
            raise ValueError(f"Cannot redact {unknown[0]!r}. The kinds are {', '.join(PERSONAL_RULES)}.")
        self._key = key
        self._rules = [*DEFAULT_RULES, *(PERSONAL_RULES[kind] for kind in kinds)]
        self._rules += [Rule("custom", re.compile(pattern)) for pattern in patterns]

    def redact(self, value: Any) -> Any:
        """A JSON value without its secrets. If it has none, the very same object."""
        rules = self._suspected(json.dumps(value, default=str).encode(), self._rules)
        return self._value(value, rules) if rules else value

    def may_hold_secret(self, encoded: bytes) -> bool:
        """For a caller that has a value's JSON at hand. No means that `redact` would change nothing."""
        return bool(self._suspected(encoded, self._rules))

    def _suspected(self, encoded: bytes, rules: Sequence[Rule]) -> list[Rule]:
        folded = encoded.translate(_FOLD)
        found = ((rule, tuple(clue for clue in rule.clues if clue.search(folded))) for rule in rules)
        return [rule._replace(clues=clues) for rule, clues in found if clues]

    def _value(self, value: Any, rules: Sequence[Rule]) -> Any:
        if isinstance(value, str):
            return self._text(value, rules)
        if isinstance(value, dict):
            members = {
                self._value(key, rules): self._member(_label(value, key), item, rules) for key, item in value.items()
            }
            return value if all(members.get(key, members) is item for key, item in value.items()) else members
        if isinstance(value, (list, tuple)):
            items = [self._value(item, rules) for item in value]
            if len(value) == 2 and _is_header(*map(_as_text, value)):
                items[1] = self._member(_as_text(value[0]), value[1], rules)
            return value if all(new is old for new, old in zip(items, value, strict=True)) else items
        return value

    def _member(self, key: str, value: Any, rules: Sequence[Rule]) -> Any:
        if isinstance(value, list) and _secret_key(key[-20:]):  # as HTTP headers come
            items = [self._member(key, item, rules) for item in value]
            return value if items == value else items
        if isinstance(value, dict) and TEXT_BYTES in value and len(value) == 1:
            inner = self._member(key, value[TEXT_BYTES], rules)
            return value if inner is value[TEXT_BYTES] else {TEXT_BYTES: inner}
        if type(value) in (str, int) and (name := _secret_key(key[-20:])):
            text = str(value)
            if text and not PLACEHOLDER.search(text) and (name["always"] or _OPAQUE.match(text)):
                return self._placeholder("credential", text.removeprefix("Bearer "))
        # A long integer is an id far more often than a card, unless its name says so.
        if type(value) is int and 10**13 < value < 10**19 and _CARD_KEY.search(key) and _card(str(value)):
            return self._placeholder("card", str(value))
        return self._value(value, rules)

    def _text(self, text: str, rules: Sequence[Rule]) -> str:
        folded = text.encode(errors="replace").translate(_FOLD)
        suspected = [rule for rule in rules if any(clue.search(folded) for clue in rule.clues)]
        if suspected and text.lstrip()[:1] in ("{", "[", '"'):
            # JSON inside a text stays valid JSON, and its escapes hide nothing.
            try:
                inner = json.loads(text)
                redacted = self._value(inner, suspected)
                return text if redacted is inner else json.dumps(redacted, ensure_ascii=False)
            except (ValueError, RecursionError):
                pass
        result = text
        for rule in suspected:
            if rule.pattern.search(result):
                pieces = PLACEHOLDER.split(result)
                pieces[::2] = [self._replace(piece, rule) for piece in pieces[::2]]
                result = "".join(pieces)
        return text if result == text else result

    def _replace(self, text: str, rule: Rule) -> str:
        pieces, done, at = [], 0, 0
        while at < len(text) and (match := rule.pattern.search(text, at)):
            start, end = match.span("secret" if "secret" in rule.pattern.groupindex else 0)
            if secret := rule.confirm(text[start:end]):
                pieces += [text[done:start], self._placeholder(rule.kind, secret)]
                done = at = end
            else:  # a false match may overlap a true one
                at = match.start() + 1
        return "".join([*pieces, text[done:]])

    def _placeholder(self, kind: str, secret: str) -> str:
        mac = hmac.digest(self._key, secret.encode(errors="surrogatepass"), "sha256")
        return f"[redacted:{kind}:{mac.hex()[:12].translate(_HEX_AS_LETTERS)}]"


def _label(members: dict[Any, Any], key: Any) -> str:
    """What a member is called. Form fields and environment variables come as `{"name": ..., "value": ...}`."""
    return str(members.get("name", key) if key == "value" else key)


def _as_text(value: Any) -> Any:
    return value.get(TEXT_BYTES) if isinstance(value, dict) else value


def _is_header(name: Any, value: Any) -> bool:
    """A list of two may as well be the names of two fields, so the second has to look like a token."""
    named = isinstance(name, str) and isinstance(value, str) and _secret_key(name[-20:])
    return bool(named and _OPAQUE.match(value) and re.search(r"\d", value))


_secret_key = lru_cache(maxsize=4096)(_SECRET_KEY.search)
