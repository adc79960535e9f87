"""What `resolveai gate --server` calls while it runs a release's trials."""

from rest_framework.request import Request
from rest_framework.response import Response

from releases.requests import LeasedTrials, LeaseRequest, Transcripts
from releases.selectors import release_numbered
from releases.services.remote import lease_trials, submit_transcripts
from resolveai.api.endpoint import Endpoint
from resolveai.api.schema import operation


class LeaseEndpoint(Endpoint):
    @operation({200: LeasedTrials}, body=LeaseRequest)
    def post(self, request: Request, id: int) -> Response:
        """Renew this runner's leases and take more trials. They come without their contracts."""
        return Response(lease_trials(release_numbered(id, self.user), self.body(LeaseRequest), by=self.user))


class TranscriptsEndpoint(Endpoint):
    @operation({204: None}, body=Transcripts)
    def post(self, request: Request, id: int) -> Response:
        """Hand in what happened in leased trials, for the server to judge."""
        submit_transcripts(release_numbered(id, self.user), self.body(Transcripts).transcripts, by=self.user)
        return Response(status=204)
