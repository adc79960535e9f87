"""The checks that need neither a model nor the team's own code."""

VERSION = "3"
"""Evidence is bound to this. Raise it whenever a check's rule changes."""

OWN_NAMES = frozenset(
    {
        *("outcome", "state", "reply_fact", "required_action", "no_other_writes", "forbidden_action", "call_order"),
        *("reply_given", "reply_field", "unfounded_figure", "forbidden_phrase"),
        *("crash", "cut_off", "tool_error", "loop", "empty_reply", "sla", "token_budget"),
        *("contract", "built_in", "rules", "screening", "label", "diagnosis"),
    }
)
"""Names that a team's evaluator may not take."""
