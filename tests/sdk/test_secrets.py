"""Secrets in the shapes that an agent's own values have, on their way to the spool."""

import json

import pytest

from resolveai_sdk.redaction import Redactor
from resolveai_sdk.values import plain

redact = Redactor(b"key").redact

TOKEN = "9f8e7d6c5b4a39281706f5e4"


@pytest.mark.parametrize(
    "value",
    [
        [(b"cookie", f"sid={TOKEN}".encode())],
        [("x-api-key", TOKEN)],
        {"name": "X-Api-Key", "value": TOKEN},
        {"password": TOKEN.encode()},
        {"Cookie": f"theme=dark; sid={TOKEN}"},
        f"Set-Cookie: theme=dark; sid={TOKEN}",
        f"Authorization: Token {TOKEN}",
        f"401 for https://shop.example/orders?token={TOKEN}&page=2",
    ],
)
def test_a_credential_goes_in_whatever_form_http_libraries_keep_it(value):
    once = redact(plain(value))
    assert TOKEN not in json.dumps(once)
    assert redact(once) is once


@pytest.mark.parametrize(
    "value", [["password", "password_confirmation"], {"name": "token", "value": "ETH"}, "A cookie: oat", "?token=ETH"]
)
def test_what_is_only_named_like_a_credential_stays(value):
    assert redact(value) is value
