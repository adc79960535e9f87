import json
import os
import shutil
import subprocess
import sys
import textwrap
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

import resolveai_sdk as resolveai
from resolveai_sdk import delivery
from resolveai_sdk.sender import outbox

KEY = "sk-" + "A1b2" * 8


class Receiver(ThreadingHTTPServer):
    """Answers as `status` says, once `answering` is set. It refuses the input "bad", and crashes on "poison"."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.status, self.body, self.runs, self.answering = 201, b"[]", [], threading.Event()
        self.answering.set()
        self.losses = []

    def inputs(self):
        return [run["input"]["message"] for run in self.runs]

    def handle_error(self, *_):
        """A sender that has exited is no news."""


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        runs = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        if self.path == "/api/v1/losses/" and self.server.losses is not None:
            self.server.losses.append(runs["runs"])
            self.do_GET()
            return
        if self.path != "/api/v1/runs/":
            self.send_error(404)
            return
        messages = [run["input"]["message"] for run in runs]
        status = 400 if "bad" in messages else 500 if "poison" in messages else self.server.status
        self.server.answering.wait()
        if status == 201:
            self.server.runs += runs
        self.send_response(status)
        self.send_header("Location", "/elsewhere")
        self.end_headers()
        self.wfile.write(self.server.body)

    def do_GET(self):
        self.send_response(200)
        self.end_headers()
        self.wfile.write(b"{}")

    def log_message(self, *_):
        pass


@pytest.fixture
def spool(tmp_path, monkeypatch):
    monkeypatch.setenv("RESOLVEAI_SPOOL", str(tmp_path / "spool"))
    monkeypatch.setattr(delivery, "_outboxes", {})
    return tmp_path / "spool"


@pytest.fixture
def receiver(spool, monkeypatch):
    with Receiver() as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        monkeypatch.setenv("RESOLVEAI_URL", f"http://127.0.0.1:{server.server_port}")
        yield server
        server.status, server.body = 201, b"[]"
        server.answering.set()
        resolveai.flush()
        server.shutdown()


@resolveai.agent("support")
def handle(message):
    return "Done"


def spooled(spool, pattern="*.jsonl"):
    return b"".join(path.read_bytes() for path in sorted(spool.glob(f"*/{pattern}"))).decode()


def script(body, dies=False):
    source = 'import os, resolveai_sdk\nhandle = resolveai_sdk.agent("support")(lambda message: "Done")\n'
    done = subprocess.run([sys.executable, "-c", source + textwrap.dedent(body)], capture_output=True, text=True)
    assert dies or done.returncode == 0, done.stderr
    assert "Traceback" not in done.stderr


def test_runs_are_sent_without_being_asked_for_and_leave_nothing_on_disk(receiver, spool):
    script('handle("a"); handle("b")')
    assert (receiver.inputs(), spooled(spool)) == (["a", "b"], "")


@pytest.mark.parametrize(("status", "body"), [(503, b""), (429, b""), (401, b""), (302, b""), (200, b"<html>Sign in")])
def test_runs_wait_on_disk_until_the_server_takes_them(status, body, receiver, spool):
    receiver.status, receiver.body = status, body
    handle("a")
    assert not resolveai.flush()
    receiver.status, receiver.body = 201, b"[]"
    assert resolveai.flush()
    assert (receiver.inputs(), spooled(spool)) == (["a"], "")


def test_the_address_of_the_console_names_the_server(receiver, monkeypatch):
    monkeypatch.setenv("RESOLVEAI_URL", f"http://127.0.0.1:{receiver.server_port}/admin/")
    handle("a")
    assert resolveai.flush()
    assert receiver.inputs() == ["a"]


@pytest.mark.parametrize(
    ("scheme", "advice"), [("http://", "RESOLVEAI_TOKEN is not set"), ("", "must start with http")]
)
def test_a_setting_that_needs_mending_is_named(scheme, advice, receiver, spool, monkeypatch, caplog):
    monkeypatch.setenv("RESOLVEAI_URL", f"{scheme}127.0.0.1:{receiver.server_port}")
    monkeypatch.delenv("RESOLVEAI_TOKEN", raising=False)
    receiver.status = 401
    handle("a")
    assert not resolveai.flush()
    assert advice in caplog.text
    shutil.rmtree(spool)


def test_the_spool_is_private_and_redacted_with_stable_placeholders(receiver, spool):
    receiver.status = 503
    for _ in range(2):
        handle(f"My key is {KEY}")
        resolveai.flush()
    first, second = (json.loads(line)["input"]["message"] for line in spooled(spool).splitlines())
    assert first == second
    assert first.startswith("My key is [redacted:")
    assert all(path.stat().st_mode & 0o077 == 0 for path in [spool, *spool.rglob("*")])


def test_a_credential_as_a_case_is_not_spooled_but_a_customer_can_still_be_erased(receiver, spool, monkeypatch):
    receiver.status = 503
    monkeypatch.setenv("RESOLVEAI_REDACT", "email")
    monkeypatch.delenv("RESOLVEAI_REDACTION_KEY", raising=False)
    resolveai.agent("support")(lambda: resolveai.annotate(case=KEY, customer="ada@example.com"))()
    resolveai.flush()
    assert (KEY in spooled(spool), json.loads(spooled(spool))["customer"]) == (False, "ada@example.com")


def test_a_full_spool_drops_its_oldest_runs_and_says_so(receiver, spool, monkeypatch, caplog):
    monkeypatch.setenv("RESOLVEAI_SPOOL_MB", "0.01")
    receiver.status = 503
    for number in range(20):
        handle(f"{number:>1000}")
        resolveai.flush()
    assert 5000 < len(spooled(spool)) <= 0.01 * 2**20
    assert spooled(spool).count(' 19"') == 1
    assert "spool is full" in caplog.text


@resolveai.agent("support")
def fail(message):
    raise KeyError


def overfill(receiver, monkeypatch):
    monkeypatch.setenv("RESOLVEAI_SPOOL_MB", "0.01")
    receiver.status = 503
    with pytest.raises(KeyError):
        fail("failed")
    for number in range(20):
        handle(f"{number:>1000}")
        resolveai.flush()
    receiver.status = 201


def test_a_full_spool_spares_failed_runs_and_the_server_learns_how_many_it_dropped(receiver, spool, monkeypatch):
    overfill(receiver, monkeypatch)
    assert resolveai.flush()
    assert (receiver.inputs()[0], len(receiver.runs) + sum(receiver.losses)) == ("failed", 21)
    assert (len(receiver.losses), spooled(spool, "*")) == (1, "")


def test_a_server_that_takes_no_losses_still_gets_the_runs_and_the_count_waits(receiver, spool, monkeypatch):
    receiver.losses = None
    overfill(receiver, monkeypatch)
    assert resolveai.flush()
    assert len(receiver.runs) + int(spooled(spool, "*.dropped")) == 21
    shutil.rmtree(spool)


def test_after_an_outage_the_earlier_turns_arrive_first(receiver, monkeypatch):
    monkeypatch.setattr(outbox, "GATHER_SECONDS", 0.2)
    receiver.status = 503
    handle("first")
    resolveai.flush()
    receiver.status = 201
    handle("second")
    assert resolveai.flush()
    assert receiver.inputs() == ["first", "second"]


def test_a_refused_run_is_set_aside_and_holds_back_no_other(receiver, spool):
    for message in ("a", "bad", "b", "c"):
        handle(message)
    assert not resolveai.flush()
    assert (receiver.inputs(), json.loads(spooled(spool, "*.refused"))["input"]) == (
        ["a", "b", "c"],
        {"message": "bad"},
    )


def test_a_run_that_crashes_the_server_stays_in_the_spool_and_holds_back_no_other(receiver, spool):
    for message in ("a", "poison", "b", "c"):
        handle(message)
    for _ in range(8):
        resolveai.flush()
    assert (sorted(receiver.inputs()), json.loads(spooled(spool))["input"]) == (["a", "b", "c"], {"message": "poison"})
    shutil.rmtree(spool)


def test_with_no_disk_to_write_to_runs_wait_in_memory(receiver, spool):
    spool.touch()
    receiver.status = 503
    handle("a")
    assert not resolveai.flush()
    receiver.status = 201
    assert resolveai.flush()
    assert receiver.inputs() == ["a"]


@pytest.mark.parametrize("disk", [True, False])
def test_a_server_that_hangs_neither_holds_up_the_agent_nor_fills_its_memory(
    disk, receiver, spool, monkeypatch, caplog
):
    monkeypatch.setattr(outbox, "BATCH_RUNS", 1)
    monkeypatch.setattr(outbox, "MAX_BATCHES", 5)
    if not disk:
        spool.touch()
    receiver.answering.clear()
    assert [handle(number) for number in range(9)] == ["Done"] * 9
    receiver.answering.set()
    assert resolveai.flush() == disk
    assert (receiver.inputs(), caplog.text.count("dropping runs")) == (list(range(9 if disk else 5)), 0 if disk else 1)
    assert receiver.losses == ([] if disk else [4])


@pytest.mark.parametrize("death", ["os._exit(0)", "os.kill(os.getpid(), 15)", "os.kill(os.getpid(), 9)"])
def test_a_finished_run_survives_its_process(death, receiver, spool):
    receiver.status = 503
    receiver.answering.clear()
    script(f'[handle("{KEY}") for _ in range(150)]; {death}', dies=True)
    assert (spooled(spool).count("\n"), KEY in spooled(spool)) == (150, False)
    receiver.status = 201
    receiver.answering.set()
    script("")
    assert len({run["id"] for run in receiver.runs}) == len(receiver.runs) == 150


def test_a_line_that_was_cut_short_costs_no_other_run(receiver, spool):
    script('handle("a"); os._exit(0)')
    (path,) = spool.glob("*/*.jsonl")
    path.write_bytes(path.read_bytes() + b'{"id":"cut')
    script("")
    assert (receiver.inputs(), spooled(spool)) == (["a"], "")


@pytest.mark.skipif(not hasattr(os, "fork"), reason="this platform has no fork")
def test_a_parent_sends_the_runs_of_workers_that_are_ended_at_once(receiver):
    script("""
        import multiprocessing
        def work(number):
            return handle(number)
        with multiprocessing.get_context("fork").Pool(3) as pool:
            pool.map(work, range(20))
        for number in range(20, 25):
            if not os.fork():
                handle(number)
                os._exit(0)
            os.wait()
    """)
    assert set(receiver.inputs()) == set(range(25))


def test_what_a_hanging_server_leaves_at_exit_is_sent_by_the_next_process(receiver):
    receiver.status = 503
    receiver.answering.clear()
    script('handle("a")')
    receiver.status = 201
    receiver.answering.set()
    script('handle("b")')
    assert sorted(receiver.inputs()) == ["a", "b"]


@pytest.mark.skipif(not hasattr(os, "fork"), reason="this platform has no fork")
def test_forked_children_send_their_own_runs_and_not_their_parents(receiver):
    script("""
        import multiprocessing
        handle("parent")
        if not os.fork():
            handle("fork")
            raise SystemExit
        os.wait()
        child = multiprocessing.get_context("fork").Process(target=handle, args=["multiprocessing"])
        child.start()
        child.join()
    """)
    assert sorted(receiver.inputs()) == ["fork", "multiprocessing", "parent"]
    assert len({run["id"] for run in receiver.runs}) == 3
