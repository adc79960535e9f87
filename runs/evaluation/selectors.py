"""Reading evaluators and their results."""

from resolveai.kernel.hashing import digest
from runs.evaluation import checks
from runs.models import Agent
from runs.selectors import tool_effects


def evaluator_versions(agent: Agent) -> dict[str, str]:
    """Everything but the contract that decides this agent's verdicts. Evidence is bound to it."""
    rules = Agent.objects.values_list("rules", flat=True).get(pk=agent.pk)
    return {"built_in": checks.VERSION, "rules": digest([rules, tool_effects(agent.name)])[:16]}
