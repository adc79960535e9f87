"""OTLP/HTTP. A reply has the request's encoding, and a refusal is a `google.rpc.Status`."""

import json
from collections.abc import Callable
from typing import Any, ClassVar

from django.http import HttpRequest, HttpResponse
from google.protobuf import json_format
from google.protobuf.message import Message
from google.rpc.error_details_pb2 import ErrorInfo
from google.rpc.status_pb2 import Status
from opentelemetry.proto.collector.logs.v1.logs_service_pb2 import ExportLogsServiceResponse
from opentelemetry.proto.collector.trace.v1.trace_service_pb2 import ExportTraceServiceResponse
from rest_framework.request import Request

from ingest.otlp import Export, binary, textual
from ingest.services.arrivals import receive
from kernel.api.endpoint import Endpoint, operation
from kernel.api.problems import MEDIA_TYPE
from kernel.api.schema import Schema
from kernel.documents import Json, loads, printable
from runs.admission import Unsupported, admitted

PROTOBUF, JSON = "application/x-protobuf", "application/json"


class _Schema(Schema):
    def get_response_serializers(self) -> Any:
        responses = super().get_response_serializers()
        del responses["default", MEDIA_TYPE]
        return responses | {("default", JSON): {"type": "object", "description": "A `google.rpc.Status`."}}


class _Receiver(Endpoint):
    schema = _Schema()
    readers: ClassVar[dict[str, Callable[[bytes], Export]]]

    def perform_content_negotiation(self, request: Request, force: bool = False) -> Any:
        return super().perform_content_negotiation(request, force=True)

    def _receive(self, reply: Callable[..., Message], counted: str) -> HttpResponse:
        """`counted` is the member of the reply that says how many were left out."""
        read = self.readers.get(_media_type(self.request._request))
        if read is None:
            raise Unsupported("unsupported_media_type", f"`Content-Type` must be {PROTOBUF} or {JSON}.")
        with admitted(self.request, self.user) as body:
            export = read(body)
            receive(export, by=self.user)
        partly = {counted: export.rejected, "error_message": printable(export.reason)} if export.rejected else None
        return _fill(HttpResponse(), reply(partial_success=partly), self.request._request)


class TracesEndpoint(_Receiver):
    readers = {PROTOBUF: binary.read_traces, JSON: lambda body: textual.read_traces(loads(body))}

    @operation(body=dict[str, Json], returns=dict[str, Json])
    def post(self) -> HttpResponse:
        """Take spans in OTLP's protobuf or JSON. They are on disk before the reply."""
        return self._receive(ExportTraceServiceResponse, "rejected_spans")


class LogsEndpoint(_Receiver):
    readers = {PROTOBUF: binary.read_logs, JSON: lambda body: textual.read_logs(loads(body))}

    @operation(body=dict[str, Json], returns=dict[str, Json])
    def post(self) -> HttpResponse:
        """Take the GenAI events among OTLP logs, each for its span. Other logs are not kept."""
        return self._receive(ExportLogsServiceResponse, "rejected_log_records")


def refusals_as_status(get_response: Callable[[HttpRequest], HttpResponse]) -> Callable[[HttpRequest], HttpResponse]:
    """Middleware, because an outage is answered outside the view. A problem's `code` goes into the details."""

    def answer(request: HttpRequest) -> HttpResponse:
        response = get_response(request)
        if not request.path_info.startswith("/v1/") or response.get("Content-Type") != MEDIA_TYPE:
            return response
        problem = json.loads(response.content)
        status = Status(message=printable(f"{problem['detail']} [{problem['code']}]"))
        status.details.add().Pack(ErrorInfo(reason=problem["code"].upper(), domain="resolveai"))
        return _fill(response, status, request)

    return answer


def _fill(response: HttpResponse, message: Message, request: HttpRequest) -> HttpResponse:
    is_binary = _media_type(request) == PROTOBUF
    response.content = message.SerializeToString() if is_binary else json_format.MessageToJson(message)
    response["Content-Type"] = PROTOBUF if is_binary else JSON
    return response


def _media_type(request: HttpRequest) -> str:
    return str(request.content_type).lower()
