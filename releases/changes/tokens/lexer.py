"""Source as tokens, with its brackets and indentation."""

import functools
import re
from collections.abc import Sequence
from typing import NamedTuple

from pygments.lexers import get_lexer_for_filename

OPENS, CLOSES = ("(", "[", "{", "${"), (")", "]", "}")
SCRIPTS = (".js", ".mjs", ".cjs", ".jsx", ".ts", ".mts", ".cts", ".tsx")
VARIABLES = ("const", "let", "var", "val")
MAKES_TOOL = re.compile(r"(^t|T)ool$")

_IN_SCHEMA = re.compile(r"parameters|\w*[sS]chema|execute|handler|enum|string|number|integer|boolean|array|object")
_lexer_for = functools.cache(get_lexer_for_filename)


class Token(NamedTuple):
    text: str
    kind: str
    """`name`, `string`, `description` or empty."""
    indent: int | None
    """Set on the first of a line."""


END = Token("", "", None)


def tokens_of(file: str, text: str) -> list[Token]:
    """Without comments, and the descriptions that only a model reads."""
    tokens: list[Token] = []
    indent: int | None = 0
    # The lexer for TypeScript takes the value in `{ amount: FEE }` for a type.
    lexer = _lexer_for(re.sub(r"\.[cm]?[jt]s(x?)$", r".js\1", f"source.{file.rpartition('.')[2]}"))
    for token_type, value in lexer.get_tokens(text):
        kind = str(token_type).split(".")
        lead = [token.text.lower() for token in tokens[-2:]]
        goes_on = bool(tokens) and tokens[-1].kind == "description"
        described = goes_on or lead in (["description", ":"], ["describe", "("])
        if ("String" in kind and "Interpol" not in kind) or (described and value == "+"):
            inner = value.strip("'\"`")
            if (inner or value in ('""', "''")) and "Doc" not in kind and lead != ["describe", "("]:
                tokens.append(Token(inner, "description" if described else "string", indent))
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
    if file.endswith(SCRIPTS):
        tokens = _with_data_as_strings(tokens)
    return [token for at, token in enumerate(tokens) if token.kind != "description" and not _is_description(tokens, at)]


def _with_data_as_strings(tokens: Sequence[Token]) -> list[Token]:
    """A `description` in an object that is neither a tool nor a schema is data, as on a payment."""
    opened, owners, schemas = [-1], [], set()
    for at, token in enumerate(tokens):
        owners.append(opened[-1])
        if _step(token) > 0:
            opened.append(at)
            lead = [each.text for each in tokens[max(at - 2, 0) : at]]
            is_given = len(opened) > 2 and MAKES_TOOL.search(tokens[opened[-2] - 1].text)
            schemas.update([at] if is_given or lead == ["function", ":"] else [])
        elif _step(token) < 0:
            del opened[max(len(opened) - 1, 1) :]
        elif _IN_SCHEMA.fullmatch(token.text) and tokens[at - 1].text != ".":
            schemas.add(opened[-1])
    return [
        token._replace(kind="string") if token.kind == "description" and owner not in schemas else token
        for token, owner in zip(tokens, owners, strict=True)
    ]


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
