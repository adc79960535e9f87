"""What is known of an agent apart from its runs."""

from collections.abc import Mapping, Sequence

from contracts.rules import AgentRules, Rule
from contracts.run import Effect
from kernel.hashes import digest
from kernel.ledger import governed
from kernel.models import User
from kernel.names import check_agent_names
from runs.models import Agent
from runs.selectors import guessed_tools, tool_effects
from runs.services.identities import register_agent


def set_tool_effects(agent: str, effects: Mapping[str, Effect], *, by: User) -> None:
    with governed(by, "runs.configure_agent", agent=agent) as ledger:
        row, known, guessed = declare_agent(agent), tool_effects(agent), guessed_tools(agent)
        changed = {name: effect for name, effect in effects.items() if known.get(name) != effect or name in guessed}
        for name, effect in changed.items():
            row.tools.update_or_create(name=name, defaults={"effect": effect, "guessed": False})
        if changed:
            ledger.record("agent.tools_set", row, effects=changed)


def set_policy(agent: str, policy: Sequence[Rule], *, by: User, reason: str = "") -> None:
    """Replace the policy rules, and leave the agent's other rules as they are."""
    with governed(by, "runs.configure_agent", agent=agent):
        set_rules(agent, declare_agent(agent).rules.with_policy(policy), by=by, reason=reason)


def set_rules(agent: str, rules: AgentRules, *, by: User, reason: str = "") -> None:
    if rules.policy:
        from contracts.policy.checks import require_valid

        require_valid(rules.policy)
    with governed(by, "runs.configure_agent", agent=agent) as ledger:
        row = declare_agent(agent)
        if row.rules != rules:
            row.rules = rules
            row.save(update_fields=["rules"])
            ledger.record("agent.rules_set", row, reason=reason, content_hash=digest(rules))


def declare_agent(name: str) -> Agent:
    """The agent that a person names, which need not have sent a run yet."""
    check_agent_names([name])
    return register_agent(name)
