"""A critical item passes every trial."""

from releases.gate.analysis import Analysis
from releases.gate.conditions.result import Result, count, shortfall
from releases.gate.tallies import read


def check(analysis: Analysis) -> Result:
    readings = [read(item, range(len(item.candidate))) for item in analysis.items if item.critical]
    if not readings:
        return Result("not_required", "No item is marked critical.")
    if short := [reading for reading in readings if not reading.candidate.meets(1)]:
        return shortfall(short, "A critical item did not pass every trial", "Make the agent reliable on it.")
    return Result("pass", f"Every trial of {count(len(readings), 'critical item')} passed.")
