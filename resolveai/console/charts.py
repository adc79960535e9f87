"""Shares over time, drawn on the server."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from resolveai.console.panels import Custom

_LEFT, _RIGHT, _TOP, _BOTTOM = 64, 690, 12, 172
_MAX_LABELS = 6


class Point(NamedTuple):
    x: int
    y: int
    hint: str


def line_chart(
    title: str, labels: Sequence[str], series: Mapping[str, Sequence[float | None]], *, note: str = ""
) -> Custom:
    """Each series has a share from 0 to 1, or None, for each label."""
    gap = (_RIGHT - _LEFT) / max(len(labels) - 1, 1)
    xs = [round(_LEFT + gap * i) for i in range(len(labels))] if len(labels) > 1 else [(_LEFT + _RIGHT) // 2]
    lines = {
        name: [
            Point(x, _height(share), f"{label} · {name}: {share:.0%}")
            for x, label, share in zip(xs, labels, shares, strict=True)
            if share is not None
        ]
        for name, shares in series.items()
    }
    values = {
        "lines": list(lines.items()),
        "ticks": list(zip(xs, labels, strict=True))[:: -(-len(labels) // _MAX_LABELS)],
        "grid": [(_height(share), f"{share:.0%}") for share in (0, 0.25, 0.5, 0.75, 1)],
    }
    return Custom(title, values, note=note, template="console/panels/chart.html")


def _height(share: float) -> int:
    return round(_BOTTOM - share * (_BOTTOM - _TOP))
