"""Replacing credentials, card numbers and, on request, personal data with keyed placeholders.

One secret always gives the same placeholder under one key, so redacted runs still compare and replay.
The server uses this package too.
"""

import copy
import hmac
import json
import re
from collections.abc import Callable, Iterable, Sequence
from typing import Any

from resolveai_sdk.redaction import labels
from resolveai_sdk.redaction.placeholders import PLACEHOLDER, SHAPES, as_tag, opaque
from resolveai_sdk.redaction.rules import (
    DEFAULT_RULES,
    FOLD,
    PERSONAL_RULES,
    Rule,
    Secret,
    all_clues,
    as_kind,
    card_number,
)
from resolveai_sdk.values import TEXT_BYTES

__all__ = ["PLACEHOLDER", "Redactor"]

_CARD_KEY = re.compile(r"card|\bpan\b|^cc|number", re.IGNORECASE)
_HOLDERS = frozenset({TEXT_BYTES, "value", "Value", "new", "old", "current", "plain", "plaintext", "raw", "text"})
"""The members of an object that its own label speaks of, as in `{"password": {"value": ...}}`."""
_OVERLAP = 256
"""How much of a false match is searched again, since it may overlap a true one. All of it would be quadratic."""


class Redactor:
    """`personal` names kinds from `PERSONAL_RULES`. `patterns` are further regular expressions."""

    def __init__(self, key: bytes, personal: Iterable[str] = (), patterns: Iterable[str] = ()) -> None:
        kinds = list(personal)
        if unknown := [kind for kind in kinds if kind not in PERSONAL_RULES]:
            raise ValueError(f"Cannot redact {unknown[0]!r}. The kinds are {', '.join(PERSONAL_RULES)}.")
        self._key = key
        self._rules = [*DEFAULT_RULES, *(PERSONAL_RULES[kind] for kind in kinds)]
        self._rules += [Rule(re.compile(pattern), as_kind("custom")) for pattern in patterns]
        self._clues = all_clues(self._rules)
        self._shaped = True
        self._stored: Callable[[], str] = str

    def for_ids(self) -> "Redactor":
        """One whose placeholders are all opaque. A shaped one has too few digits to tell all customers apart."""
        other = copy.copy(self)
        other._shaped = False
        return other

    def like(self, stored: Callable[[], str]) -> "Redactor":
        """One that writes each secret as a stored text has it, so that the two compare whichever release stored it."""
        other = copy.copy(self)
        other._stored = stored
        return other

    def redact(self, value: Any) -> Any:
        """A JSON value without its secrets. If it has none, the very same object."""
        rules = self._suspected(json.dumps(value, default=str).encode())
        return self._value(value, rules) if rules else value

    def may_hold_secret(self, encoded: bytes) -> bool:
        """For a caller that has a value's JSON at hand. No means that `redact` would change nothing."""
        folded = encoded.translate(FOLD)
        return any(clue(encoded, folded) for clue in self._clues)

    def _suspected(self, encoded: bytes) -> list[Rule]:
        folded = encoded.translate(FOLD)
        found = ((rule, tuple(clue for clue in rule.clues if clue(encoded, folded))) for rule in self._rules)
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

    def _member(self, label: str, value: Any, rules: Sequence[Rule]) -> Any:
        # A long integer is an id far more often than a card, unless its name says so.
        if type(value) is int and 10**13 < value < 10**19 and _CARD_KEY.search(label) and card_number(str(value)):
            return self._whole(value, Secret("card", str(value)))
        if not labels.is_sensitive(label[-labels.LONGEST :]):
            return self._value(value, rules)
        if isinstance(value, list):  # as HTTP headers come
            items = [self._member(label, item, rules) for item in value]
            return value if items == value else items
        if isinstance(value, dict):
            held = value | {key: self._member(label, value[key], rules) for key in _HOLDERS.intersection(value)}
            return self._value(value if held == value else held, rules)
        if type(value) in (str, int) and not PLACEHOLDER.search(text := str(value)):
            if kind := labels.kind_of(label, text):
                return self._whole(value, Secret(kind, text.removeprefix("Bearer ")))
            # An item of release 0.1.0 has a placeholder even for a flag.
            if (earlier := opaque("credential", self._tag(text))) in self._stored():
                return earlier
        return self._value(value, rules)

    def _whole(self, value: str | int, secret: Secret) -> str | int:
        """A number stays a number, if its placeholder can."""
        placeholder = self._placeholder(str(value), secret)
        if placeholder == str(value):
            return value
        return int(placeholder) if isinstance(value, int) and placeholder.isdigit() else placeholder

    def _text(self, text: str, rules: Sequence[Rule]) -> str:
        encoded = text.encode(errors="replace")
        folded = encoded.translate(FOLD)
        suspected = [rule for rule in rules for clue in rule.clues if clue(encoded, folded)]
        if not suspected:
            return text
        suspected = list(dict.fromkeys(suspected))
        if text.lstrip()[:1] in ("{", "[", '"'):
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
            if secret := rule.confirm(text[start:end], match):
                pieces += [text[done:start], self._placeholder(text[start:end], secret)]
                done = at = end
            else:
                at = max(match.start() + 1, match.end() - _OVERLAP)
        return "".join([*pieces, text[done:]])

    def _placeholder(self, text: str, secret: Secret) -> str:
        shape, tag, stored = SHAPES.get(secret.kind), self._tag(secret.spelling), self._stored()
        kind = "credential" if secret.kind == "cvv" else secret.kind
        if shape and shape.made.match(secret.spelling):
            tags = re.findall(rf"\[redacted:{secret.kind}:([a-p]{{12}})\]", "" if text in stored else stored)
            return next((opaque(kind, each) for each in tags if shape.make(text, each) == text), text)
        usual = shape.make(text, tag) if shape and self._shaped else opaque(kind, tag)
        # The last is a secret that was not known for one when the text was stored.
        spellings = (usual, opaque(kind, tag), text) if len(text) >= 6 else (opaque(kind, tag),)
        return next((each for each in spellings if each in stored), usual)

    def _tag(self, secret: str) -> str:
        return as_tag(hmac.digest(self._key, secret.encode(errors="surrogatepass"), "sha256"))


def _label(members: dict[Any, Any], key: Any) -> str:
    """What a member is called. Form fields and environment variables come as `{"name": ..., "value": ...}`."""
    if key not in ("value", "Value"):
        return str(key)
    return next((str(members[each]) for each in ("name", "Name", "key", "Key") if each in members), key)


def _as_text(value: Any) -> Any:
    return value.get(TEXT_BYTES) if isinstance(value, dict) else value


def _is_header(name: Any, value: Any) -> bool:
    """A list of two may as well be the names of two fields, so the second has to look like a token."""
    named = isinstance(name, str) and isinstance(value, str) and labels.strength(name[-labels.LONGEST :])
    return bool(named and len(value) >= 16 and re.search(r"\d", value))
