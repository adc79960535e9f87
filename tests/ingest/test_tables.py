"""Exports as CSV."""

import csv
import io
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st
from openpyxl import Workbook

from contracts.run import Usage
from investigations.models import Investigation
from kernel.errors import Invalid
from kernel.tables import read_sheets, read_table
from runs.models import Run
from tests.ingest.spans import TRACE, calls

ORDER, DONE = {"order": "A-1"}, {"ok": True}
START = "2027-01-01T09:00:00.000Z"
OBSERVATION = {"id": "o", "traceId": "007", "type": "TOOL", "name": "refund", "startTime": START, "endTime": None}
OBSERVATION |= {"parentObservationId": None, "input": ORDER, "output": DONE, "comments": []}
TRACE_ROW = {"id": "007", "timestamp": START, "sessionId": None, "tags": ["no"], "input": 'Say "hi",\n{please}'}


def table(rows, *, cell=lambda value: value if isinstance(value, str) else json.dumps(value), **dialect):
    writer = csv.writer(text := io.StringIO(), **dialect)
    writer.writerow(rows[0])
    writer.writerows([cell("" if value is None else value) for value in row.values()] for row in rows)
    return text.getvalue()


SAVED = {
    "as exported": lambda rows: table(rows).encode(),
    "every cell as JSON": lambda rows: table(rows, cell=json.dumps).encode(),
    "semicolons": lambda rows: table(rows, delimiter=";").encode("utf-8-sig"),
    "a title row": lambda rows: f"Traces of January,,\n\n{table(rows)}".encode(),
    "capitals": lambda rows: table([{name.upper(): each for name, each in row.items()} for row in rows]).encode(),
    "words": lambda rows: table(rows).replace("traceId", "Trace ID").replace("startTime", "Start time").encode(),
    "Unicode text": lambda rows: table(rows, delimiter="\t").encode("utf-16"),
}


@pytest.mark.parametrize("form", SAVED)
def test_a_langfuse_table_gives_the_run_that_its_json_gives(imported, form):
    imported([OBSERVATION, TRACE_ROW])
    tally = imported(SAVED[form]([OBSERVATION]), SAVED[form]([TRACE_ROW]))
    assert (tally.duplicates, tally.rejected) == (1, [])
    run = Run.objects.get(key="007").document
    assert (calls(run), run.input) == ([("refund", ORDER, DONE)], {"message": TRACE_ROW["input"]})


def test_a_very_large_cell_is_read_whole(imported):
    imported(table([OBSERVATION | {"output": "x" * 5_000_000}]).encode())
    assert len(calls(Run.objects.get().document)[0][2]) == 5_000_000


def test_a_score_in_a_column_of_its_own_opens_an_investigation_and_a_tag_does_not(imported):
    imported(table([TRACE_ROW | {"helpful": None}, TRACE_ROW | {"id": "8", "helpful": [0]}]).encode())
    assert Investigation.objects.get().run.key == "8"


def test_a_table_of_scores_is_feedback_on_its_traces(imported):
    score = {"id": "s", "traceId": "007", "sessionId": None, "timestamp": START, "name": "helpful", "value": 0}
    tally = imported(table([score | {"dataType": "BOOLEAN"}]).encode(), table([TRACE_ROW]).encode())
    assert (tally.runs, Investigation.objects.get().run.key) == (1, "007")


def test_a_phoenix_data_frame_is_read_as_pandas_writes_it(imported):
    asked = [{"message.role": "user", "message.content": "Refund A-1"}]
    row = {"": 0, "context.span_id": "1" * 16, "context.trace_id": TRACE, "name": "chat", "span_kind": "LLM"}
    row |= {"parent_id": None, "start_time": "2027-01-01 09:00:00+00:00", "events": [], "attributes.tool.name": None}
    row |= {"attributes.llm.input_messages": asked, "attributes.llm.token_count.prompt": 7.0}
    imported(table([row], cell=str).encode())
    assert Run.objects.get(tokens=7).document.input == {"message": "Refund A-1"}


@pytest.mark.parametrize(
    ("tokens", "cost", "read"),
    [
        ("1200,0", '"0,25"', Usage(1200, 0, 0.25)),
        ("1.200", "1", "`inputUsage` is '1.200'"),
        ("1", "1,250", "`totalCost`"),
    ],
)
def test_a_number_that_could_be_read_in_two_ways_is_refused(imported, tokens, cost, read):
    tally = imported(table([OBSERVATION | {"type": "GENERATION", "inputUsage": tokens, "totalCost": cost}]).encode())
    usages = [run.document.steps[0].usage for run in Run.objects.all()]
    assert usages == [read] if isinstance(read, Usage) else tally.rejected[0].message.startswith(read)


def test_a_row_without_a_cell_that_it_needs_is_told_which(imported):
    [rejected] = imported(table([OBSERVATION | {"traceId": None}]).encode()).rejected
    assert rejected.message == "This row has no `traceId`."


def test_a_bad_row_is_reported_by_its_first_line_and_the_rest_go_in(imported):
    rows = [f'a,{START},,"two\nlines"', f"b,{START},,x,stray", f'c,{START},,"x"y', "d,noon,,x", f"e,{START},,\xe9"]
    tally = imported("\n".join(["id,timestamp,sessionId,input", *rows, f"f,{START},,x"]).encode("latin-1"))
    assert tally.runs == 2
    assert [(each.position, each.code) for each in tally.rejected] == [
        ("line 4", "invalid_csv"),
        ("line 5", "invalid_csv"),
        ("line 6", "invalid_field"),
        ("line 7", "invalid_encoding"),
    ]


cells = st.text('x,;"\n\r\t|é ', max_size=6).map(lambda text: f"<{text}")


@given(st.lists(st.builds(dict, a=cells, b=cells), min_size=1, max_size=4), st.sampled_from(",;\t|"))
def test_any_cells_come_back_under_any_separator(rows, separator):
    found = read_table(io.StringIO(table(rows, delimiter=separator), newline=""), lambda row: len(row) == 2)
    assert [row.cells for row in found.rows] == rows


def test_a_workbook_whose_packed_sheet_is_damaged_is_refused():
    Workbook().save(file := io.BytesIO())
    content = bytearray(file.getvalue())
    name = b"xl/workbook.xml"
    content[content.index(name) + len(name)] = 0xFF
    with pytest.raises(Invalid, match=r"no \.xlsx workbook"):
        list(read_sheets(bytes(content), bool))
