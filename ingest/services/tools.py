"""Filling an agent's tool table from runs whose source knows nothing of effects."""

from collections.abc import Sequence

from contracts.run import RunDocument
from ingest.mapping.effects import guess_effects
from kernel.ledger import automatic
from runs.selectors import tool_effects
from runs.services.identities import register_agent

MAX_TOOLS = 1000
"""A sender that puts ids in its span names must not fill the table. Tools that are not in it are writes."""


def learn_tools(runs: Sequence[RunDocument]) -> None:
    """A tool that is in the table stays as it is, so a QA owner's edit holds."""
    for agent in {run.agent for run in runs}:
        guessed, known = guess_effects(run for run in runs if run.agent == agent), tool_effects(agent)
        if new := [name for name in guessed if name not in known][: max(MAX_TOOLS - len(known), 0)]:
            with automatic() as ledger:
                row = register_agent(agent)
                for name in new:
                    row.tools.get_or_create(name=name, defaults={"effect": guessed[name], "guessed": True})
                ledger.record("agent.tools_guessed", row, effects={name: guessed[name] for name in new})
