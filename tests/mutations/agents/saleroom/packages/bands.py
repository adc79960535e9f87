"""Tables of (start, value) pairs, in rising order."""


def lookup(table, amount):
    return [value for start, value in table if amount >= start][-1]


def marginal(table, amount):
    """The sum of each band's percentage of the part of the amount that lies in it."""
    ends = [start for start, _ in table[1:]] + [amount]
    parts = [(min(amount, end) - start, percent) for (start, percent), end in zip(table, ends, strict=True)]
    return sum(part * percent / 100 for part, percent in parts if part > 0)
