"""Storing runs on PostgreSQL, where stores do not take turns."""

import zlib
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from random import Random

import pytest

from ingest.mapping.scores import SCORE_EVENT
from ingest.services.assembly import lane_of
from kernel import ledger
from runs import locks
from tests.faults.deployment import Deployment, client
from tests.faults.load import trace
from tests.faults.servers import wait_for
from tests.ingest.spans import pairs

WAITING = "SELECT count(*) FROM pg_locks WHERE locktype = 'advisory' AND NOT granted"
INVESTIGATIONS = "investigations_investigation i JOIN runs_run r ON r.id = i.run_id"


@pytest.fixture(scope="module")
def site(tmp_path_factory, postgresql):
    with Deployment(tmp_path_factory.mktemp("stores"), DATABASE_URL=postgresql.new_database()) as deployment:
        token = deployment.tokens("admin")["admin"]
        servers = [deployment.serve("--processes", 1) for _ in range(2)]
        with client(servers[0].ready(), token) as one, client(servers[1].ready(), token) as other:
            post(one, run("first"))
            send_trace(one, 0xF00)
            wait_for(lambda: not waiting_traces(deployment), "the agent and its tool")
            yield deployment, one, other
        assert deployment.errors() == []


def run(key, **fields):
    return {"id": key, "agent": "shop", "input": key} | fields


def post(http, body):
    return http.post("/api/v1/runs/", json=body).raise_for_status().json()


def events(deployment, key):
    """What the ledger says of a run's investigation."""
    rows = deployment.sql(f"""
        SELECT event FROM kernel_ledgerentry, {INVESTIGATIONS}
        WHERE subject = 'investigations.investigation:' || i.id AND key = '{key}' ORDER BY sequence
    """)
    return [event.removeprefix("investigation.") for (event,) in rows]


def send_trace(http, number, *, case=None, span_of=slice(None), events=()):
    request = trace(number)
    (scope,) = request["resourceSpans"][0]["scopeSpans"]
    scope["spans"][0] |= {"attributes": pairs({"session.id": case} if case else {}), "events": list(events)}
    scope["spans"] = scope["spans"][span_of]
    http.post("/v1/traces", json=request).raise_for_status()


def waiting_traces(deployment):
    return {int(each, 16) for (each,) in deployment.sql("SELECT trace FROM ingest_arrival")}


def test_runs_are_stored_while_the_ledger_is_locked_and_their_entries_follow(site):
    deployment, http, _ = site
    vote = {"gen_ai.evaluation.name": "vote", "gen_ai.evaluation.score.value": 0}
    with deployment.connect() as holder:
        holder.execute("SELECT pg_advisory_lock(%s)", [ledger._LOCK])
        assert post(http, run("passing", case="c"))["status"] == "created"
        assert [post(http, run("failing", error="boom"))["status"] for _ in range(2)] == ["created", "duplicate"]
        send_trace(http, 0xBAD, events=[{"name": SCORE_EVENT, "attributes": pairs(vote)}])
        wait_for(lambda: not waiting_traces(deployment), "the trace's run")
        assert events(deployment, "failing") == []
    wait_for(lambda: events(deployment, "failing") == events(deployment, f"{0xBAD:032x}") == ["opened"], "the sweep")


def test_failing_runs_that_race_with_reviews_erasures_and_the_index_leave_one_story(site):
    deployment, *clients = site

    def fail_and_dismiss(number):
        one, other = clients[number % 2], clients[1 - number % 2]
        sent = run(f"raced-{number}", error="boom", case=f"raced-{number % 3}")
        post(one, sent)
        ((opened,),) = deployment.sql(f"SELECT i.id FROM {INVESTIGATIONS} WHERE key = '{sent['id']}'")
        verdict = {"verdict": "false_positive", "reason": "Fine."}
        other.post(f"/api/v1/investigations/{opened}/review/", json=verdict).raise_for_status()
        if number % 8 == 0:
            other.post("/api/v1/erasures/", json={"runs": [sent["id"]], "reason": "Asked."}).raise_for_status()
        assert post(one, sent)["status"] == "duplicate"
        one.get("/api/v1/runs/?q=raced").raise_for_status()

    with ThreadPoolExecutor(6) as pool:
        list(pool.map(fail_and_dismiss, range(18)))
    assert {tuple(events(deployment, f"raced-{number}")) for number in range(18)} == {("opened", "dismissed")}
    found = clients[0].get("/api/v1/runs/?q=raced").json()["results"]
    assert {each["id"] for each in found} == {f"raced-{number}" for number in range(18) if number % 8}
    deployment.run("ledger", "verify")


