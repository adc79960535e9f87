"""Where the declarations, the tools and the loop that calls them begin and end. In doubt a part takes in more."""

from collections.abc import Iterator, Sequence

from releases.changes.tokens.imports import WHOLE
from releases.changes.tokens.lexer import CLOSES, MAKES_TOOL, OPENS, VARIABLES, Token, closing, end_of
from releases.changes.tokens.names import bound_in
from releases.changes.units import DISPATCH, TOOL_CALL, TURN_LIMIT, Kind

_DECLARES = {"function", "func", "def", "fn", "fun", "class", "enum", "interface", "static", *VARIABLES}


def parts_of(tokens: Sequence[Token]) -> Iterator[tuple[str, Kind, Sequence[Token], bool]]:
    """Each with its name, and whether code elsewhere can use it by that name."""
    opened: list[int] = []
    indent = line = 0
    for at, token in enumerate(tokens):
        indent, line = (indent, line) if token.indent is None else (token.indent, at)
        before = [each.text for each in tokens[max(at - 2, 0) : at]]
        after = tokens[at + 1].text if at + 1 < len(tokens) else ""
        if token.indent == 0 and [each.text for each in tokens[at : at + 4]] == ["module", ".", "exports", "="]:
            yield WHOLE, "value", tokens[at : end_of(tokens, at, 0)], True
        elif token.indent == 0 and (token.text, after) == ("export", WHOLE):
            yield WHOLE, "value", tokens[at + 2 : end_of(tokens, at, 0)], True
        if not token.kind and token.text in OPENS:
            if not indent and before[-1:] and before[-1] in VARIABLES and not opened:
                statement = tokens[at - 1 : end_of(tokens, at - 1, indent)]
                yield from ((name, "value", statement, True) for name in bound_in(tokens[at : closing(tokens, at)]))
            opened.append(at)
        elif not token.kind and token.text in CLOSES:
            del opened[-1:]
        elif part := _dispatch(tokens, at, line, indent):
            yield DISPATCH, "dispatch", part, False
        elif token.kind == "string" and token.text.isidentifier() and after != ":":
            if part := _labelled(tokens, at, opened, indent):
                yield token.text, "value", part, False
        elif token.kind and token.text.isidentifier() and before[-1:] != ["?"]:
            declared = bool(before) and before[-1] in _DECLARES and after not in ("of", "in")
            declared |= before == ["self", "."] and tokens[at - 3].text == "def"
            part = tokens[at : end_of(tokens, at, indent)] if declared or after in (":", "=", "(") else ()
            if declared or after in (":", "=") or (after == "(" and _has_body(tokens, at + 1)):
                is_function = after == "(" or any(each.text in ("=>", "function") for each in part[:12])
                yield (
                    token.text,
                    "dispatch" if TURN_LIMIT.fullmatch(token.text) else "value",
                    part,
                    not indent or is_function or (before[-1:] == [","] and not opened),
                )


def loop_or_line(tokens: Sequence[Token], at: int) -> int:
    """Where the line of this token begins or, if that is directly inside a `for`, the loop."""
    starts = (place for place in range(at, -1, -1) if tokens[place].indent is not None)
    line = next(starts, 0)
    outer = next((place for place in starts if (tokens[place].indent or 0) < (tokens[line].indent or 0)), line)
    return outer if tokens[outer].text == "for" else line


def _labelled(tokens: Sequence[Token], at: int, opened: Sequence[int], indent: int) -> Sequence[Token]:
    """The code that this string names: a tool's definition, or a branch that is taken for that name."""
    before = [each.text for each in tokens[max(at - 2, 0) : at]]
    labels = before in (["name", ":"], ["id", ":"]) or (before[1:] == ["("] and MAKES_TOOL.search(before[0]))
    if labels and opened:
        part = tokens[max(opened[-1] - 2, 0) : closing(tokens, opened[-1])]
        return part if any(each.text in ("=>", "function", "func", "execute") for each in part) else ()
    return tokens[at : end_of(tokens, at, indent)] if before[1:] in (["=="], ["==="], ["when"]) else ()


def _dispatch(tokens: Sequence[Token], at: int, line: int, indent: int) -> Sequence[Token]:
    """The loop over a model's tool calls that begins here, or the statement that takes a call's arguments here."""
    token = tokens[at]
    if token.text == "arguments" and tokens[at - 1].text == ".":
        return tokens[line : end_of(tokens, line, indent)]
    if token.text not in ("for", "forEach", "map") or token.kind == "string":
        return ()
    part = tokens[at - 2 if token.kind else at : end_of(tokens, at, indent)]
    header = part[: next((place for place, each in enumerate(part) if place and each.indent is not None), None)]
    return part if any(TOOL_CALL.search(each.text) for each in header) else ()


def is_answer(definition: Sequence[Token]) -> bool:
    """A variable that holds what the model answered. It leads back to the prompt, which every trial tests."""
    words = [token.text for token in definition]
    is_value = words[1:2] == ["="] and "=>" not in words and "function" not in words[:4]
    return is_value and ("await" in words or any(map(TOOL_CALL.search, words[2:])))


def _has_body(tokens: Sequence[Token], opening: int) -> bool:
    following = tokens[(end := closing(tokens, opening)) : end + 1]
    return bool(following) and following[0].indent is None and following[0].text not in (*CLOSES, *",;.?+")
