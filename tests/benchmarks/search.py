"""Search, the case page and Home, over made-up runs: `python -m tests.benchmarks.search --runs N [--keep FOLDER]`.

With DATABASE_URL set, it uses that database. One that is already filled is measured as it is.
"""

import argparse
import os
import statistics
import tempfile
import time
from datetime import timedelta
from random import Random

from resolveai.cli import start_django
from resolveai.cli.output import out, print_table

WORDS = "w0", "w0 w1 w2 w3 w4", "w300 w400", "w40000", "w0 A-500", "w0 w1 w40000", "丁丂", "nothing"
APART = "even odd", "w0 w1 even odd", "early", "early late", "w0 early"
"""Half of all runs hold `even` and the others `odd`. The older half hold `early`, and the others `late`."""
FILTERS = (
    *("customer=u-7", "case=case-500", "id=a", "id=ab", "id=abc", "tool=tool_3&model=model-1", "agent=billing"),
    *("revision=v0", "verdict=fail", "verdict=fail&revision=v3", "origin=replay", "kept_rules=true", "before=5000"),
    *("min_cost=0", "min_cost=0.009", "min_cost=0.0093", "min_cost=0.02", "feedback=negative"),
    *("since={1}", "since={60}", "since={61}&until={60}", "until={60}", "until={1}"),
)


def addresses():
    from django.utils import timezone

    from kernel.console.responses import url_of
    from runs.models import Case

    days_ago = [f"{timezone.now() - timedelta(days=days):%Y-%m-%dT%H:%M:%S}" for days in range(90)]
    filters = [each.format(*days_ago) for each in FILTERS]
    queries = [*(f"q={each}" for each in WORDS + APART), *filters]
    queries += [f"q={words}&{each}" for words in ("w0 w1", "w300", "early") for each in filters]
    yield from (f"/api/v1/runs/?{query}" for query in queries)
    yield from (f"/admin/runs/run/?q={words}" for words in ("w0", "w0&page=20", "w40000", "case-500", *APART))
    yield from (f"/admin/runs/run/?q=w0&{each}" for each in ("verdict=fail", "agent=billing", f"since={days_ago[30]}"))
    yield from (f"/admin/runs/run/?min_cost=0&since={days_ago[days]}&until={days_ago[0]}" for days in (30, 89))
    yield from ("/admin/", "/admin/?days=90", "/admin/?days=90&by=model", url_of(Case.objects.first()))


def database_bytes():
    from django.db import connection

    on_sqlite = "SELECT page_count * page_size FROM pragma_page_count, pragma_page_size"
    with connection.cursor() as cursor:
        cursor.execute(on_sqlite if connection.vendor == "sqlite" else "SELECT pg_database_size(current_database())")
        return cursor.fetchone()[0]


def build(count):
    from django.db import connection

    from tests.benchmarks import search_data

    search_data.store(count)
    before = database_bytes()
    search_data.index(count, Random(0))
    out.print(
        f"{count:,} runs on {connection.vendor}. The index takes {(database_bytes() - before) / count:,.0f} B a run."
    )
    if connection.vendor == "postgresql":  # as autovacuum would have
        connection.cursor().execute("VACUUM ANALYZE")


def report(count, requests, only):
    from django.test import Client

    from kernel import accounts
    from kernel.models import User
    from kernel.roles import Role
    from resolveai.cli.local import open_data
    from runs.models import Run

    operator = open_data()
    if not Run.objects.exists():
        accounts.add_user("engineer", [Role.ENGINEER], by=operator)
        build(count)
    user = User.objects.get(username="engineer")
    token = accounts.create_token(user, by=operator)
    client = Client(headers={"Host": "localhost", "Authorization": f"Bearer {token}"})
    client.force_login(user)
    rows = []
    for url in (each for each in addresses() if only in each):
        times = []
        for _ in range(requests + 1):
            began = time.perf_counter()
            assert client.get(url).status_code == 200, url
            times.append(1000 * (time.perf_counter() - began))
        p95 = statistics.quantiles(times[1:], n=20, method="inclusive")[-1]
        rows.append([url[:70], round(statistics.median(times[1:])), round(p95)])
    print_table(["page", "median ms", "p95 ms"], sorted(rows, key=lambda row: -row[2]))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=50_000, help="A multiple of 1,000.")
    parser.add_argument("--requests", type=int, default=20)
    parser.add_argument("--keep", help="The data folder, in place of a temporary one.")
    parser.add_argument("--only", default="", help="Only the addresses that hold this.")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        os.environ["RESOLVEAI_HOME"] = options.keep or folder
        start_django()
        report(options.runs, options.requests, options.only)
