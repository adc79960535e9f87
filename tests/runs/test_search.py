import json
import struct

import pytest
from django.db import connection

from runs.models import HiddenRun, Run, TrafficHour
from runs.search import filters, index
from runs.search.backends import PostgreSQL
from runs.search.terms import query_terms
from runs.services.erasure import Erasure, erase
from tests.console.conftest import qa, visit  # noqa: F401
from tests.support import good_run


def said(id, message, **fields):
    return good_run(id, input={"message": message}, **fields)


@pytest.fixture
def found(api):
    def search(role="viewer", **query):
        response = api(role).get("/api/v1/runs/", query)
        assert response.status_code == 200, response.content
        return [run["id"] for run in response.json()["results"]]

    return search


@pytest.mark.parametrize(
    ("text", "finds", "misses"),
    [
        ("The PARCEL to Zürich never came.", ["parcel", "zurich Came", "ZÜRICH,"], ["parcel lost", "arc", "?"]),
        ("我的退款失败了，订单A1001", ["退款", "退款失败", "败", "订单 a1001", "订单Ａ1001"], ["款退", "退货"]),
        ("Is a B-2002 for ann@example.org?", ["b-2002", "2002", "ann@example.org"], ["A-2002", "bob@example.org"]),
        (json.dumps({"note": "first\nsecond 发票"}), ["second", "发票"], ["nsecond"]),
        ("I can’t pay with 4111 1111 1111 1111", ["can't", "4111 1111 1111 1111"], ["5555555555554444"]),
        ("this or that", ['"this" OR (that*)', "or"], ["this NOT that", "' & !:\0"]),
    ],
)
def test_a_run_is_found_by_all_of_its_words(desk, found, text, finds, misses):
    desk.record(said("it", text), good_run("other"))
    assert {words: found(q=words) for words in finds + misses} == {w: ["it"] * (w in finds) for w in finds + misses}


def test_replies_arguments_and_results_are_searched_and_the_system_prompt_is_not(desk, found):
    prompt = {"layer": "context", "name": "system_prompt", "output": "policy"}
    call = {"name": "look", "input": {"city": "oslo"}, "output": [{"weather": "sleet"}]}
    desk.record(good_run("it", steps=[prompt, call], outcome={"reply": "Umbrella."}))
    assert (found(q="oslo sleet umbrella"), found(q="policy")) == (["it"], [])


@pytest.mark.parametrize("few", [2, 100])
@pytest.mark.parametrize(
    "query",
    [
        {"q": "special"},
        {"customer": "ann"},
        {"case": "c-1"},
        {"id": "ab_"},
        {"revision": "v2"},
        {"tool": "Look up"},
        {"model": "acme/m-1"},
        {"min_cost": 0.5},
        {"until": "2020-01-02T00:00:00"},
        {"feedback": "negative"},
    ],
    ids=str,
)
def test_each_filter_leaves_only_its_runs_whether_they_are_few_or_many(desk, api, found, monkeypatch, query, few):
    monkeypatch.setattr(filters, "FEW", few)
    steps = [{"name": "Look up"}, {"layer": "provider", "model": "acme/m-1", "usage": {"cost": 0.7}}]
    theirs = {"customer": "ann", "case": "c-1", "revision": "v2", "started_at": "2020-01-01T10:00:00Z", "steps": steps}
    for n in range(3):
        desk.record(said(f"ab_{n}", "special", **theirs), good_run(f"ABc{n}", customer="bob"))
        for run, value in ((f"ab_{n}", False), (f"ABc{n}", True)):
            api("qa_owner").post("/api/v1/feedback/", {"run": run, "name": "helpful", "value": value})
        index.index_next_batch() if n == 0 else desk.record(good_run(f"between-{n}"))
    assert found(**query) == found(**{"q": "on it"} | query) == ["ab_2", "ab_1", "ab_0"]


def test_pages_of_a_search_hold_every_match_once_however_many_runs_a_filter_turns_down(desk, api, monkeypatch):
    monkeypatch.setattr(PostgreSQL, "block", 4)
    monkeypatch.setattr(filters, "FEW", 2)
    desk.record(*(said(f"{'x' if n % 7 else 'y'}{n}", "word" if n % 2 else "other") for n in range(50)))
    url, pages = "/api/v1/runs/?q=word&id=y&kept_rules=false&agent=support&limit=1", []
    while url:
        page = api("viewer").get(url).json()
        url, pages = page["next"], [*pages, *(run["id"] for run in page["results"])]
    assert pages == ["y49", "y35", "y21", "y7"]


def test_a_search_starts_at_the_last_run_however_high_before_is(desk, found, monkeypatch):
    [run], starts = desk.record(said("it", "word")), []
    monkeypatch.setattr(type(filters.backend()), "newest", lambda _, terms, first, last, limit: starts.append(last))
    found(q="word", before=2**53 - 1)
    assert starts == [run.pk]


