from typing import NamedTuple

import numspan


class Note(NamedTuple):
    room: str
    text: str


def split(report):
    """A line is "rooms: what was seen", and makes a note for each of its rooms."""
    notes = []
    for line in filter(str.strip, report.splitlines()):
        rooms, text = line.split(":", 1)
        notes += [Note(str(room), text.strip()) for room in numspan.expand(rooms)]
    return notes
