import os
import re
import signal
import socket
import sys
from pathlib import Path

import pytest
from msgspec.structs import replace

from kernel.home import home
from replay.runner import environment, folders, warm_pool
from replay.runner.host import program_of
from replay.sources.loader import load
from replay.sources.revisions import settings_of
from resolveai_sdk.replay import landlock
from tests.faults.servers import wait_for
from tests.replay.test_launchers import program

FETCH = """
from urllib.request import urlopen

def handle(message):
    try:
        return urlopen(message, timeout=20).read().decode()
    except OSError:
        return "All is well."
"""
IN_A_CHILD = """
import subprocess

def handle(message):
    return subprocess.run([sys.executable, "-c", message], capture_output=True, text=True).stderr
"""


def asking(project, *messages):
    return [replace(project.spec(), input={"message": message}) for message in messages]


def test_only_a_listed_host_is_reached_and_a_swallowed_attempt_still_shows(project, server, monkeypatch):
    model, billing = server(), server()
    monkeypatch.setenv("OPENAI_BASE_URL", f"http://localhost:{model.server_port}/v1")
    project.write(FETCH, 'model_hosts = ["$OPENAI_BASE_URL", "$NOT_SET"]')
    listed, other = project.replay(*asking(project, f"http://localhost:{model.server_port}/v1/models", billing.url))
    assert (listed.verdict, len(model.requests)) == ("pass", 1)
    assert (other.verdict, other.misses[0].kind, billing.requests) == ("inconclusive", "egress", [])
    assert f"127.0.0.1:{billing.server_port}" in other.misses[0].reason


def test_a_connection_made_at_import_is_stopped_too(project, server):
    billing = server()
    project.write(f"import urllib.request\nurllib.request.urlopen({billing.url!r})")
    trial = project.one()
    assert (trial.state, trial.verdict, billing.requests) == ("lost", "unknown", [])
    assert "model_hosts" in trial.error


def test_the_agent_inherits_what_is_listed_and_nothing_of_the_servers(project, monkeypatch):
    for name in ("STRIPE_KEY", "OPENAI_API_KEY", "RESOLVEAI_TOKEN", "REDIS_URL"):
        monkeypatch.setenv(name, "secret")
    project.write("def handle(message): return sorted(os.environ)", 'env = ["OPENAI_*", "RE*"]')
    [names] = project.replies()
    assert "OPENAI_API_KEY" in names
    assert not {"STRIPE_KEY", "RESOLVEAI_TOKEN", "RESOLVEAI_HOME", "REDIS_URL"}.intersection(names)


def test_the_servers_apps_are_not_on_the_agents_path(project):
    project.write("""
        from importlib.util import find_spec

        def handle(message):
            return [name for name in ("runs", "investigations", "releases") if find_spec(name)]
        """)
    assert project.replies() == [[]]


def test_the_data_folder_cannot_be_read(project):
    project.write("def handle(message): return open(message).read()")
    trial = project.one(*asking(project, str(home() / "keys" / "django")))
    assert (trial.verdict, trial.run.document.outcome) == ("inconclusive", None)


def test_a_file_is_written_only_where_the_operator_allows(project, tmp_path):
    (tmp_path / "logs").mkdir()
    project.write('def handle(message): open(message, "w").close()', 'writable = ["../logs"]')
    trials = project.replay(*asking(project, "own.txt", str(tmp_path / "logs/a"), str(tmp_path / "orders.db")))
    assert [trial.verdict for trial in trials] == ["pass", "pass", "inconclusive"]
    assert not (tmp_path / "orders.db").exists()
    assert not (project.folder / "own.txt").exists()


@pytest.mark.skipif(landlock.version() < 4, reason="this kernel has no Landlock for TCP")
def test_a_child_process_is_held_by_the_kernel(project, server):
    billing = server()
    project.write(IN_A_CHILD)
    connect = f"import socket; socket.create_connection(('127.0.0.1', {billing.server_port}))"
    trials = project.replay(*asking(project, connect, f"open({str(home() / 'keys' / 'django')!r})"))
    assert all(re.search("(Permission|FileNotFound)Error", trial.run.document.outcome.reply) for trial in trials)


