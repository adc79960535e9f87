"""Source as tokens, with its brackets and indentation."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from pygments.lexers import get_lexer_for_filename

OPENS, CLOSES = ("(", "[", "{", "${"), (")", "]", "}")


class Token(NamedTuple):
    text: str
    kind: str
    """`name`, `string` or empty."""
    indent: int | None
    """Set on the first of a line."""


END = Token("", "", None)


def tokens_of(file: str, text: str) -> list[Token]:
    """Without comments, and without the descriptions that only a model reads."""
    tokens: list[Token] = []
    indent: int | None = 0
    lexer = get_lexer_for_filename(file.replace(".mts", ".ts").replace(".cts", ".ts"))
    for token_type, value in lexer.get_tokens(text):
        kind = str(token_type).split(".")
        described = [token.text.lower() for token in tokens[-2:]] in (["description", ":"], ["describe", "("])
        if ("String" in kind and "Interpol" not in kind) or (described and value == "+"):
            if (value := value.strip("'\"`")) and not described and "Doc" not in kind:
                tokens.append(Token(value, "string", indent))
                indent = None
        elif value.isspace() or "Comment" in kind:
            tail = value.rpartition("\n")[2]
            indent = len(tail) if "\n" in value else None if indent is None else indent + len(value)
        else:
            for piece in (
                [value] if "Name" in kind or "Keyword" in kind else re.findall(r"\$\{|[][(){},;]|[^][(){},;\s]+", value)
            ):
                tokens.append(Token(piece, "name" if "Name" in kind else "", indent))
                indent = None
    return [token for at, token in enumerate(tokens) if not _is_description(tokens, at)]


def _is_description(tokens: Sequence[Token], at: int) -> bool:
    """The text in a row of a table of tools, as in `refund: [pay, "Pays an order back.", {...}]`."""
    if tokens[at].kind != "string" or " " not in tokens[at].text or at < 4:
        return False
    around = [each.text if each.kind != "name" else "name" for each in (*tokens[at - 4 : at], *tokens[at + 1 : at + 3])]
    return around == [":", "[", "name", ",", ",", "{"]


def closing(tokens: Sequence[Token], opening: int) -> int:
    depth = 0
    for at in range(opening, len(tokens)):
        depth += _step(tokens[at])
        if depth <= 0:
            return at + 1
    return len(tokens)


def end_of(tokens: Sequence[Token], start: int, indent: int) -> int:
    """Where what begins here is over: at a comma of its own level, or at a line that is indented no further."""
    depth = 0
    for at in range(start + 1, len(tokens)):
        token = tokens[at]
        dedented = token.indent is not None and token.indent <= indent and token.text != "{"
        if depth <= 0 and (dedented or (token.text == "," and tokens[start + 1].text == ":" and not token.kind)):
            return at
        depth += _step(token)
        if depth < 0 and token.text != ")":
            return at
        depth = max(depth, 0)
    return len(tokens)


def _step(token: Token) -> int:
    return 0 if token.kind else (token.text in OPENS) - (token.text in CLOSES)
