"""What holds for every run of an agent, whatever its scenario."""

from resolveai.kernel.documents import Document
from runs.format import Count, Milliseconds


class AgentRules(Document):
    sla_ms: Milliseconds | None = None
    token_budget: Count | None = None
