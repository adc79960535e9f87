import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from resolveai_sdk.redaction import PLACEHOLDER, Redactor

redact = Redactor(b"key").redact

KEY = "sk-" + "proj-A1b2C3d4E5f6G7h8I9j0K1l2"
CARD = "4242424242424242"
SECRETS = [
    KEY,
    "sk-" + "abcdefghijklmnopqrstuvwxyz",
    "ghp_" + "a1B2" * 9,
    "AKIA" + "ABCDEFGH12345678",
    "AIza" + "x7" * 17 + "Q",
    "xoxb-" + "1234567890-abcdefghij",
    "sk_live_" + "4eC39HqLyjWDarjt",
    "eyJhbGciOiJIUzI1NiJ9.eyJzdWIiOiIxIn0.c2lnbmF0dXJl",
    "-----BEGIN RSA PRIVATE KEY-----\nMIIEow+/=\n-----END RSA PRIVATE KEY-----",
]
CARDS = [CARD, "4242 4242 4242 4242", "5555-5555-5555-4444", "3782 822463 10005", "3056\xa0930902\xa05904"]
values = st.recursive(
    st.none() | st.integers() | st.text(max_size=20) | st.sampled_from(SECRETS + CARDS),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=8), inner, max_size=3),
    max_leaves=8,
)


@pytest.mark.parametrize("secret", SECRETS)
def test_a_secret_goes_and_the_words_around_it_stay(secret):
    assert PLACEHOLDER.sub("*", redact(f"请用{secret}, please")) == "请用*, please"


@pytest.mark.parametrize("secret", [KEY, CARD])
@pytest.mark.parametrize("before", [r"{'note': 'use\n", r'{"cut off": "use\t', "/pay?note=use%20"])
def test_an_escape_just_before_a_secret_does_not_hide_it(before, secret):
    assert redact(before + secret) == before + redact(secret) != before + secret


@pytest.mark.parametrize(
    ("text", "left"),
    [
        ("Authorization: Bearer abc123def456", "Authorization: Bearer *"),
        ("postgres://app:hunter2@db/shop", "postgres://app:*@db/shop"),
        ("GET /x?api_key=abc123&page=2", "GET /x?api_key=*&page=2"),
        ("{'password': 'hunter'}", "{'password': '*'}"),
        ("{'password': 'correct horse; staple', 'n': 1}", "{'password': '*', 'n': 1}"),
        (r"Sent {\"password\": \"hunter\"}", r"Sent {\"password\": \"*\"}"),
        ("my password: hunter2", "my password: *"),
        ("order 1234 4242 4242 4242 4242", f"order 1234 {redact('4242 4242 4242 4242')}"),
    ],
)
def test_a_secret_is_known_by_what_introduces_it(text, left):
    assert PLACEHOLDER.sub("*", redact(text)) == left


@pytest.mark.parametrize(
    "value",
    [
        "4242424242424241",  # fails Luhn
        "1234567812345670",  # passes Luhn, but no issuer starts like that
        f"0.{CARD}",
        "task-force-on-retention-and-erasure, hf_hub_download_with_retries",
        "Reset your password: open the settings page.",
        {"id": int(CARD), "input_tokens": 12, "token": "ETH", "authorization": "approved", "has_password": True},
        "ann@example.com",
    ],
)
def test_what_only_resembles_a_secret_is_left_alone(value):
    assert redact(value) is value


def test_one_secret_has_one_placeholder_wherever_it_stands():
    found = redact({"api_key": KEY, "note": f"use {KEY}", "headers": {"Authorization": f"Bearer {KEY}"}, KEY: 1})
    cards = redact({"card_number": int(CARD), "spaced": "4242 4242 4242 4242"})
    assert len(PLACEHOLDER.findall(str(found))) == 4
    assert len(set(PLACEHOLDER.findall(str(found)))) == 1
    assert cards["card_number"] == int(cards["spaced"].replace(" ", "")) != int(CARD)


def test_another_key_gives_another_placeholder():
    assert Redactor(b"other").redact(CARD) != redact(CARD)


def test_personal_data_goes_only_on_request():
    wider = Redactor(b"key", ["email", "phone", "iban", "ssn", "ip"], [r"EMP-\d+"]).for_ids().redact
    text = "Ann@Example.com, +44 20 7946 0958, GB82 WEST 1234 5698 7654 32, 078-05-1120, 10.1.2.3, EMP-7, 2027-01-01"
    assert PLACEHOLDER.sub("*", wider(text)) == "*, *, *, *, *, *, 2027-01-01"


def test_an_unknown_kind_is_refused_by_name():
    with pytest.raises(ValueError, match="'mail'"):
        Redactor(b"key", ["mail"])


@given(values)
def test_no_secret_survives_and_redacting_again_changes_nothing(value):
    once = redact(value)
    assert not any(json.dumps(secret)[1:-1] in json.dumps(once) for secret in SECRETS + CARDS)
    assert redact(once) is once


@given(values)
def test_json_inside_a_text_is_redacted_as_its_value_would_be(value):
    assert json.loads(redact(json.dumps([value]))) == redact([value])


@given(values, st.sampled_from(["", " ", "\n", "\xa0", ", ok", "请"]))
def test_the_quick_look_misses_nothing_that_would_be_redacted(value, gap):
    redactor = Redactor(b"key", ["email", "ssn", "ip"])
    for each in (value, f"{gap}{value}{gap}", json.dumps(value), f"{gap}078-05-1120", {"card": int(CARD)}):
        for encoded in (json.dumps(each), json.dumps(each, ensure_ascii=False)):
            assert redactor.redact(each) is each or redactor.may_hold_secret(encoded.encode())


@pytest.mark.parametrize("card", [*CARDS, "30569309025904", "6200000000000000000"])
@pytest.mark.parametrize("after", ["", ".", "\n", "\xa0", "-a"])
def test_a_card_number_goes_whatever_follows_it(card, after):
    assert redact(card + after) == redact(card) + after != card + after


def test_the_digits_in_a_hash_are_no_sign_of_a_card():
    assert not Redactor(b"key").may_hold_secret(f'"ab{CARD}cd"'.encode())
