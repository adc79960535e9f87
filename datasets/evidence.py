"""This app's part of the case evidence projection."""

from django.utils.translation import gettext as _
from msgspec.structs import replace

from datasets.models import DatasetVersion
from investigations.evidence.package import DatasetPart
from investigations.evidence.projection import Parts


def add_dataset_version(parts: Parts) -> None:
    candidate = parts.improvement.candidate
    if candidate is None:
        return
    holding = DatasetVersion.objects.filter(items__candidate=candidate.id).order_by("number")
    first, latest = holding.first(), holding.select_related("dataset").last()
    if first and latest:
        parts.subjects.append(first)
        parts.improvement = replace(
            parts.improvement,
            improvement="awaiting_verification",
            next_action=_("An engineer proposes a remediation and verifies it."),
            dataset_version=DatasetPart(
                latest.pk, latest.dataset.name, latest.number, str(latest.state), latest.digest
            ),
        )
