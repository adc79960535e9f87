"""Items that a person writes, and the JSON Lines, CSV and Excel files that hold them."""

import io
import re
from collections.abc import Iterator

from contracts.contract import Contract, ItemRole
from contracts.run import Name, Step
from datasets.inputs import BOOLEANS, Cell, SemicolonCell
from kernel.documents import Document, Json, loads, parse
from kernel.errors import Invalid, TooLarge, located
from kernel.tables import Table, is_workbook, read_sheets, read_table

MAX_FILE_BYTES = 64 * 2**20
MAX_ITEMS = 20_000

_TEXT = ("title", "key", "scenario", "like")
_LISTS = ("actions", "forbidden", "reply_facts", "reply_forbidden", "tags")
_SENTENCES = ("outcome", "rubric", "right_answer", "wrong_answer")
_FLAGS = ("critical", "capability")
_COLUMNS = ("input", "role", *_SENTENCES, "notes", *_TEXT, *_LISTS, *_FLAGS)
_TOTAL = re.compile(r"((grand|sub)[ -]?)?totals?:?|(sum|summe|gesamt|合计|总计|小计)[:：]?", re.IGNORECASE)
_NO_HEADER = "No row names the columns `title` and `input` (or `input.NAME`). Send UTF-8 CSV, .xlsx or JSON Lines."


class WrittenItem(Document):
    title: Name
    input: Json
    expect: Contract | None = None
    """It adds to that of `scenario`. With neither, it is that of the run that `like` names."""
    scenario: Name | None = None
    like: Name | None = None
    """The id of a run whose recorded tool results and starting state this item borrows."""
    steps: tuple[Step, ...] = ()
    """Tool calls with the results that a replay serves."""
    starting_state: dict[str, Json] | None = None
    key: Name | None = None
    """Left out, it follows the title. An item with a known key revises that item."""
    role: ItemRole = "original"
    critical: bool = False
    capability: bool = False
    tags: tuple[Name, ...] = ()


def read_items(raw: bytes) -> list[WrittenItem]:
    """All the items of a file, or an error that names the line."""
    if len(raw) > MAX_FILE_BYTES:
        raise TooLarge("too_large", f"A file of items may hold {MAX_FILE_BYTES >> 20} MiB. Split it.")
    items = _workbook(raw) if is_workbook(raw) else _text(raw)
    if not items:
        raise Invalid("no_cases", "The file holds no items.")
    if len(items) > MAX_ITEMS:
        raise TooLarge("too_large", f"A file may hold {MAX_ITEMS} items. Split it.")
    return items


def _workbook(raw: bytes) -> list[WrittenItem]:
    if not (sheets := dict(read_sheets(raw, _is_header))):
        raise Invalid("no_header", _NO_HEADER)
    items: list[WrittenItem] = []
    for name, table in sheets.items():
        with located(f"Sheet {name!r}"):
            items += _rows(table)
    return items


def _text(raw: bytes) -> list[WrittenItem]:
    try:
        text = raw.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        raise Invalid("not_utf8", f"Byte {error.start} is not UTF-8. Save the file as CSV UTF-8 or .xlsx.") from None
    if re.match(r"\s*\[\s*{", text):
        return parse(loads(text), list[WrittenItem])
    if re.match(r"\s*{", text):
        return list(_json_lines(text))
    if (table := read_table(io.StringIO(text, newline=""), _is_header)) is None:
        raise Invalid("no_header", _NO_HEADER)
    return list(_rows(table))


def _json_lines(text: str) -> Iterator[WrittenItem]:
    for number, line in enumerate(io.StringIO(text, newline=None), 1):
        if line.strip():
            with located(f"Line {number}"):
                yield parse(loads(line), WrittenItem)


def _rows(table: Table) -> Iterator[WrittenItem]:
    _check(_columns(table.columns))
    for line, cells in table.rows:
        with located(f"Line {line}"):
            if isinstance(cells, Invalid):
                raise cells
            if "" in cells:
                raise Invalid("invalid_csv", "A cell has no column. Name it in the header.")
            named = dict(zip(_columns(list(cells)), map(str.strip, cells.values()), strict=True))
            yield _item(named, SemicolonCell if table.separator == ";" else Cell)


def _is_header(row: list[str]) -> bool:
    columns = _columns(row)
    return "title" in columns and any(column.partition(".")[0] == "input" for column in columns)


def _columns(row: list[str]) -> list[str]:
    """Our own column names may be typed in any way. The name of an agent's argument is kept."""
    split = (cell.strip().partition(".") for cell in row)
    return [re.sub(r"[\s-]+", "_", head.lower()) + dot + argument for head, dot, argument in split]


def _check(columns: list[str]) -> None:
    for column in filter(None, columns):
        if column not in _COLUMNS and not column.startswith("input."):
            raise Invalid("invalid_field", f"Unknown column {column!r}. Known: {', '.join(_COLUMNS)}, input.NAME.")
        if columns.count(column) > 1:
            raise Invalid("invalid_field", f"The column {column!r} is there twice.")


def _is_total(cells: dict[str, str]) -> bool:
    """A word such as "Total", with nothing beside it but figures."""
    words = [cell for cell in cells.values() if any(map(str.isalpha, cell))]
    return len(words) == 1 and bool(_TOTAL.fullmatch(words[0]))


def _item(cells: dict[str, str], as_cell: type[Cell]) -> WrittenItem:
    if _is_total(cells):
        raise Invalid("total_row", "This row reads as a total. Delete it or, if it is an item, give it another title.")
    if "title" not in cells:
        raise Invalid("invalid_field", "The cell under `title` is empty. Give each item a title.")
    lists = {name: [each.strip() for each in re.split(r"[|\n]", cells[name])] for name in _LISTS if name in cells}
    expect: dict[str, Json] = {name: cells[name] for name in _SENTENCES if name in cells}
    expect |= {
        name: [{"name": tool} for tool in _names(lists[name])] for name in ("actions", "forbidden") if name in lists
    }
    expect |= {name: lists[name] for name in ("reply_facts", "reply_forbidden") if name in lists}
    item = {name: " ".join(cells[name].split()) for name in _TEXT if name in cells} | {
        "input": _input(cells, as_cell),
        "expect": expect or None,
        "role": _columns([cells.get("role", "original")])[0],
        "tags": _names(lists.get("tags", [])),
        **{name: BOOLEANS.get(cells[name].lower(), cells[name]) for name in _FLAGS if name in cells},
    }
    return parse(item, WrittenItem)


def _names(entries: list[str]) -> list[str]:
    """A name holds no comma or semicolon, so those separate too."""
    return [name.strip() for entry in entries for name in re.split("[,;]", entry) if name.strip()]


def _input(cells: dict[str, str], as_cell: type[Cell]) -> Json:
    arguments = {
        column.removeprefix("input."): as_cell(cell) for column, cell in cells.items() if column.startswith("input.")
    }
    if bool(arguments) == ("input" in cells):
        cause = "This row has both kinds of input" if arguments else "The cells for this row's input are empty"
        raise Invalid("invalid_field", f"{cause}. Give either `input` or `input.NAME` cells.")
    return arguments or (loads(cells["input"]) if cells["input"].startswith("{") else as_cell(cells["input"]))
