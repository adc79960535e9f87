"""A short, seeded part of the fuzzers' and Schemathesis's runs."""

import pytest

from tests.faults.conformance import INVALID, conformance, only


@pytest.mark.parametrize(
    ("target", "inputs", "outcomes"),
    [
        ("importers", 150, ["stored", "refused"]),
        ("items", 100, ["read", "refused"]),
        ("gateway", 500, ["answered", "refused"]),
        ("mcp", 300, ["answered", "refused"]),
        ("recording", 500, ["recorded"]),
    ],
)
def test_damaged_input_is_taken_or_refused_and_nothing_else(laptop, shared, target, inputs, outcomes):
    if target == "importers":
        shared("exports")

    report = laptop.python("-m", "tests.faults.fuzzing", target, "--inputs", inputs)

    assert all(f"'{outcome}'" in report for outcome in outcomes)


def test_generated_requests_get_past_validation_and_meet_no_server_error_and_no_reply_off_the_schema(laptop):
    findings, answers = conformance(laptop, examples=4, seed=0)

    assert not findings, findings
    assert {status for _, status in answers} >= {200, 201, 400}
    assert only(INVALID, answers) == []
    assert laptop.errors() == []
