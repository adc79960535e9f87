from django.urls import path

from evaluation.api import AgentQuery
from evaluation.calibration import Calibration, calibrations
from investigations.api import VisibleInvestigation
from investigations.diagnosis.selectors import (
    DiagnosisSummary,
    diagnosis_calibrations,
    summarize_diagnosis,
    visible_diagnoses,
)
from investigations.diagnosis.services import request_diagnosis
from kernel.api.endpoint import Endpoint, Page, PageQuery, operation
from runs.selectors import agent_named


class Diagnoses(Endpoint):
    def get(self, investigation: VisibleInvestigation, query: PageQuery) -> Page[DiagnosisSummary]:
        """Each diagnosis of an investigation with its request and response, newest first."""
        return self.page(query, visible_diagnoses(self.user).filter(investigation=investigation), summarize_diagnosis)

    @operation(202)
    def post(self, investigation: VisibleInvestigation) -> DiagnosisSummary:
        """Ask the model for a diagnosis. 409 if the operator has set none."""
        return summarize_diagnosis(request_diagnosis(investigation, by=self.user))


class CalibrationReport(Endpoint):
    @operation(permission="evaluation.view_label")
    def get(self, query: AgentQuery) -> list[Calibration]:
        """Each evaluator version and the diagnosis, measured against reviews and labels."""
        agent = agent_named(query.agent, self.user)
        return [*calibrations(agent, self.user), *diagnosis_calibrations(agent, self.user)]


urlpatterns = [
    path("investigations/<int:id>/diagnoses/", Diagnoses.as_view()),
    path("reports/calibration/", CalibrationReport.as_view()),
]