def test_the_console_finds_a_match_behind_many_that_its_filters_turn_down(desk, qa):  # noqa: F811
    desk.record(said("crashed", "word", error="Boom"), *(said(f"fine-{n}", "word") for n in range(110)))
    assert "crashed" in qa.open("/admin/runs/run/?q=word&verdict=fail&kept_rules=no&agent=support").text
    assert "crashed" in qa.open("/admin/runs/run/?q=word&page=3").text
    assert "crashed" in qa.client.get("/admin/runs/run/?q=word&format=csv").getvalue().decode()


def test_feedback_that_comes_after_indexing_is_found(desk, api, found):
    desk.record(good_run())
    assert found(feedback="any") == []
    api("qa_owner").post("/api/v1/feedback/", {"run": "good", "name": "helpful", "value": True})
    assert (found(feedback="positive"), found(feedback="negative")) == (["good"], [])


@pytest.mark.parametrize("query", [{"custmer": "ann"}, {"customer": ""}, {"min_cost": "much"}])
def test_a_filter_that_cannot_be_applied_is_refused(desk, api, query):
    response = api("viewer").get("/api/v1/runs/", query)
    assert (response.status_code, next(iter(query)) in response.json()["detail"]) == (400, True)


def test_a_search_keeps_to_roles_and_held_out_runs(desk, api, found):
    _, held_out, _ = desk.record(said("open", "word"), said("held", "word"), said("theirs", "word", agent="billing"))
    HiddenRun.objects.create(run=held_out)
    assert (found("engineer", q="word"), found("qa_owner", q="word")) == (
        ["theirs", "open"],
        ["theirs", "held", "open"],
    )
    assert len(api("viewer", agent="billing").get("/api/v1/runs/?q=word").json()["results"]) == 1
    assert api("agent").get("/api/v1/runs/?q=word").status_code == 403


def test_an_erased_run_leaves_the_index_or_never_enters_it(desk, found):
    desk.record(said("indexed", "word", customer="ann"), said("kept", "word"))
    index.catch_up()
    desk.record(said("waiting", "word", customer="ann"))
    erase(Erasure("Request 7", customer="ann"), by=desk.qa)
    assert found(q="word") == ["kept"]
    if connection.vendor == "sqlite":
        connection.cursor().execute("INSERT INTO runs_search (runs_search) VALUES ('integrity-check')")


@pytest.mark.django_db(transaction=True)  # An index is not rebuilt inside a transaction.
def test_no_term_of_an_erased_run_stays_in_the_storage_of_the_index(desk, found):
    def is_stored(word):
        [term] = query_terms(word)
        with connection.cursor() as cursor:
            if connection.vendor == "sqlite":  # It leaves out the start that a term shares with the one before.
                blocks = cursor.execute("SELECT block FROM runs_search_data").fetchall()
                return any(term[4:].encode() in block for (block,) in blocks)
            cursor.execute("CHECKPOINT")
            cursor.execute("SELECT pg_read_binary_file(pg_relation_filepath('runs_search_terms'))")
            return struct.pack("=q", ~int(term, 16)) in bytes(cursor.fetchone()[0])

    for run in (said("gone", "Zebediah", customer="ann"), said("kept", "word")):
        desk.record(run)
        index.catch_up()
    assert is_stored("Zebediah")
    erase(Erasure("Request 7", customer="ann"), by=desk.qa)
    assert (is_stored("Zebediah"), is_stored("word"), found(q="word")) == (False, True, ["kept"])


@pytest.mark.django_db(transaction=True)
@pytest.mark.parametrize("counted_before", [True, False])
def test_sums_that_are_made_anew_as_after_a_restore_hold_the_cost_of_an_erased_run(desk, counted_before):
    desk.record(said("gone", "word", customer="ann", steps=[{"model": "m", "usage": {"cost": 0.5}}]))
    index.catch_up() if counted_before else None
    erase(Erasure("Request 7", customer="ann"), by=desk.qa)
    index.forget()
    index.catch_up()
    assert dict(TrafficHour.objects.values_list("model", "cost")) == {"": 0.5, "m": 0.5}


def test_unused_keys_below_the_oldest_run_are_not_counted_as_unindexed(desk):
    skip_keys = {
        "sqlite": "UPDATE sqlite_sequence SET seq = seq + 9000 WHERE name = 'runs_run'",
        "postgresql": "SELECT nextval('runs_run_id_seq') FROM generate_series(1, 9000)",
    }
    with connection.cursor() as cursor:
        cursor.execute(skip_keys[connection.vendor])
    desk.record(said("only", "word"))
    assert Run.objects.get().pk > 9000
    assert filters.unindexed(filters.RunFilter(q="word")) == 0


def test_while_old_runs_are_indexed_new_ones_are_found_and_the_answer_says_so(desk, api, monkeypatch):
    monkeypatch.setattr(index, "BATCH", 2)
    desk.record(*(said(f"old-{n}", "word") for n in range(6)))
    wanted = filters.RunFilter(q="word")
    assert filters.unindexed(wanted, wait_for=1) == 4
    desk.record(said("new", "word"))
    filters.unindexed(wanted, wait_for=1)
    assert sorted(run.key for run in filters.matching_runs(desk.qa, wanted)) == ["new", "old-4", "old-5"]
    page = api("viewer").get("/api/v1/runs/?q=word").json()
    assert (len(page["results"]), page["unindexed"]) == (7, 0)
