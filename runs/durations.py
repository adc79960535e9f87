"""A histogram of durations, from which a percentile is read to within 5%.

It is one integer, with 32 bits for the count of each band. So histograms are added and subtracted like other sums.
"""

from math import log2

_BITS = 32
_BANDS_TO_DOUBLE = 8
_LONGEST_MS = 2**30


def histogram_of(ms: float) -> int:
    return 1 << _BITS * round(_BANDS_TO_DOUBLE * log2(min(max(ms, 1), _LONGEST_MS)))


def percentile(histogram: int, percent: int) -> float | None:
    counts = [histogram >> shift & 2**_BITS - 1 for shift in range(0, histogram.bit_length(), _BITS)]
    left = percent * sum(counts)
    for band, count in enumerate(counts):
        if (left := left - 100 * count) <= 0:
            return float(2 ** (band / _BANDS_TO_DOUBLE))
    return None


def write_histogram(histogram: int) -> str:
    """In hexadecimal, with a count in place of the many zeros at its end."""
    digits = f"{histogram:x}".rstrip("0")
    return digits and f"{digits}:{len(f'{histogram:x}') - len(digits)}"


def read_histograms(text: str) -> int:
    """The sum of any number, with spaces between them."""
    parts = (each.partition(":") for each in text.split())
    return sum(int(digits, 16) << 4 * int(zeros) for digits, _, zeros in parts)
