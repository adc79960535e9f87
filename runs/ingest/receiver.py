"""OTLP/HTTP. A reply has the request's encoding, and a refusal is a `google.rpc.Status`."""

import json
from collections.abc import Callable
from typing import Any, ClassVar

from django.http import HttpResponse
from google.protobuf import json_format
from google.protobuf.message import Message
from google.rpc.status_pb2 import Status
from opentelemetry.proto.collector.logs.v1.logs_service_pb2 import ExportLogsServiceResponse
from opentelemetry.proto.collector.trace.v1.trace_service_pb2 import ExportTraceServiceResponse
from rest_framework.request import Request

from resolveai.api.endpoint import Endpoint
from resolveai.api.schema import operation
from resolveai.kernel.documents import Json, loads, printable
from runs.ingest.admission import Unsupported, admitted
from runs.ingest.otlp import binary, textual
from runs.ingest.otlp.requests import Export
from runs.ingest.services.receiving import receive

PROTOBUF, JSON = "application/x-protobuf", "application/json"


class _Receiver(Endpoint):
    readers: ClassVar[dict[str, Callable[[bytes], Export]]]

    def perform_content_negotiation(self, request: Request, force: bool = False) -> Any:
        return super().perform_content_negotiation(request, force=True)

    def handle_exception(self, exc: Exception) -> Any:
        response = super().handle_exception(exc)
        if self._media_type == PROTOBUF:
            response.content = Status(message=printable(json.loads(response.content)["detail"])).SerializeToString()
            response["Content-Type"] = PROTOBUF
        elif self._media_type == JSON:
            problem = json.loads(response.content)
            response.content = json.dumps(problem | {"message": problem["detail"]})
        return response

    @property
    def _media_type(self) -> str:
        return str(self.request.content_type).partition(";")[0].strip().lower()

    def _receive(self, request: Request) -> Export:
        if self._media_type not in self.readers:
            raise Unsupported("unsupported_media_type", f"`Content-Type` must be {PROTOBUF} or {JSON}.")
        with admitted(request, self.user) as body:
            export = self.readers[self._media_type](body)
            receive(export, by=self.user)
        return export

    def _reply(self, message: Message) -> HttpResponse:
        body = message.SerializeToString() if self._media_type == PROTOBUF else json_format.MessageToJson(message)
        return HttpResponse(body, content_type=self._media_type)


class TracesEndpoint(_Receiver):
    readers = {PROTOBUF: binary.read_traces, JSON: lambda body: textual.read_traces(loads(body))}

    @operation({200: dict[str, Json]}, body=dict[str, Json])
    def post(self, request: Request) -> HttpResponse:
        """Take spans in OTLP's protobuf or JSON. They are on disk before the reply."""
        export, reply = self._receive(request), ExportTraceServiceResponse()
        if export.rejected:
            reply.partial_success.rejected_spans = export.rejected
            reply.partial_success.error_message = printable(export.reason)
        return self._reply(reply)


class LogsEndpoint(_Receiver):
    readers = {PROTOBUF: binary.read_logs, JSON: lambda body: textual.read_logs(loads(body))}

    @operation({200: dict[str, Json]}, body=dict[str, Json])
    def post(self, request: Request) -> HttpResponse:
        """Take the GenAI events among OTLP logs, each for its span. Other logs are not kept."""
        export, reply = self._receive(request), ExportLogsServiceResponse()
        if export.rejected:
            reply.partial_success.rejected_log_records = export.rejected
            reply.partial_success.error_message = printable(export.reason)
        return self._reply(reply)
