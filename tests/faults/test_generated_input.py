"""A short, seeded part of the fuzzer's and Schemathesis's runs."""

from tests.faults.conformance import conformance


def test_damaged_files_are_stored_or_refused_and_nothing_else(laptop, shared):
    samples = [shared(name) for name in ("exports", "otlp", "tau-bench/gpt-4o-airline.json.gz")]

    report = laptop.python("-m", "tests.faults.fuzzing", *samples, "--inputs", 150, "--keep", laptop.folder)

    assert "'stored'" in report
    assert "'refused'" in report


def test_generated_requests_meet_no_server_error_and_no_reply_off_the_schema(laptop):
    findings, statuses = conformance(laptop, requests=1, examples=4, seed=0, phases="fuzzing")

    assert not findings, findings
    assert statuses.keys() >= {200, 201, 400}
    assert laptop.errors() == []