def test_overlapping_batches_store_each_run_case_and_investigation_once(site):
    deployment, *clients = site
    runs = [run(f"r-{n}", case=f"c-{n % 7}", error="boom" if n % 5 == 0 else None) for n in range(60)]
    batches = [Random(seed).sample(runs, 6) for seed in range(40)]
    with ThreadPoolExecutor(4) as pool:
        replies = list(pool.map(post, clients * 20, batches))
    sent = {each["id"]: each for batch in batches for each in batch}
    created = Counter(each["id"] for reply in replies for each in reply if each["status"] == "created")
    assert created == dict.fromkeys(sent, 1)
    opened = deployment.sql(f"SELECT key FROM {INVESTIGATIONS} WHERE key LIKE 'r-%'")
    assert sorted(key for (key,) in opened) == sorted(key for key in sent if sent[key]["error"])
    deployment.run("ledger", "verify")


def test_spans_of_one_trace_that_reach_two_servers_make_one_whole_run(site):
    deployment, *clients = site
    for number in range(1, 21):
        for http, half in zip(clients, (slice(1), slice(1, 2)), strict=True):
            send_trace(http, number, span_of=half)
    wait_for(lambda: not waiting_traces(deployment), "the traces' runs")
    assert deployment.sql("SELECT DISTINCT span_count FROM ingest_source") == [(2,)]
    assert deployment.sql(f"SELECT count(*) FROM runs_run WHERE key LIKE '{0:030x}%'") == [(20,)]


def test_a_busy_lane_holds_up_only_its_own_traces_and_a_case_stays_in_order(site):
    deployment, *clients = site
    turns, others = range(0x100, 0x110), range(0x200, 0x210)
    with deployment.connect() as worker:
        worker.execute("SELECT pg_advisory_lock(%s)", [zlib.crc32(f"assembly-{lane_of('long')}".encode())])
        for number in (*turns, *others):
            send_trace(clients[number % 2], number, case="long" if number in turns else "short")
        wait_for(lambda: waiting_traces(deployment) == set(turns), "the other lane's runs")
    wait_for(lambda: not waiting_traces(deployment), "the turns' runs")
    stored = deployment.sql(
        "SELECT r.key FROM runs_run r JOIN runs_case c ON c.id = case_id WHERE c.key = 'long' ORDER BY r.id"
    )
    assert [int(key, 16) for (key,) in stored] == list(turns)


@pytest.mark.parametrize(
    "request_",
    [
        {"method": "GET", "url": "/api/v1/runs/?q=newer"},
        {"method": "POST", "url": "/api/v1/erasures/", "json": {"customer": "ann", "reason": "Asked."}},
    ],
    ids=["the index", "an erasure"],
)
def test_what_must_see_every_earlier_run_waits_for_a_store_that_is_under_way(site, request_):
    deployment, http, other = site
    with ThreadPoolExecutor() as pool, deployment.connect() as store:
        store.execute("SELECT pg_advisory_lock_shared(%s)", [locks._LOCK])
        post(http, run(f"newer {request_['method']}"))
        reply = pool.submit(other.request, **request_)
        wait_for(lambda: deployment.sql(WAITING) != [(0,)], "somebody to wait")
        assert not reply.done()
        store.close()
        assert reply.result().is_success
