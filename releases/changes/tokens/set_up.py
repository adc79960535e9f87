"""The statements of a script that fill in a variable which is declared elsewhere."""

import re
from collections.abc import Container, Iterator, Sequence
from itertools import chain

from releases.changes.tokens.lexer import CLOSES, VARIABLES, Token, closing, end_of
from releases.changes.tokens.names import bound_in
from releases.changes.tokens.parts import is_answer
from releases.changes.units import SETS_UP, calls_of, reached, setter_of

_SETS = re.compile(r"[-+*|?&]{0,2}=|push|set|add|use|delete|clear")
_LOGS = ("log", "debug", "info", "warn", "error")


def set_up(
    tokens: Sequence[Token], outer: Container[str], packages: Container[str]
) -> Iterator[tuple[str, list[Token], str]]:
    """Each with the name of its unit, and of the function that it stands in.

    `outer` are the names that the file declares or imports, and `packages` those that it imports from a package.
    """
    function = ""
    headers: dict[int, Sequence[Token]] = {}  # Of the loops and branches round a line, by their indent.
    variables: dict[str, Sequence[Token]] = {}
    indent = 0
    for at, token in enumerate(tokens[:-2]):
        indent = indent if token.indent is None else token.indent
        before, after = tokens[at - 1].text, tokens[at + 1].text
        if token.indent is not None and token.text not in CLOSES:
            headers = {level: header for level, header in headers.items() if level < indent}
            if token.text in ("for", "if", "try"):
                headers[indent] = tokens[at : closing(tokens, at + (after == "("))]
        if token.indent == 0 and token.text not in CLOSES:
            function = next((each.text for each in tokens[at : at + 5] if each.kind == "name"), "")
            variables.clear()
        if token.text in VARIABLES and not token.kind and indent:
            is_loop = tokens[at - 2].text == "for"
            declaration = tokens[at : closing(tokens, at - 1) if is_loop else end_of(tokens, at, indent)]
            followed = SETS_UP.match(function) or not is_answer(declaration[1:])
            names = bound_in(tokens[at + 1 : closing(tokens, at + 1)])
            variables.update(dict.fromkeys(names, declaration if followed else ()))
        if token.kind != "name" or before == ".":
            continue
        at_import = 0 in headers or not indent
        is_statement = token.indent is not None or (before == "await" and tokens[at - 1].indent is not None)
        if after == "(" and is_statement and (at_import or SETS_UP.match(token.text)):
            yield calls_of(token.text), [*tokens[at + 1 : closing(tokens, at + 1)]], ""
            if at_import and token.text in packages and tokens[at + 2].kind == "name":  # As in `axiosRetry(http)`.
                yield setter_of(tokens[at + 2].text), [*tokens[at : closing(tokens, at + 1)]], ""
        is_outer = at_import or (token.text in outer and token.text not in variables)
        if is_outer and before not in VARIABLES and (change := _change(tokens, at, indent)):
            change = [*chain(*headers.values()), *change]
            needed = reached(_names(change), lambda name: _names(variables.get(name, ())))
            declared = (each for name in variables if name in needed for each in variables[name])
            yield setter_of(token.text), [*declared, *change], "" if at_import else function


def _names(tokens: Sequence[Token]) -> set[str]:
    return {each.text for each in tokens if each.kind == "name"}


def _change(tokens: Sequence[Token], at: int, indent: int) -> Sequence[Token]:
    """The statement that sets what is named here, or a field or an entry of it, or only calls a method of it."""
    if [each.text for each in tokens[max(at - 2, 0) : at]] == ["assign", "("]:
        return tokens[at : closing(tokens, at - 1)]
    after = at + 1
    while after < len(tokens) and tokens[after].text in (".", "["):
        after = closing(tokens, after) if tokens[after].text == "[" else after + 2
    is_bare = after == at + 1
    sets = any(_SETS.fullmatch(each.text) for each in tokens[after - (not is_bare) : after + 1])
    is_call = not is_bare and [each.text for each in tokens[after : after + 1]] == ["("]
    sets_up = is_call and tokens[at].indent == 0 and tokens[after - 1].text not in _LOGS
    return tokens[at : end_of(tokens, at, indent)] if sets_up or (sets and (not is_bare or tokens[at].indent)) else ()
