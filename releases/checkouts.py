"""Naming the source as it stands."""

from resolveai.kernel.errors import NotFound
from runs.replay.config import AgentSettings
from runs.replay.loading import load


def checked_out_commit(settings: AgentSettings) -> str | None:
    """The commit that the source folder is identical to, if any. Production knows a revision by that name."""
    try:
        head = load(settings, "HEAD").source
    except NotFound:
        return None
    return head.commit if head.tree == load(settings).source.tree else None
