"""Rows of any table: finding them, showing one as a typed value, and changing many at once with their history."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import TypeVar

from django.db.models import Model, QuerySet
from simple_history.utils import get_history_manager_for_model

from kernel.documents import View
from kernel.errors import NotFound

T = TypeVar("T")
M = TypeVar("M", bound=Model)
V = TypeVar("V", bound=View)


def where(rows: QuerySet[M], **filters: object) -> QuerySet[M]:
    """Narrow by the filters that were given. One that is None or empty is left out."""
    return rows.filter(**{name: value for name, value in filters.items() if value not in (None, "")})


def row_numbered(rows: QuerySet[M], number: int) -> M:
    row = rows.filter(pk=number).first()
    if row is None:
        raise _unknown(rows, number)
    return row


def rows_numbered(rows: QuerySet[M], numbers: Iterable[int]) -> list[M]:
    """Each row once, in the order asked for."""
    wanted = list(dict.fromkeys(numbers))
    found = rows.in_bulk(wanted)
    if missing := [number for number in wanted if number not in found]:
        raise _unknown(rows, missing[0])
    return [found[number] for number in wanted]


def _unknown(rows: QuerySet[M], number: int) -> NotFound:
    return NotFound("not_found", f"There is no {rows.model._meta.verbose_name} {number}.")


def view_of(row: Model, kind: type[V], **given: object) -> V:
    """A view of a row. Each field that is not given is the row's attribute of that name, with a related row as text."""
    own = {name: getattr(row, name) for name in kind.__struct_fields__ if name not in given}
    return kind(**{name: str(value) if isinstance(value, Model) else value for name, value in own.items()}, **given)


def in_chunks(values: Iterable[T], size: int) -> Iterator[list[T]]:
    rest = iter(values)
    while chunk := list(islice(rest, size)):
        yield chunk


def save_alike(rows: Sequence[Model], *fields: str) -> None:
    """Save rows that all have the same new values in these fields."""
    if not rows:
        return
    model, values = type(rows[0]), {name: getattr(rows[0], name) for name in fields}
    for keys in in_chunks((row.pk for row in rows), 5_000):
        model._default_manager.filter(pk__in=keys).update(**values)
    get_history_manager_for_model(model).bulk_history_create(rows, update=True)
