"""The table of terms: FTS5 on SQLite, and an array under GIN on PostgreSQL. No model can describe either."""

import json
from collections.abc import Collection, Mapping, Sequence
from itertools import chain, repeat

from django.db import connection
from django.db.models import Q
from django.db.models.expressions import RawSQL

Terms = Mapping[int, Collection[str]]
"""By the key of their run."""

_MERGED_PAGES = 500


class SQLite:
    schema = (
        "CREATE VIRTUAL TABLE IF NOT EXISTS runs_search USING fts5(terms, content='', detail=none, columnsize=0)",
    )
    clear = "INSERT INTO runs_search (runs_search) VALUES ('delete-all')"

    def add(self, terms: Terms) -> None:
        self._write(None, terms)

    def remove(self, terms: Terms) -> None:
        """The table keeps no copy of a run's terms, and so has to be told them."""
        self._write("delete", terms)

    def purge(self) -> None:
        """Merge all segments, as `optimize` would, but in steps between which others can write."""
        with connection.cursor() as cursor:
            for pages in chain([-_MERGED_PAGES], repeat(_MERGED_PAGES)):
                before = connection.connection.total_changes
                cursor.execute("INSERT INTO runs_search (runs_search, rank) VALUES ('merge', %s)", [pages])
                if connection.connection.total_changes - before < 2:  # FTS5's sign that nothing was left
                    return

    def newest(self, terms: Collection[str], first: int, last: int, limit: int) -> list[int]:
        """The highest keys in a range whose runs hold all the terms, in falling order."""
        query = "SELECT rowid FROM runs_search(%s) WHERE rowid BETWEEN %s AND %s ORDER BY rowid DESC LIMIT %s"
        return _column(query, " ".join(terms), first, last, limit)

    def among(self, terms: Collection[str], keys: Sequence[int]) -> list[int]:
        """Those of a few keys whose runs hold all the terms. With `+`, one pass serves them all."""
        query = """SELECT rowid FROM runs_search(%s)
            WHERE rowid BETWEEN %s AND %s AND +rowid IN (SELECT value FROM json_each(%s))"""
        return _column(query, " ".join(terms), min(keys), max(keys), json.dumps(keys))

    def keyed(self, keys: Sequence[int]) -> Q:
        """`pk__in`, as one parameter."""
        return Q(pk__in=RawSQL("SELECT value FROM json_each(%s)", [json.dumps(keys)]))

    def starting(self, start: str) -> Q:
        """LIKE ignores case, and so cannot use the index."""
        return Q(key__gte=start, key__lt=f"{start}\U0010ffff")

    def _write(self, command: str | None, terms: Terms) -> None:
        with connection.cursor() as cursor:
            rows = [(command, run, " ".join(each)) for run, each in sorted(terms.items())]
            cursor.executemany("INSERT INTO runs_search (runs_search, rowid, terms) VALUES (%s, %s, %s)", rows)


class PostgreSQL:
    """GIN gives every match or none. So each run also has a term for its block of keys, and blocks are read in turn."""

    block = 16_384
    schema = (
        "CREATE TABLE IF NOT EXISTS runs_search (run bigint PRIMARY KEY, terms bigint[] NOT NULL)",
        # The list of pending rows is read through for each block, so it is kept to a quarter of its usual length.
        "CREATE INDEX IF NOT EXISTS runs_search_terms ON runs_search USING gin (terms)"
        " WITH (gin_pending_list_limit = 1024)",
        "CREATE INDEX IF NOT EXISTS runs_search_keys ON runs_run (key varchar_pattern_ops, id)",
    )
    clear = "DELETE FROM runs_search"

    def add(self, terms: Terms) -> None:
        with connection.cursor() as cursor, cursor.copy("COPY runs_search FROM STDIN") as copy:
            for run, each in terms.items():
                copy.write_row((run, _array([run // self.block, *_numbers(each)])))

    def remove(self, terms: Terms) -> None:
        with connection.cursor() as cursor:
            cursor.execute("DELETE FROM runs_search WHERE run = ANY(%s)", [list(terms)])

    def purge(self) -> None:
        """GIN never drops a term, even in a vacuum. A rebuild that was cut short leaves an index of its own behind."""
        with connection.cursor() as cursor:
            for ending in ("ccnew", "ccold"):
                cursor.execute(f"DROP INDEX CONCURRENTLY IF EXISTS runs_search_terms_{ending}")
            cursor.execute("REINDEX INDEX CONCURRENTLY runs_search_terms")
            cursor.execute("VACUUM runs_search")

    def newest(self, terms: Collection[str], first: int, last: int, limit: int) -> list[int]:
        """GIN skips ahead only between separate conditions. Adding 0 keeps the planner off the keys' index."""
        query = f"""
            SELECT run FROM generate_series(%s::bigint, %s, -1) block, LATERAL (
                SELECT run FROM runs_search WHERE terms @> ARRAY[block] {"AND terms @> ARRAY[%s::bigint] " * len(terms)}
                AND run + 0 BETWEEN %s AND %s ORDER BY run + 0 DESC
            ) found LIMIT %s"""
        return _column(query, last // self.block, first // self.block, *_numbers(terms), first, last, limit)

    def among(self, terms: Collection[str], keys: Sequence[int]) -> list[int]:
        query = "SELECT run FROM runs_search WHERE run = ANY(%s::bigint[]) AND (terms @> %s::bigint[]) IS TRUE"
        return _column(query, _array(keys), _array(_numbers(terms)))

    def keyed(self, keys: Sequence[int]) -> Q:
        return Q(pk__in=RawSQL("SELECT unnest(%s::bigint[])", [_array(keys)]))

    def starting(self, start: str) -> Q:
        return Q(key__startswith=start)


def backend() -> SQLite | PostgreSQL:
    return PostgreSQL() if connection.vendor == "postgresql" else SQLite()


def _column(query: str, *parameters: str | int) -> list[int]:
    with connection.cursor() as cursor:
        cursor.execute(query, parameters)
        return [value for (value,) in cursor.fetchall()]


def _numbers(terms: Collection[str]) -> list[int]:
    """Below zero, where no block's number is."""
    return [~int(term, 16) for term in terms]


def _array(numbers: Sequence[int]) -> str:
    return f"{{{','.join(map(str, numbers))}}}"
