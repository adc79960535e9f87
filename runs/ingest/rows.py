"""The rows of a CSV export as records. Pure."""

import re
from collections.abc import Iterator

from resolveai.kernel.documents import Json
from resolveai.kernel.errors import Invalid
from resolveai.kernel.tables import Table
from runs.ingest.formats import FORMATS
from runs.ingest.mapping.values import structured
from runs.ingest.records import Record, Rejected, check_decoded

_NUMBERS = (
    (re.compile(r"(tokens|usage|token_count\.\w+)$", re.IGNORECASE), re.compile(r"[0-9]+([.,]00?)?")),
    (
        re.compile(r"(cost|cost\.total|latency)$", re.IGNORECASE),
        re.compile(r"(?![1-9][0-9]{0,2},[0-9]{3}$)[0-9]+([.,][0-9]+)?([eE][+-]?[0-9]+)?"),
    ),
)
"""The columns of counts and of amounts, each with the spellings that can be read in only one way."""


def is_header(columns: list[str]) -> bool:
    """Whether a row with these columns filled in would be a record of some format."""
    return len(columns) > 1 and _is_record(dict.fromkeys(columns, "…"))


def read_rows(table: Table) -> Iterator[Record | Rejected]:
    spellings = {column: spelling for column in table.columns for name, spelling in _NUMBERS if name.search(column)}
    for line, cells in table.rows:
        try:
            if isinstance(cells, Invalid):
                raise cells
            row = {column: _value(column, cells.get(column), spellings.get(column)) for column in table.columns}
            _check_filled(row)
        except Invalid as problem:
            yield Rejected(f"line {line}", problem)
        else:
            yield Record(f"line {line}", row)


def _value(column: str, cell: str | None, number: re.Pattern[str] | None) -> Json:
    """A cell that spells out an object or a list is one. A blank cell is null, and any other is text."""
    check_decoded(cell or "")
    value = structured(cell)
    if number is None or not isinstance(value, str):
        return value
    value = value.strip(' "')  # Langfuse has written each cell as JSON, and decimals as JSON text
    if value.lower() in ("", "nan", "null"):
        return None
    if not number.fullmatch(value):
        raise Invalid("invalid_field", f"`{column}` is {value[:40]!r}. Write a number, without separators or units.")
    return float(value.replace(",", "."))


def _check_filled(row: dict[str, Json]) -> None:
    if not _is_record(row):
        filled = dict.fromkeys(row, "…")
        blank = [f"`{name}`" for name, value in row.items() if value is None and not _is_record(filled | {name: None})]
        raise Invalid("invalid_field", f"This row has no {' or '.join(blank) or 'id'}.")


def _is_record(row: dict[str, Json]) -> bool:
    return any(each.comes_as_csv and each.recognises(Record("", row)) for each in FORMATS)
