import os
import re
import signal
import socket
from pathlib import Path

import httpx

from tests.faults.deployment import client
from tests.faults.load import trace
from tests.faults.servers import wait_for


def child_of(server):
    pid = server.popen.pid
    return int(Path(f"/proc/{pid}/task/{pid}/children").read_text().split()[0])


def test_either_process_answers_and_both_count_in_one_metric(laptop):
    token = laptop.tokens("viewer")["viewer"]
    server = laptop.serve("--processes", 2).ready()
    wait_for(lambda: len(laptop.sql("SELECT name FROM operations_workerprocess")) == 2, "both to report in")
    for paused in (server.popen.pid, child_of(server)):
        os.kill(paused, signal.SIGSTOP)
        with client(server) as http:
            assert http.get("/api/v1/schema/nothing").status_code == 404
        os.kill(paused, signal.SIGCONT)
    with client(server, token) as http:
        assert re.search(r'http_request_seconds_count\{.*status="404"\} 2.0', http.get("/metrics").text)
    assert (server.stop(), laptop.sql("SELECT name FROM operations_workerprocess"), laptop.errors()) == (0, [], [])


def test_any_process_assembles_the_traces_that_another_received(laptop):
    token = laptop.tokens("agent")["agent"]
    receiver, other = [laptop.serve("--processes", 1) for _ in range(2)]
    other.ready()
    with client(receiver.ready(), token) as http:
        http.post("/v1/traces", json=trace(1)).raise_for_status()
    receiver.kill()
    wait_for(lambda: laptop.sql("SELECT id FROM runs_run"), "the trace's run")
    assert (other.stop(), laptop.errors()) == (0, [])


def test_no_process_keeps_the_port_when_the_first_is_killed(laptop):
    server = laptop.serve("--processes", 3).ready()
    server.kill()

    def is_closed():
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", httpx.URL(server.url).port)) != 0

    wait_for(is_closed, "the port to close")


def test_the_server_ends_with_an_error_when_one_of_its_processes_dies(laptop):
    server = laptop.serve("--processes", 2).ready()
    os.kill(child_of(server), signal.SIGKILL)
    assert server.popen.wait(60) == 2
