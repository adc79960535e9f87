"""Throwaway PostgreSQL and Redis servers on loopback, which a test may kill and start again."""

import os
import shutil
import signal
import socket
import subprocess
import tempfile
import time
import uuid
from pathlib import Path

import psycopg
import pytest
import redis


def free_port():
    """Below the range that the system hands out, so that no client takes it while its server is down."""
    while True:
        port = 10_000 + int.from_bytes(os.urandom(2)) % 20_000
        try:
            socket.create_server(("127.0.0.1", port)).close()
        except OSError:
            continue
        return port


def wait_for(condition, what, seconds=90, pause=0.05):
    """The condition's first true value. `what` may be a function, to describe the state at the time of giving up."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, f"gave up waiting for {what() if callable(what) else what}"
        time.sleep(pause)
    return value


def find_program(name):
    found = shutil.which(name) or max(Path("/usr/lib/postgresql").glob(f"*/bin/{name}"), default=None)
    if found is None:
        give_up = pytest.fail if os.environ.get("RESOLVEAI_TEST_REQUIRE_SERVERS") else pytest.skip
        give_up(f"{name} is not installed")
    return str(found)


class Server:
    def __init__(self, within=None):
        self.folder = Path(tempfile.mkdtemp(prefix="resolveai-server-", dir=within))
        self.port = free_port()

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *_):
        self.crash()
        shutil.rmtree(self.folder)

    def start(self):
        self.process = self.launch()
        wait_for(self.revive, type(self).__name__)

    def revive(self):
        """Start it again if it has exited, as a service manager would. Says whether it answers."""
        if self.process.poll() is not None:
            self.process = self.launch()
        return self.answers()

    def restart(self):
        self.crash()
        self.start()


class PostgreSQL(Server):
    def __init__(self, within=None, *, durable=True):
        self.program, initdb = find_program("postgres"), find_program("initdb")
        super().__init__(within)
        self.settings = {"fsync": "on" if durable else "off", "max_connections": 200, "unix_socket_directories": ""}
        self.settings |= {"min_wal_size": "4MB", "max_wal_size": "32MB", "listen_addresses": "127.0.0.1"}
        # A DBA may choose this. The product must then ask for the level that it needs.
        self.settings["default_transaction_isolation"] = "repeatable read"
        self.options = {"cwd": self.folder, "stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        if os.geteuid() == 0:  # PostgreSQL refuses to run as root
            self.options["user"] = "nobody"
            shutil.chown(self.folder, "nobody")
        flags = ["--username=postgres", "--auth=trust", "--no-sync", "--encoding=UTF8", "--wal-segsize=1"]
        subprocess.run([initdb, *flags, self.folder], check=True, **self.options)

    def url(self, database="postgres"):
        return f"postgres://postgres@127.0.0.1:{self.port}/{database}"

    def new_database(self):
        name = f"d{uuid.uuid4().hex}"
        with psycopg.connect(self.url(), autocommit=True) as connection:
            connection.execute(f"CREATE DATABASE {name}")
        return self.url(name)

    def launch(self):
        settings = [f"--{name}={value}" for name, value in self.settings.items()]
        return subprocess.Popen([self.program, "-D", self.folder, "-p", str(self.port), *settings], **self.options)

    def answers(self):
        try:
            psycopg.connect(self.url()).close()
        except psycopg.OperationalError:
            return False
        return True

    def crash(self):
        """Immediate shutdown: no checkpoint, so the next start recovers from the write-ahead log."""
        self.process.send_signal(signal.SIGQUIT)
        self.process.wait()


class Redis(Server):
    def __init__(self):
        self.program = find_program("redis-server")
        super().__init__()
        self.client = redis.Redis("127.0.0.1", self.port, retry=None)

    def url(self):
        return f"redis://127.0.0.1:{self.port}/0"

    def launch(self):
        command = [self.program, "--bind", "127.0.0.1", "--port", str(self.port), "--save", "", "--dir", self.folder]
        return subprocess.Popen(command, stdout=subprocess.DEVNULL)

    def answers(self):
        try:
            return self.client.ping()
        except redis.RedisError:
            return False

    def crash(self):
        self.process.kill()
        self.process.wait()
