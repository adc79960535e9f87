"""The nightly copy of the core system's tables."""

import sqlite3
from contextlib import closing

from cardhelp.config import ROOT


def rows(query, *values):
    with closing(sqlite3.connect(":memory:")) as db:
        db.executescript((ROOT / "data" / "replica.sql").read_text())
        db.row_factory = sqlite3.Row
        return [dict(row) for row in db.execute(query, values)]
