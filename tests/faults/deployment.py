"""The product as an operator runs it: real `serve` and `worker` processes around one data folder."""

import json
import os
import sqlite3
import subprocess
import sys
from contextlib import closing, suppress
from pathlib import Path

import httpx
import psycopg

from tests.faults.servers import free_port, wait_for

ROOT = Path(__file__).parents[2]


class Process:
    """`resolveai serve` or `resolveai worker`. Each prints one line on stdout when it is ready."""

    def __init__(self, deployment, arguments, env):
        self.deployment, self.arguments, self.env = deployment, arguments, env
        name = f"{arguments[0]}-{len(deployment.processes)}"
        self.output, self.log = deployment.folder / f"{name}.out", deployment.folder / f"{name}.log"
        self.launch()

    def launch(self):
        with self.output.open("w") as output, self.log.open("a") as log:
            command = ["-m", self.deployment.main, *self.arguments]
            self.popen = self.deployment.popen(command, self.env, stdout=output, stderr=log)

    def ready(self):
        wait_for(lambda: self.output.read_text() or self.popen.poll() is not None, self.log.read_text)
        assert self.popen.poll() is None, self.log.read_text()
        return self

    def revive(self):
        if self.popen.poll() is not None:
            self.launch()

    def kill(self):
        self.popen.kill()
        self.popen.wait()

    def stop(self):
        self.popen.terminate()
        return self.popen.wait(60)

    def logged(self):
        return [json.loads(line) for line in self.log.read_text().splitlines() if line.startswith("{")]


class Deployment:
    main = "resolveai"

    def __init__(self, folder, *, home=None, **env):
        folder.mkdir(parents=True, exist_ok=True)
        self.folder, self.home, self.processes = folder, home or folder / "home", []
        ours = ("DATABASE_URL", "REDIS_URL", "RESOLVEAI_", "DJANGO_")
        self.env = {name: value for name, value in os.environ.items() if not name.startswith(ours)}
        self.env |= {"RESOLVEAI_HOME": str(self.home), "PYTHONPATH": f"{ROOT}{os.pathsep}{ROOT}/sdk"} | env

    def __enter__(self):
        return self

    def __exit__(self, *_):
        for process in self.processes:
            process.popen.terminate()
        for process in self.processes:
            with suppress(subprocess.TimeoutExpired):
                process.popen.wait(5)
            process.kill()

    def popen(self, arguments, env=None, **options):
        command = [sys.executable, *map(str, arguments)]
        env = self.env | (env or {})
        return subprocess.Popen(command, cwd=self.folder, env=env, stdin=subprocess.DEVNULL, text=True, **options)

    def python(self, *arguments, expect=0, **env):
        process = self.popen(arguments, env, stdout=subprocess.PIPE, stderr=subprocess.PIPE)
        output, errors = process.communicate()
        assert process.returncode == expect, output + errors
        return errors if expect == 2 else output

    def run(self, *arguments, **options):
        """A command's stdout or, if it is expected to fail with status 2, its stderr."""
        return self.python("-m", "resolveai", *arguments, **options)

    def call(self, function, *arguments, **env):
        """Call `module:function` on this deployment's data, in a process of its own. Returns its result."""
        return json.loads(self.python("-m", "tests.faults.inside", function, json.dumps(arguments), **env))

    def start(self, *arguments, **env):
        self.processes.append(Process(self, arguments, env))
        return self.processes[-1]

    def serve(self, *arguments, **env):
        port = free_port()
        server = self.start("serve", "--port", port, *arguments, **env)
        server.url = f"http://127.0.0.1:{port}"
        return server

    def tokens(self, *roles):
        return self.call("tests.faults.inside:make_tokens", *roles)

    def connect(self):
        if url := self.env.get("DATABASE_URL"):
            return closing(psycopg.connect(url, autocommit=True))
        return closing(sqlite3.connect(self.home / "resolveai.sqlite3", timeout=60, isolation_level=None))

    def sql(self, query):
        with self.connect() as connection:
            return connection.execute(query).fetchall()

    def errors(self):
        lines = (line for process in self.processes for line in process.logged())
        return [line for line in lines if line["level"] in {"error", "critical"}]


def client(server, token=None, **options):
    headers = {"Authorization": f"Bearer {token}"} if token else {}
    return httpx.Client(base_url=server.url, headers=headers, timeout=90, trust_env=False, **options)
