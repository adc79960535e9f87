"""What a revision is made of."""

from resolveai.kernel.documents import Document


class RevisionSource(Document):
    """Says which code and configuration to load. It never holds a command."""

    ref: str | None = None
    config: dict[str, str] = {}
