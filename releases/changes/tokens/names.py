"""The names that a run of tokens takes from outside itself."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from releases.changes.tokens.lexer import CLOSES, END, OPENS, VARIABLES, Token, closing


class Mentions(NamedTuple):
    free: set[str]
    """Names that it does not declare itself."""
    members: set[str]
    """Names that it takes from some object or module."""
    fields: dict[str, set[str]]
    """Names after a dot or in a pattern, each with the fields that it takes of it. An empty one is the whole."""


def mentions(parts: Iterable[Sequence[Token]]) -> Mentions:
    found = Mentions(set(), set(), defaultdict(set))
    for part in parts:
        _read(part, found)
    return found


def _read(tokens: Sequence[Token], found: Mentions) -> None:
    texts = [each.text for each in (END, *tokens, END, END)]
    scopes: list[set[str]] = [set(), set()]  # For each bracket, its variables and its latest function's parameters.
    for at, token in enumerate(tokens):
        before, after = texts[at], texts[at + 2]
        if before in (",", ";") or (token.indent is not None and before != "=>" and token.text not in ("{", *CLOSES)):
            scopes[-1].clear()
        if not token.kind and token.text in OPENS:
            if before in VARIABLES or _are_parameters(tokens, at):
                pattern = tokens[at : closing(tokens, at)]
                scopes[-2 if before in VARIABLES else -1].update(bound_in(pattern))
                for key in (each for each in pattern if each.kind == "name" and "{" in (token.text, after)):
                    found.fields[key.text].add("")
                    found.members.update([key.text] if before in VARIABLES else [])
            scopes += [set(), set()]
        elif not token.kind and token.text in CLOSES:
            del scopes[max(len(scopes) - 2, 2) :]
        elif token.kind == "string" or (token.kind and before == "."):
            found.fields[token.text].add(texts[at + 3] if after == "." else "")
            found.members.update([token.text] if token.kind == "name" else [])
        elif token.kind and (before in VARIABLES or after == "=>"):
            scopes[-2 if before in VARIABLES else -1].add(token.text)
        elif token.kind and not any(token.text in scope for scope in scopes):
            is_key = after == ":" and (before in ("{", ",", "(", ";", "") or token.indent is not None)
            found.free.update([] if is_key else [token.text])


def bound_in(pattern: Sequence[Token]) -> Iterator[str]:
    """The names that a pattern or a list of parameters declares. A default's are not among them."""
    depth = default = 0
    for token, after in zip(pattern, (*pattern[1:], END), strict=True):
        depth += 0 if token.kind else (token.text in OPENS) - (token.text in CLOSES)
        if depth < default or (depth == default and token.text == ","):
            default = 0
        elif token.text == "=":
            default = default or depth
        elif token.kind == "name" and not default and (after.text != ":" or (pattern[0].text, depth) == ("(", 1)):
            yield token.text


def counters(tokens: Sequence[Token]) -> set[str]:
    """The file's own variables that a function counts up or down and never resets, and that a condition reads."""
    own = {name.text for word, name in pairwise(tokens) if word.indent == 0 and word.text in ("let", "var")}
    counted, indent = set(), 0
    for one, after in pairwise(tokens):
        indent = indent if one.indent is None else one.indent
        if indent and after.text == "=":
            own.discard(one.text)
        elif indent and (after.text in ("++", "--", "+=", "-=") or one.text in ("++", "--")):
            counted.add(one.text if one.kind else after.text)
    starts = (at for at, each in enumerate(tokens) if each.text in ("if", "while") and own & counted)
    return own & counted & {each.text for at in starts for each in tokens[at : closing(tokens, at + 1)]}


def _are_parameters(tokens: Sequence[Token], at: int) -> bool:
    if tokens[at].text != "(":
        return False
    is_declared = "function" in (each.text for each in tokens[max(at - 2, 0) : at]) or (
        at == 1 and tokens[0].kind == "name"
    )
    end = closing(tokens, at)
    following = [each.text for each in tokens[end : end + 1]]
    return following == ["=>"] or (is_declared and following in (["{"], [":"]))
