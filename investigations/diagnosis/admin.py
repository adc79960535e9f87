"""Asking for a diagnosis. The investigation's page shows the answer."""

from django.utils.translation import gettext_lazy as _

from evaluation.admin.calibration import calibrates
from evaluation.execution import model_is_set
from investigations.diagnosis.selectors import measure_diagnoses
from investigations.diagnosis.services import request_diagnosis
from investigations.models import Investigation
from kernel.console.actions import Action, button_on

calibrates(measure_diagnoses)


@button_on(Investigation)
class Diagnose(Action[Investigation]):
    slug = "diagnose"
    label = _("Ask for a diagnosis")
    explanation = _(
        "A redacted part of the run goes to the operator's model. Its answer is a draft, and decides nothing."
    )
    done = _("The model was asked. Reload this page in a moment to see its answer.")
    permission = "diagnosis.request_diagnosis"

    @classmethod
    def offered(cls, row: Investigation) -> bool:
        return model_is_set() and row.run.document is not None

    def perform(self) -> None:
        request_diagnosis(self.row, by=self.user)
