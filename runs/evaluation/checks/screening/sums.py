"""Whether plain arithmetic leads from some figures to an amount."""

from collections.abc import Callable, Sequence
from itertools import accumulate

_RECENT = 40
"""Among more figures than this, some sum fits any amount by chance."""
_COUNTED_UP_TO = 10
"""People spell small numbers out, and an agent can count."""


def follows_from(amount: float, figures: Sequence[float], is_given: Callable[[float], bool]) -> bool:
    """As a sum or difference of two, a total of neighbours, or one times a count, a given rate or a percentage."""
    wanted, cents = round(amount * 100), [round(figure * 100) for figure in figures[-_RECENT:]]
    known, totals = set(cents), {0, *accumulate(cents)}
    return (
        any(wanted + each in known or wanted - each in known for each in known)
        or any(total + wanted in totals for total in totals)
        or any(_is_scaled(wanted, each, is_given) for each in known if each)
    )


def _is_scaled(wanted: int, figure: int, is_given: Callable[[float], bool]) -> bool:
    factor = round(wanted / figure, 2)
    if abs(figure * factor - wanted) > 1:
        return False
    is_count = factor.is_integer() and factor <= _COUNTED_UP_TO
    return is_count or any(map(is_given, (factor, factor * 100, (factor - 1) * 100)))
