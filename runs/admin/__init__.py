"""The console's pages for agents, scenarios, runs, evaluators and replays."""

from runs.admin import agents, batches, evaluators, rules, run_actions, runs, scenarios, trends

__all__ = ["agents", "batches", "evaluators", "rules", "run_actions", "runs", "scenarios", "trends"]
