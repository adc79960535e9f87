"""A dataset version as pytest tests: `pytest --resolveai-agent support`.

It calls the `resolveai` command, so the server's packages stay off the agent's import path.
"""

import json
import shlex
import subprocess
from collections import defaultdict
from collections.abc import Generator, Iterator
from functools import cached_property
from typing import Any

import pytest

_OPTIONS = {
    "agent": ("", "Run this agent's dataset as tests."),
    "dataset": ("regressions", "NAME or NAME@VERSION."),
    "trials": ("1", "Trials of each item. All must pass."),
    "command": ("resolveai", "How to start resolveai."),
}


def pytest_addoption(parser: pytest.Parser) -> None:
    for name, (default, description) in _OPTIONS.items():
        parser.getgroup("resolveai").addoption(f"--resolveai-{name}", help=description)
        parser.addini(f"resolveai_{name}", description, default=default)


def pytest_configure(config: pytest.Config) -> None:
    if _option(config, "agent"):
        config.addinivalue_line("markers", "resolveai: an item of a ResolveAI dataset")
        config.pluginmanager.register(_Collecting())


class _Collecting:
    @pytest.hookimpl(wrapper=True)
    def pytest_make_collect_report(
        self, collector: pytest.Collector
    ) -> Generator[None, pytest.CollectReport, pytest.CollectReport]:
        report = yield
        if isinstance(collector, pytest.Session):
            report.result.append(Dataset.from_parent(collector, name="resolveai", nodeid="resolveai"))
        return report


class Dataset(pytest.Collector):
    def collect(self) -> Iterator["DatasetItem"]:
        items = self._run("dataset", "show")["items"]
        if not items:
            raise self.CollectError("The dataset has no items, so there is nothing to test.")
        for item in items:
            name = f"held-out-{item['id']}" if item["role"] == "held_out" else item["key"]
            test = DatasetItem.from_parent(self, name=name, dataset=self, item=item)
            test.add_marker("resolveai")
            test.extra_keyword_matches.update([] if item["role"] == "held_out" else item["tags"])
            if item["capability"] or item["quarantined"]:
                test.add_marker(pytest.mark.xfail(reason="it reports, and does not block", strict=False))
            yield test

    @cached_property
    def replayed(self) -> dict[str, list[dict[str, Any]]] | str:
        """Trials by item, or why there are none. The first test runs them all, in one batch."""
        try:
            replay = self._run("replay", "--trials", _option(self.config, "trials"))
        except self.CollectError as error:
            return str(error)
        by_item = defaultdict(list)
        for trial in replay["trials"]:
            by_item[trial["item"]].append(trial)
        return by_item

    def _run(self, *arguments: str) -> Any:
        command, agent, dataset = (_option(self.config, name) for name in ("command", "agent", "dataset"))
        line = [*shlex.split(command), *arguments, f"--agent={agent}", f"--dataset={dataset}", "--json"]
        try:
            done = subprocess.run(line, cwd=self.config.rootpath, capture_output=True, stdin=subprocess.DEVNULL)
        except OSError as error:
            raise self.CollectError(f"{command} cannot be run ({error.strerror}). Set --resolveai-command.") from None
        if done.returncode:
            raise self.CollectError(done.stderr.decode(errors="replace").strip())
        return json.loads(done.stdout)


class DatasetItem(pytest.Item):
    def __init__(self, *, dataset: Dataset, item: dict[str, Any], **node: Any) -> None:
        super().__init__(**node)
        self._dataset, self._item = dataset, item

    def runtest(self) -> None:
        replayed = self._dataset.replayed
        if isinstance(replayed, str):
            pytest.fail(replayed, pytrace=False)
        trials = replayed[self._item["content"]]
        others = [trial for trial in trials if trial["verdict"] != "pass"]
        if others or not trials:
            summary = f"{len(trials) - len(others)} of {len(trials)} trials passed"
            details = [] if self._item["role"] == "held_out" else [self._item["title"], *map(_describe, others)]
            pytest.fail("\n".join([summary, *details]), pytrace=False)

    def reportinfo(self) -> tuple[Any, int, str]:
        return self.path, 0, self.nodeid


def _describe(trial: dict[str, Any]) -> str:
    causes = [*(miss["reason"] for miss in trial["misses"]), trial["error"]]
    calls = ", ".join(trial["tools"]) or "no tool"
    return " ".join([f"Run {trial['run']} is `{trial['verdict']}`, after calling {calls}.", *filter(None, causes)])


def _option(config: pytest.Config, name: str) -> str:
    return str(config.getoption(f"resolveai_{name}") or config.getini(f"resolveai_{name}"))
