"""What a revision is made of."""

import re

from kernel.documents import Document

MODEL_SWAP = "RESOLVEAI_MODEL_SWAP"
"""The setting by which the gateway asks another model than the agent does: `new`, or `old=new,old=new`."""


class RevisionSource(Document):
    """Says which code and configuration to load."""

    ref: str | None = None
    """What was asked for: a git ref or a name in resolveai.toml. None is the source as it stood."""
    commit: str | None = None
    tree: str | None = None
    """The digest of the source files. None for a revision that only a recorded run has named."""
    config: dict[str, str] = {}
    overrides: dict[str, str] = {}
    """The part of `config` that the caller chose, and resolveai.toml did not."""
    entry: str | None = None
    """Set where the revision was loaded, and dropped when it crosses the network, which must not name a command."""
    packages: str | None = None
    """The digest of what was installed for the agent's interpreter, where the revision was loaded."""
    versions: dict[str, str] = {}
    """Of the installed Python packages that the source imports, when it was first loaded. They identify nothing."""


def revision_label(name: str, commit: str | None, fingerprint: str) -> str:
    """A revision's name with its commit, since a branch soon means other code, and `HEAD` tells a reader nothing."""
    if commit:
        short = commit[:12]
        name = re.sub(r"^(HEAD\b|@)\S*( at \w+)?", short, name).replace(commit, short)
        name = name if short in name else f"{name} at {short}"
    return f"{name} ({fingerprint[:8]})" if fingerprint else name
