from math import ceil

import pytest
from hypothesis import given
from hypothesis import strategies as st

from runs.durations import histogram_of, percentile, read_histograms, write_histogram


@given(st.lists(st.floats(1, 1e9), min_size=1), st.integers(1, 100))
def test_a_percentile_of_stored_histograms_is_within_a_twentieth_of_the_true_one(durations, percent):
    stored = " ".join(write_histogram(histogram_of(each)) for each in durations)
    exact = sorted(durations)[ceil(len(durations) * percent / 100) - 1]
    assert percentile(read_histograms(stored), percent) == pytest.approx(exact, rel=0.05)


def test_no_durations_have_no_percentile():
    assert percentile(read_histograms(write_histogram(0)), 95) is None