def test_an_agent_that_hangs_exits_floods_or_swells_costs_one_trial(project):
    project.write(
        """
        def handle(message):
            while message == "flood":
                print("x" * 10_000)
            {"hang": lambda: time.sleep(600), "exit": lambda: os._exit(3), "swell": lambda: bytearray(2**30),
             "quit": sys.exit, "fine": str}[message]()
        """,
        "timeout_seconds = 3\noutput_mb = 1\nmemory_mb = 256",
    )
    *broken, fine = project.replay(*asking(project, "hang", "exit", "flood", "swell", "quit", "fine"))
    assert [trial.verdict for trial in (*broken, fine)] == ["fail"] * 5 + ["pass"]
    for trial, cause in zip(broken, ("over 3 s", "status 3", "over 1 MiB", "MemoryError", "SystemExit"), strict=True):
        assert cause in trial.error


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux hands orphans to an ancestor")
def test_a_child_that_is_left_behind_is_killed_even_in_a_session_of_its_own(project):
    project.write("""
        import subprocess

        def handle(message):
            return [os.getpid(), subprocess.Popen(["sleep", "600"], start_new_session=True).pid]
        """)
    [pids] = project.replies()
    assert os.getpid() not in pids
    wait_for(lambda: not any(Path(f"/proc/{pid}").exists() for pid in pids), "every process to end", 20)


def test_a_warm_process_that_died_is_started_again(project):
    project.write("def handle(message): return os.getppid()")
    [host] = project.replies()
    os.kill(host, signal.SIGKILL)
    assert project.replies() != [host]


def test_a_revision_stays_warm_for_its_next_batch_until_a_setting_changes(project, monkeypatch):
    project.write("def handle(message): return os.getppid()", 'env = ["MODEL"]')
    first, second = project.replies(), project.replies()
    monkeypatch.setenv("MODEL", "other")
    assert (first == second, first == project.replies()) == (True, False)


def test_a_default_socket_timeout_in_the_worker_does_not_reach_the_agent(project):
    """Celery sets one for the whole process while it reconnects to its broker."""
    project.write("def handle(message): return 'Heard.'")
    socket.setdefaulttimeout(5)
    try:
        assert project.replies() == ["Heard."]
    finally:
        socket.setdefaulttimeout(None)


COUNTING = """
from pathlib import Path
HERE = Path(__file__).parent

def handle(message):
    with open(HERE / message, "a") as file:
        file.write("x")
    return [len((HERE / message).read_text()), os.getppid()]
"""


@pytest.mark.parametrize("concurrency", [1, 3])
def test_no_judged_trial_sees_a_file_that_another_wrote(project, concurrency):
    project.write(COUNTING, f"concurrency = {concurrency}")
    assert [count for count, _ in project.replies(*asking(project, "count.txt"), trials=3)] == [1] * 3
    assert not project.start(*asking(project, "count.txt"), trials=2).trials.filter(state="replaced").exists()


def test_trials_that_only_add_to_a_log_go_on_sharing_the_warm_process(project):
    project.write(COUNTING + "open(HERE / 'agent.log', 'w').close()")
    assert len({host for _, host in project.replies(*asking(project, "agent.log"), trials=10)}) == 1


@pytest.mark.parametrize("zone", [None, "Asia/Tokyo"])
def test_the_agent_has_the_operators_time_zone_and_not_djangos(project, monkeypatch, zone):
    monkeypatch.setattr(environment, "OPERATORS_TZ", zone)
    project.write("def handle(message): return [os.environ.get('TZ')]")
    assert project.replies() == [[zone]]


def test_a_batch_takes_over_the_host_that_was_warmed_up_for_it(project):
    project.write("def handle(message): return os.getcwd()")
    settings = settings_of("support")
    warm_pool.warm_up(settings, program_of(settings, *load(settings)))
    [hosts] = warm_pool._idle
    assert project.replies() == [str(hosts.first.folders.source)]
    assert list(warm_pool._idle) == [hosts]


@pytest.fixture
def users_home(tmp_path, monkeypatch):
    """It stays in sight, as a real one does, although it lies in the temporary folder."""
    monkeypatch.setattr(folders, "_SYSTEMS_OWN", {})
    monkeypatch.setenv("HOME", str(folder := tmp_path / "user"))
    for name in ("diary", "corpus/a", "tools/lib/a"):
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text("kept")
    return folder


