"""Agents that are programs, in any language: a command for each turn, or an HTTP service for each trial."""

import http.client
import json
import os
import shutil
import socket
import subprocess
import sys
import time
from pathlib import Path

from resolveai_sdk.providers import routes
from resolveai_sdk.replay import bodies, subprocesses
from resolveai_sdk.replay.protocol import Channel, Finished, Job, Setup, Started
from resolveai_sdk.replay.sandbox import UNCONFINED, Sandbox
from resolveai_sdk.run import milliseconds_since
from resolveai_sdk.values import Json

_LOOPBACK = ("127.0.0.1", "::1")
_TAIL_BYTES = 2000
_NODE_PRELOAD = Path(__file__).with_name("preload.cjs")


class Launcher:
    def __init__(self, setup: Setup, sandbox: Sandbox) -> None:
        self._settings, self._setup, self._sandbox = setup.launcher, setup, sandbox

    def prepare(self) -> None:
        """Build the revision and find its program, before any trial. Exits with the reason if that fails."""
        if not self._sandbox.holds_programs:
            sys.exit(f"The `command` was not started. {UNCONFINED}")
        scratch = self._sandbox.notes.scratch
        # An editable install would lead a Python program back to the folder that the copy was taken from.
        os.environ["PYTHONPATH"] = os.pathsep.join(path for path in sys.path if path.startswith(scratch))
        tools = [str(folder / "node_modules/.bin") for folder in (Path.cwd(), *Path.cwd().parents)]
        path = [*filter(os.path.isdir, tools), *self._setup.path, os.environ.get("PATH", os.defpath)]
        os.environ["PATH"] = os.pathsep.join(path)
        if build := self._settings.get("build"):
            status = subprocess.call(self._resolved(build, "build"))
            stops = [stop.reason for stop in self._sandbox.notes.take_stops()]
            if status:
                sys.exit("\n".join((f"`build` exited with status {status}.", *stops)))
        self._command = self._resolved(self._settings["command"], "command")

    def play(self, channel: Channel, job: Job) -> None:
        routes.enter(job.gateway_url, job.variables)
        subprocesses.claim(self._sandbox.notes)
        os.environ.update(self._variables(job))
        program = (
            Service(self._command, self._settings["request"], self._sandbox) if "request" in self._settings else None
        )
        channel.send(Started({}))
        while turn := channel.receive():
            body = json.dumps(bodies.request(self._settings.get("input"), turn.input, turn.history)).encode()
            run, began = {"id": "-", "agent": job.agent, "input": turn.input}, time.perf_counter()
            try:
                output = program.ask(body) if program else _run(self._command, body)
                run["outcome"] = {"reply": bodies.reply(output.decode(errors="replace"), self._settings.get("reply"))}
            except bodies.ProgramError as error:
                run["error"] = {"type": type(error).__name__, "message": str(error)}
            for stop in self._sandbox.notes.take_stops(os.getpid()):
                channel.send(stop)
            channel.send(Finished(run | {"duration_ms": milliseconds_since(began)}, [], hooked=False, lines={}))

    def _resolved(self, command: list[str], key: str) -> list[str]:
        """A program that is no part of the source, such as one in a virtual environment, is found in the original."""
        name, *arguments = command
        if not (found := shutil.which(name) or shutil.which(str(Path(self._setup.original, name)))):
            sys.exit(f"There is no program {name}. Install it, or correct `{key}` in resolveai.toml.")
        return [found, *arguments]

    def _variables(self, job: Job) -> dict[str, str]:
        sink = self._setup.telemetry
        told = {
            "gateway": job.gateway_url,
            "hosts": [f"{host}:{port}" for host, port in self._setup.model_hosts],
            "clock": job.clock if self._setup.recorded_clock else None,
        }
        exporters = {name: sink for name in os.environ if name.startswith("OTEL_") and name.endswith("_ENDPOINT")}
        return exporters | {
            "OTEL_EXPORTER_OTLP_ENDPOINT": sink,
            "NODE_OPTIONS": f"--require {json.dumps(str(_NODE_PRELOAD))} {os.environ.get('NODE_OPTIONS', '')}",
            "RESOLVEAI_PRELOAD": json.dumps(told),
            "npm_config_cache": os.environ["TMPDIR"],
        }


class Service:
    """An agent that is an HTTP service. It is started for one trial, and so shares nothing with another."""

    def __init__(self, command: list[str], request: Json, sandbox: Sandbox) -> None:
        self._request, self._holder = request, socket.socket()
        # Bound and not listening, this keeps the port from other trials and leaves it to the service.
        self._holder.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        self._holder.bind((_LOOPBACK[0], 0))
        self._port = self._holder.getsockname()[1]
        sandbox.allow((host, self._port) for host in _LOOPBACK)
        self._log = Path(os.environ["TMPDIR"], "service.log")
        with self._log.open("wb") as log:
            self._process = subprocess.Popen(
                [word.replace("$PORT", str(self._port)) for word in command],
                env=os.environ | {"PORT": str(self._port)},
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
            )

    def ask(self, body: bytes) -> bytes:
        connection = self._connect()
        headers = {"Content-Type": "application/json", "Accept": "*/*"}
        headers |= {name: os.path.expandvars(value) for name, value in self._request.get("headers", {}).items()}
        try:
            connection.request("POST", self._request.get("path", "/"), body, headers)
            response = connection.getresponse()
            content = response.read()
        except (OSError, http.client.HTTPException) as error:
            raise self._failure(f"broke off its response ({error!r})") from None
        finally:
            connection.close()
        if response.status >= 300:
            raise self._failure(f"answered with HTTP {response.status}: {_tail(content)}")
        return content

    def _connect(self) -> http.client.HTTPConnection:
        """The trial's time limit ends this wait."""
        while self._process.poll() is None:
            for host in _LOOPBACK:
                connection = http.client.HTTPConnection(host, self._port)
                try:
                    connection.connect()
                except OSError:
                    continue
                return connection
            time.sleep(0.02)
        raise self._failure(f"exited with status {self._process.returncode}, and does not listen on $PORT")

    def _failure(self, what: str) -> bodies.ProgramError:
        return bodies.ProgramError(f"The service {what}.\n{_tail(self._log.read_bytes())}".strip())


def _run(command: list[str], body: bytes) -> bytes:
    done = subprocess.run(command, input=body + b"\n", capture_output=True)
    if done.returncode:
        raise bodies.ProgramError(f"It exited with status {done.returncode}.\n{_tail(done.stderr)}".strip())
    return done.stdout


def _tail(output: bytes) -> str:
    return output[-_TAIL_BYTES:].decode(errors="replace").strip()
