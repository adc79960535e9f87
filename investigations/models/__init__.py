from investigations.models.candidates import DEFAULT_DATASET, Candidate, ItemRole, Origin, Traits
from investigations.models.investigations import Investigation, Review, Severity, Trigger

__all__ = [
    "DEFAULT_DATASET",
    "Candidate",
    "Investigation",
    "ItemRole",
    "Origin",
    "Review",
    "Severity",
    "Traits",
    "Trigger",
]
