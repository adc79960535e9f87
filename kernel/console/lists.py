"""Filtering and paging a list. Nothing is counted, so a page costs the same however many rows there are."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple, TypeAlias

from django.db.models import Q, QuerySet
from django.http import QueryDict
from django.utils.translation import gettext as _

from kernel.console.panels import Row, without_blank_columns
from kernel.console.vocabulary import label_of
from kernel.errors import Invalid

PAGE_SIZE = 50

Choices: TypeAlias = Mapping[str, tuple[str, Q]]
"""For each value in the address, its label and its condition."""


@dataclass(frozen=True)
class Filter:
    name: str
    label: str
    choices: Choices
    default: str = ""

    def chosen(self, query: QueryDict) -> str:
        return query.get(self.name, self.default)

    def condition(self, query: QueryDict) -> Q:
        if not (value := self.chosen(query)):
            return Q()
        if value not in self.choices:
            message = _("The filter “%(name)s” has no choice “%(value)s”.") % {"name": self.label, "value": value}
            raise Invalid("invalid_filter", message)
        return self.choices[value][1]


def narrow(rows: QuerySet[Any], filters: Iterable[Filter], query: QueryDict) -> QuerySet[Any]:
    return rows.filter(*(each.condition(query) for each in filters))


def one_of(name: str, label: str, words: Iterable[str], *, default: str = "") -> Filter:
    """A filter on the field `name`."""
    return Filter(name, label, {word: (label_of(word), Q(**{name: word})) for word in words}, default)


class Page(NamedTuple):
    rows: list[Any]
    number: int
    has_next: bool


def page_of(rows: QuerySet[Any], query: QueryDict, load: Callable[[list[Any]], list[Any]] = list) -> Page:
    number = max(1, number_in(query, "page") or 1)
    start = (number - 1) * PAGE_SIZE
    found = list(rows[start : start + PAGE_SIZE + 1])
    return Page(load(found[:PAGE_SIZE]), number, len(found) > PAGE_SIZE)


def lines_of(cells: Mapping[int, Row]) -> list[tuple[int, Row]]:
    """For `console/list.html`: each row's key and its cells."""
    return list(zip(cells, without_blank_columns(list(cells.values())), strict=True))


def number_in(query: QueryDict, name: str) -> int | None:
    return as_number(query.get(name, ""))


def as_number(text: str) -> int | None:
    return int(text) if text.isdecimal() and len(text) < 16 else None