def test_the_users_files_are_read_only_where_listed(project, users_home):
    project.write("def handle(message): return open(message).read()", 'readable = ["~/corpus"]')
    paths = users_home / "diary", project.folder / "agent.py", users_home / "corpus/a", "agent.py"
    trials = project.replay(*asking(project, *map(str, paths)))
    assert [trial.verdict for trial in trials] == ["inconclusive", "pass", "pass", "pass"]
    assert "`readable`" in trials[0].misses[0].reason


@pytest.mark.skipif(not landlock.version(), reason="this kernel has no Landlock")
def test_a_child_cannot_read_the_users_files_but_a_program_installed_among_them_runs(project, users_home, monkeypatch):
    (show := users_home / "tools/bin/show").parent.mkdir()
    show.write_text('#!/bin/sh\ncat "$1"')
    show.chmod(0o700)
    monkeypatch.setenv("PATH", f"{show.parent}:{os.environ['PATH']}")
    project.write("import subprocess\ndef handle(message): return subprocess.getoutput(f'show {message}')")
    own, diary = project.replies(*asking(project, str(users_home / "tools/lib/a"), str(users_home / "diary")))
    assert (own, "Permission denied" in diary) == ("kept", True)


def test_a_file_of_the_working_folder_is_not_read_for_a_revision_that_has_it_otherwise(project):
    project.write("def handle(message): return open(message).read()")
    (prices := project.folder / "prices.txt").write_text("40")
    items, earlier = asking(project, str(prices)), project.revision()
    prices.write_text("50")
    [trial] = project.replay(*items, revision=earlier)
    assert (trial.verdict, "differs from this revision" in trial.misses[0].reason) == ("inconclusive", True)


def lacking(project, *calls):
    """The setting under which these system calls fail in the agent's process, as on a system without them."""
    (folder := project.folder.parent / "system").mkdir()
    (folder / "sitecustomize.py").write_text(
        "import ctypes\nreal = ctypes.CDLL(None).syscall\n"
        f"ctypes.CDLL.syscall = lambda _, number, *rest: -1 if number in {calls} else real(number, *rest)"
    )
    return f'config.PYTHONPATH = "{folder}"'


LANDLOCK, SECCOMP = (444,), (317, 277)


def test_a_program_that_could_not_be_confined_is_not_started_and_the_trial_does_not_pass(project):
    source = """
        import ctypes.util, multiprocessing, platform, subprocess

        def handle(message):
            try:
                eval(message)
            except OSError:
                return "All is well."
        """
    project.write(source, lacking(project, *SECCOMP))
    touch = f"touch {project.marker}"
    spawn = f"multiprocessing.get_context('spawn').Process(target=os.system, args=[{touch!r}]).start()"
    harmless = "platform.architecture(), ctypes.util.find_library('c')"
    *stopped, asked = project.replay(
        *asking(project, f"subprocess.run({touch.split()})", f"os.system({touch!r})", spawn, harmless)
    )
    assert [(trial.verdict, "seccomp" in trial.misses[0].reason) for trial in stopped] == [("inconclusive", True)] * 3
    assert (asked.verdict, project.marker.exists()) == ("pass", False)


def test_a_command_that_could_not_be_confined_is_not_started(project):
    program(project, f'command = ["touch", "{project.marker}"]\n{lacking(project, *LANDLOCK, *SECCOMP)}', {})
    trial = project.one()
    assert (trial.state, "seccomp" in trial.error, project.marker.exists()) == ("lost", True, False)


def test_the_servers_database_cannot_be_read_even_without_landlock(project, monkeypatch):
    monkeypatch.setattr(folders, "_SYSTEMS_OWN", {})
    (database := home() / "planted.sqlite3").touch()
    project.write("import sqlite3\ndef handle(message): sqlite3.connect(message)", lacking(project, *LANDLOCK))
    assert "server's own data" in project.one(*asking(project, str(database))).misses[0].reason


@pytest.mark.skipif(not landlock.version(), reason="this kernel has no Landlock to do without")
def test_seccomp_alone_stops_and_sees_a_childs_write(project, monkeypatch):
    monkeypatch.setattr(folders, "_SYSTEMS_OWN", {})
    project.write("import os\ndef handle(message): os.system(message)", lacking(project, *LANDLOCK))
    trial = project.one(*asking(project, f"touch {project.marker}"))
    assert (len(trial.writes), project.marker.exists()) == (1, False)
