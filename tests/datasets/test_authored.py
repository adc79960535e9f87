import csv
import io

import pytest
from hypothesis import given
from hypothesis import strategies as st

from datasets.written_items import read_items
from kernel.errors import Invalid

CLEAN = 'title,input.message,forbidden,role,critical\nTwice,"Hello, again",create_ticket,held_out,true\n'


@pytest.mark.parametrize(
    "saved",
    [
        "title;input.message;forbidden;role;critical\r\nTwice;Hello, again;create_ticket;held_out;true\r\n",
        "title\tinput.message\tforbidden\trole\tcritical\rTwice\tHello, again\tcreate_ticket\theld_out\ttrue",
        "\ufeffEdge cases, March\n\n" + CLEAN + ",,,,\n\n",
        'Title, Input.message, FORBIDDEN, Role, Critical,\nTwice, "Hello, again", create_ticket, Held out, YES,\n',
        '\n{"title": "Twice", "input": {"message": "Hello, again"}, "role": "held_out", "critical": true,'
        ' "expect": {"forbidden": [{"name": "create_ticket"}]}}\r\n',
    ],
)
def test_a_file_as_people_save_it_reads_like_a_clean_one(saved):
    assert read_items(saved.encode()) == read_items(CLEAN.encode())


def test_an_item_may_be_about_a_total():
    [item] = read_items(b"title,input,reply_facts\nTotal,What do I owe?,36\n")
    assert item.title == "Total"


def test_a_very_large_cell_is_read_whole():
    [item] = read_items(b"title,input\nLong," + b"x" * 2_000_000)
    assert len(item.input) == 2_000_000


@given(
    st.text(st.characters(codec="utf-8", exclude_characters="\0")).map(str.strip).filter(bool), st.sampled_from(",;\t|")
)
def test_any_text_survives_a_spreadsheet(message, separator):
    file = io.StringIO()
    csv.writer(file, delimiter=separator).writerows([["title", "input.message"], ["A case", message]])
    assert read_items(file.getvalue().encode())[0].input == {"message": message}


@pytest.mark.parametrize(
    ("saved", "message"),
    [
        (b"title,input,forbiden\n", "forbiden"),
        (b"title,input\nA,Hello, again\n", "Line 2: A cell has no column"),
        (b'title,input\nA,"Hello\n', "Line 2"),
        (b"title,input,critical\nA,B,perhaps\n", "Line 2.*critical"),
        (b"name,text\nA,B\n", "`title` and `input`"),
        ("title,input\nA,é\n".encode("cp1252"), "UTF-8"),
        (b'{"title": "A", "input": 1}\n{"title": "B"}\n', "Line 2.*input"),
        (b"title,input\n", "no items"),
        (b"title,input.amount,reply_facts\nA,10,12\nB,20,24\nTotal,30,36\n", "Line 4: This row reads as a total"),
        ("key;title;input.amount\na;A;10\n合计;;1.010,50 €\n".encode(), "Line 3: This row reads as a total"),
        (b"title,input\n,Hello\n", "Line 2: The cell under `title` is empty"),
        (b"title,input.message\nA,\n", "Line 2: The cells for this row's input are empty"),
    ],
)
def test_a_bad_file_is_refused_with_its_cause(saved, message):
    with pytest.raises(Invalid, match=message):
        read_items(saved)
