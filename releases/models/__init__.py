from releases.models.comparisons import Comparison
from releases.models.evidence import Evidence, SigningKey
from releases.models.releases import Recurrence, ReleaseCandidate, WriteBack
from releases.models.remediations import Remediation
from releases.models.standards import Baseline, PolicyVersion

__all__ = [
    "Baseline",
    "Comparison",
    "Evidence",
    "PolicyVersion",
    "Recurrence",
    "ReleaseCandidate",
    "Remediation",
    "SigningKey",
    "WriteBack",
]
