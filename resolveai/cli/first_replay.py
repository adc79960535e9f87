"""The part of `resolveai init` that needs the local data: what recorded runs show, and a first replay."""

import os
import shlex
from collections.abc import Iterable, Iterator

from contracts.activity import Activity
from contracts.checks.reply import has_reply
from contracts.run import RunDocument
from kernel.errors import Problem
from replay.batches.lifecycle import start_batch
from replay.batches.plans import latest_runs, plan_of_runs
from replay.config import AgentSettings
from replay.models import Batch
from replay.runner.pool import try_agent
from replay.selectors import explanation, standing_trials
from replay.sources.git import top_level
from replay.sources.revisions import resolve_revision, runnable
from replay.sources.snapshots import keep_folder
from resolveai.cli.local import open_data
from runs.models import Agent, Run

_RUNS_READ = 20


class LocalData:
    def __init__(self) -> None:
        self._operator = open_data()

    def models_by_agent(self) -> dict[str, set[str]]:
        return {name: _models(_newest(name)) for name in Agent.objects.values_list("name", flat=True)}

    def gaps(self, agent: str) -> Iterator[str]:
        """Sentences on what the agent's recorded runs lack."""
        finished = [run for run in _newest(agent) if run.error is None and not run.partial]
        if finished and not any(has_reply(Activity(run, {})) for run in finished):
            yield (
                "The recorded runs have no reply, so no guard can check what the customer is told. Left to do: return "
                "the reply from the agent's function, or pass it to `resolveai.outcome(reply=...)`. For traces, turn "
                "on the capture of message content. Then record again."
            )

    def keep_source(self, settings: AgentSettings) -> None:
        keep_folder(settings.name, settings)

    def try_replay(self, settings: AgentSettings) -> Iterator[str]:
        """Sentences on how it went, and on what is left to do."""
        name = shlex.quote(settings.name)
        again = f"run `resolveai replay --agent {name} --last 1`."
        if settings.env and not any(map(os.environ.get, settings.env)):
            yield f"Left to do: set the model's key ({', '.join(settings.env)}), and {again}"
            return
        try:
            if not (agent := Agent.objects.filter(name=settings.name, runs__isnull=False).first()):
                try_agent(settings)
                yield f"The agent loads. Left to do: record or import a run, and {again}"
                return
            [run] = latest_runs(agent, self._operator, 1)
            plan = plan_of_runs([run], resolve_revision(agent, by=self._operator), 1)
            [trial] = standing_trials(start_batch(agent, plan, by=self._operator, purpose=Batch.ONE_OFF))
        except Problem as problem:
            yield f"{problem.message}\nLeft to do: mend that, and {again}"
            return
        if trial.error or trial.misses:
            yield f"A replay of {run.key} did not get through. {explanation(trial)}\nLeft to do: mend that, and {again}"
        else:
            yield f"A replay of {run.key} got through. It called {', '.join(trial.tools) or 'no tool'}."
        recorded, replayed = _models([run.document]), _models([trial.run.document] if trial.run else [])
        if recorded and replayed and recorded.isdisjoint(replayed):
            yield (
                f"The replay asked {', '.join(sorted(replayed))}, and the run {', '.join(sorted(recorded))}. "
                'If a variable chooses the model, give it in resolveai.toml, as in `config = { MODEL = "..." }`.'
            )
        if not (run.revision and runnable(run.revision)):
            kept = "HEAD" if top_level(settings.folder()) else "current"
            pin = f"resolveai release baseline --agent {name} --revision {kept}"
            yield f"The run names no commit. If this is the code that it ran, say so before you edit: `{pin}`."


def _models(runs: Iterable[RunDocument | None]) -> set[str]:
    return {step.model for run in runs if run for step in run.steps if step.model}


def _newest(agent: str) -> list[RunDocument]:
    newest = Run.objects.filter(agent__name=agent, origin=Run.Origin.RECORDED).select_related("payload").order_by("-pk")
    return [run.document for run in newest[:_RUNS_READ] if run.document]
