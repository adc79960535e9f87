import pytest

from contracts.contract import Truth
from kernel.documents import MAX_DEPTH, dumps, loads, parse, printable
from kernel.errors import Invalid
from kernel.fields import CompressedDocumentField, DocumentField


def test_odd_values_come_back_digit_for_digit():
    text = r'["\u0000","\ud800",NaN,-Infinity,18446744073709551617]'
    assert dumps(loads(text)) == text


@pytest.mark.parametrize("field", [DocumentField(), CompressedDocumentField()], ids=["text", "compressed"])
@pytest.mark.parametrize(
    "text", [r'"\u0000\u00e9"', r'"\ud800"', "NaN", "null", "1e+300", "-0.0", "5.0", str(-(7**40))]
)
def test_a_column_gives_back_what_it_was_given(field, text):
    assert dumps(field.decode(field.encode([loads(text)]))) == f"[{text}]"


def test_bad_json_is_refused_with_its_position():
    with pytest.raises(Invalid, match="line 1 column 7"):
        loads(b'{"id":}')


@pytest.mark.parametrize("depth", [MAX_DEPTH + 1, 100_000])
def test_nesting_past_the_limit_is_refused(depth):
    with pytest.raises(Invalid, match=f"{MAX_DEPTH} levels"):
        loads("[" * depth + "]" * depth)


def test_nesting_up_to_the_limit_is_read():
    assert loads("[" * MAX_DEPTH + "]" * MAX_DEPTH)


@pytest.mark.parametrize(("expect", "named"), [({"forbiden": []}, "forbiden"), ({"outcome": 3}, "expect.outcome")])
def test_an_unknown_field_or_wrong_type_is_named(expect, named):
    with pytest.raises(Invalid, match=named):
        parse({"name": "n", "agent": "a", "expect": expect}, Truth)


def test_text_that_no_column_holds_is_spelled_out():
    assert printable("a\0b\ud800é") == "a\\x00b\\ud800é"
