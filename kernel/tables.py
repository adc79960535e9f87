"""CSV files and Excel workbooks, as the tables of text that their user sees. A title may stand above the header."""

import csv
import io
import re
import zipfile
import zlib
from collections.abc import Callable, Iterator
from datetime import datetime, time
from functools import partial
from itertools import islice
from typing import IO, Any, NamedTuple

from kernel.errors import Invalid, TooLarge

MAX_CELL = 64 * 2**20

_SEPARATORS = ",;\t|"
HEADER_WITHIN = 50
_MAX_HEADER = 2**20
MAX_UNPACKED = 256 * 2**20
_DAMAGED = (
    *(zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError),
    *(AttributeError, LookupError, OverflowError, SyntaxError, TypeError, ValueError),
)
"""What zipfile, and then openpyxl, raise for a damaged workbook."""

_Cells = tuple[Any, ...]


class Row(NamedTuple):
    line: int
    cells: dict[str, str] | Invalid
    """Those that are not blank, by column; or why the row cannot be read."""


class Table(NamedTuple):
    columns: list[str]
    rows: Iterator[Row]
    separator: str = ","


def read_table(text: IO[str], is_header: Callable[[list[str]], bool]) -> Table | None:
    """A CSV file's table, or None if no early line is a header. Open `text` with `newline=""`."""
    csv.field_size_limit(MAX_CELL)
    for number, line in enumerate(islice(_lines(text, _MAX_HEADER), HEADER_WITHIN), 1):
        for separator in _SEPARATORS:
            header = _names(next(csv.reader([line], delimiter=separator, skipinitialspace=True)))
            if is_header(header):
                return Table(header, _rows(_lines(text, 2 * MAX_CELL), separator, header, number), separator)
    return None


def _lines(text: IO[str], longest: int) -> Iterator[str]:
    """A file with no line breaks must not fill the memory."""
    return iter(partial(text.readline, longest), "")


def _rows(lines: Iterator[str], separator: str, columns: list[str], above: int) -> Iterator[Row]:
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True)
    while True:
        line = above + reader.line_num + 1
        try:
            row = next(reader)
        except StopIteration:
            return
        except csv.Error as error:
            yield Row(line, Invalid("invalid_csv", f"This is not valid CSV: {error}. Check its quotes."))
            continue
        if any(map(str.strip, row[len(columns) :])):
            yield Row(line, Invalid("invalid_csv", "A cell has no column. Quote any text that holds the separator."))
        elif any(map(str.strip, row)) and _names(row) != columns:  # files that were joined repeat their header
            yield Row(line, {column: cell for column, cell in zip(columns, row, strict=False) if cell.strip()})


def _names(row: list[str]) -> list[str]:
    return [cell.strip() for cell in row]


def is_workbook(raw: bytes) -> bool:
    return raw.startswith(b"PK\x03\x04")


def read_sheets(raw: bytes, is_header: Callable[[list[str]], bool]) -> Iterator[tuple[str, Table]]:
    """Each visible sheet that has a header, by name. A formula is read as its last result."""
    import openpyxl  # It takes longer to import than most commands take to run.

    try:
        with zipfile.ZipFile(io.BytesIO(raw)) as archive:
            if sum(member.file_size for member in archive.infolist()) > MAX_UNPACKED:
                raise TooLarge("too_large", f"A workbook may unpack to {MAX_UNPACKED >> 20} MiB. Split it.")
        book = openpyxl.load_workbook(io.BytesIO(raw), read_only=True, data_only=True)
        sheets = {sheet.title: _filled_rows(sheet) for sheet in book.worksheets if sheet.sheet_state == "visible"}
    except _DAMAGED as error:
        raise Invalid("invalid_workbook", f"This is no .xlsx workbook ({error}). Save it as one, or as CSV.") from None
    for name, rows in sheets.items():
        for place, (_, cells) in enumerate(rows[:HEADER_WITHIN]):
            if is_header(columns := [_text(cell).strip() for cell in cells]):
                yield name, Table(columns, (_row(line, each, columns) for line, each in rows[place + 1 :]))
                break


def _filled_rows(sheet: Any) -> list[tuple[int, _Cells]]:
    sheet.reset_dimensions()  # Some writers state a size that is wrong.
    return [(line, cells) for line, cells in enumerate(sheet.rows, 1) if any(_text(cell).strip() for cell in cells)]


def _row(line: int, cells: _Cells, columns: list[str]) -> Row:
    if broken := next((cell for cell in cells if cell.data_type == "e"), None):
        return Row(line, Invalid("invalid_workbook", f"The cell {broken.coordinate} shows {broken.value}. Mend it."))
    names = [*columns, *[""] * len(cells)]
    return Row(line, {name: text for name, text in zip(names, map(_text, cells), strict=False) if text.strip()})


def _text(cell: Any) -> str:
    value = cell.value
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, datetime):
        return value.date().isoformat() if value.time() == time() else value.isoformat()
    if isinstance(value, (int, float)):
        width = len(cell.number_format) if re.fullmatch("0+", cell.number_format) else 0
        return f"{value:.15g}".zfill(width) if isinstance(value, float) else str(value).zfill(width)
    return "" if value is None else str(value)
