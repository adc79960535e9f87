from django.urls import path
from rest_framework.response import Response

from contracts.run import Name
from ingest.mapping.scores import Score, as_check
from ingest.services.feedback import give_feedback
from kernel.api.endpoint import Endpoint, operation
from kernel.documents import View


class Feedback(Score, kw_only=True):
    run: Name
    """A run's id, or a trace's."""


class FeedbackReceipt(View):
    run: str
    status: str


class FeedbackEndpoint(Endpoint):
    @operation(200, 201, permission="ingest.give_feedback", returns=FeedbackReceipt)
    def post(self, body: Feedback) -> Response:
        """Add a user's vote or a score to a run. One that fails opens an investigation. 200 if it was known."""
        run, new = give_feedback(body.run, body, by=self.user)
        return Response(FeedbackReceipt(run.key, as_check(body).status), 201 if new else 200)


urlpatterns = [path("feedback/", FeedbackEndpoint.as_view())]
