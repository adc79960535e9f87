"""Asking for a diagnosis. The case page shows the answer."""

from django.utils.translation import gettext_lazy as _

from investigations.diagnosis.services import request_diagnosis
from investigations.models import Investigation
from resolveai.console.actions import Action, button_on
from runs.evaluation.running import model_is_set


@button_on(Investigation)
class Diagnose(Action[Investigation]):
    slug = "diagnose"
    label = _("Ask for a diagnosis")
    explanation = _(
        "A redacted part of the run goes to the operator's model. Its answer is a draft, and decides nothing."
    )
    done = _("The model was asked. Its answer will appear on this page.")
    permission = "diagnosis.request_diagnosis"

    @classmethod
    def offered(cls, row: Investigation) -> bool:
        return model_is_set() and row.run.document is not None

    def perform(self) -> None:
        request_diagnosis(self.row, by=self.user)
