"""How often a fixed agent misses: a passing run's calls, played against the item of a failing run of its task.

    python -m tests.benchmarks.misses FOLDER

FOLDER holds tau-bench/ and tau2-bench/ (default ../shared/data). No model runs: the calls are the recorded ones.
With real reads, the tools of fixtures/airline are tried as in a trial, though in this process.
"""

import os
import sys
from collections import Counter, defaultdict
from pathlib import Path
from typing import NamedTuple

from contracts.assessment import Criteria, assess
from fixtures.airline.airline.agent import TOOLS
from ingest.mapping.effects import guess_effects
from replay.items.drafts import draft
from replay.items.recordings import fingerprint_of
from replay.items.turns import turn_contract, turns
from replay.runner.player.answers import Player
from replay.runner.player.reads import ReadOptions, RealReads
from resolveai_sdk.errors import describe
from resolveai_sdk.interception import Answer
from resolveai_sdk.replay.protocol import Called
from tests.contracts.public_runs import read_runs

POOLS = {
    "all trials": lambda task, failing, passing: [run for run in task if run is not failing],
    "all but the passing": lambda task, failing, passing: [run for run in task if run not in (failing, passing)],
    "none": lambda task, failing, passing: [],
}


class Tally(NamedTuple):
    pairs: int
    missed: int
    reads: int
    """Reads that were served, from a recording or by the real tool."""
    stale: int
    """Those of them whose result is not what the real environment gave the passing run."""


class Corpus:
    def __init__(self, *paths):
        imported = [each for path in paths for each in read_runs(path) if each.truth]
        self.runs = [each.run for each in imported]
        self.effects = guess_effects(self.runs)
        self.contracts = {each.run.id: each.truth.expect for each in imported}
        self.tasks = defaultdict(list)
        for run in self.runs:
            self.tasks[run.scenario].append(run)
        self.pairs = list(self._pairs())

    def _pairs(self):
        for task in self.tasks.values():
            verdicts = [assess(run, Criteria(self.contracts[run.id], self.effects)).verdict for run in task]
            for failing in (run for run, verdict in zip(task, verdicts, strict=True) if verdict == "fail"):
                for passing in (run for run, verdict in zip(task, verdicts, strict=True) if verdict == "pass"):
                    yield task, failing, passing

    def whole(self, pool, tools=None):
        replays = (
            (
                draft(failing, self.contracts[failing.id], self.effects, repeats=pool(task, failing, passing)),
                passing.steps,
            )
            for task, failing, passing in self.pairs
        )
        return self._tally(replays, tools)

    def one_turn(self, pool, tools=None):
        """The turn in which the failing run's writes part from the passing run's, against that run's turn."""
        return self._tally((self._cut(pool, *pair) for pair in self.pairs), tools)

    def own(self):
        return self._tally((draft(run, self.contracts[run.id], self.effects), run.steps) for run in self.runs)

    def plain(self):
        """Exact matching against the failing run's own calls, and nothing else."""
        calls = [[{_call(step) for step in _tools(run.steps)} for run in pair] for _, *pair in self.pairs]
        return Tally(len(calls), sum(not asked <= known for known, asked in calls), 0, 0)

    def _cut(self, pool, task, failing, passing):
        theirs, ours = self._writes_by_turn(passing), self._writes_by_turn(failing)
        shared = 0
        while shared < min(len(theirs), len(ours)) and theirs[shared][1] == ours[shared][1]:
            shared += 1
        turn, other = (
            w[shared][0] if shared < len(w) else len(turns(r)) - 1 for w, r in ((ours, failing), (theirs, passing))
        )
        contract = turn_contract(failing, self.contracts[failing.id], turn)
        item = draft(failing, contract, self.effects, repeats=pool(task, failing, passing), turn=turn)
        # The passing run's calls in its own turn, less the writes that the item's history has made already.
        made = sum(each < turn for each, _ in ours)
        start = self._after_writes(passing, made)
        span = turns(passing)[other]
        return item, passing.steps[
            max(start, span.start) if made == sum(t < other for t, _ in theirs) else start : span.stop
        ]

    def _writes_by_turn(self, run):
        return [
            (turn, _call(run.steps[position]))
            for turn, span in enumerate(turns(run))
            for position in span
            if self._wrote(run.steps[position])
        ]

    def _after_writes(self, run, count):
        return [0, *(position + 1 for position, step in enumerate(run.steps) if self._wrote(step))][count]

    def _wrote(self, step):
        return step.layer == "tool" and self.effects[step.name] == "write" and step.error is None

    def _tally(self, replays, tools=None):
        counts = Counter()
        for item, steps in replays:
            player = Player(item)
            reads = RealReads(item, player, ReadOptions())
            for step in _tools(steps):
                served = player.answer(Called(step.name, step.input))
                if tools and served.effect == "read" and (request := reads.begin(served)):
                    tried = [_run(tools[step.name], step.input if each is None else each) for each in request.arguments]
                    served = reads.settle(request.ticket, tried)
                if served.by == "miss":
                    break
                if served.effect == "read" and served.by in ("run", "pooled", "real"):
                    counts.update(reads=1, stale=_as_told(served) != _as_told(step))
            counts.update(pairs=1, missed=bool(player.misses))
        return Tally(*(counts[field] for field in Tally._fields))


def _run(tool, arguments):
    try:
        return Answer(tool(**arguments))
    except Exception as error:
        return Answer(error=describe(error))


def _as_told(call):
    """The benchmark gives the model an error as text."""
    return call.output, f"Error: {call.error['message']}" if isinstance(call.error, dict) else call.error


def _tools(steps):
    return [step for step in steps if step.layer == "tool" and not step.unanswered]


def _call(step):
    return step.name, fingerprint_of(step.input)


def main(folder):
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "tests.settings")  # A real answer is redacted.
    os.environ["AIRLINE_DATA"] = str(folder / "tau-bench")
    corpora = {
        "tau-bench airline": Corpus(folder / "tau-bench/gpt-4o-airline.json.gz"),
        "tau2-bench": Corpus(*sorted((folder / "tau2-bench").glob("*.json.gz"))),
    }
    print(f"{'runs':<19}{'item':<12}{'pooled from':<21}{'missed':>16}{'reads that differ':>20}")
    for name, corpus in corpora.items():
        real = [("whole run", corpus.whole), ("one turn", corpus.one_turn)] if "airline" in name else []
        rows = [(item, "none, real reads", tally(POOLS["none"], TOOLS)) for item, tally in real]
        rows += [("own run", "none", corpus.own()), ("plain", "none", corpus.plain())]
        rows += [("whole run", label, corpus.whole(pool)) for label, pool in POOLS.items()]
        rows += [("one turn", label, corpus.one_turn(pool)) for label, pool in POOLS.items()]
        for item, pool, (pairs, missed, reads, stale) in rows:
            share, differ = f"{missed}/{pairs} = {missed / pairs:.0%}", f"{stale}/{reads}"
            print(f"{name:<19}{item:<12}{pool:<21}{share:>16}{differ:>20}")


if __name__ == "__main__":
    main(Path(sys.argv[1] if len(sys.argv) > 1 else "../shared/data"))
