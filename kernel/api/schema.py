"""OpenAPI from the same types that parse and render each request."""

import json
from types import NoneType
from typing import Any

import msgspec
from django.core.exceptions import ImproperlyConfigured
from drf_spectacular.extensions import OpenApiAuthenticationExtension
from drf_spectacular.openapi import AutoSchema
from drf_spectacular.plumbing import ResolvedComponent
from drf_spectacular.utils import OpenApiParameter

from kernel.api.endpoint import BearerAuthentication, Operation
from kernel.api.problems import MEDIA_TYPE, ProblemDocument
from kernel.documents import SURROGATES


class Schema(AutoSchema):
    @property
    def declared(self) -> Operation:
        return getattr(getattr(self.view, self.method.lower()), "operation", Operation())

    def get_operation_id(self) -> str:
        return f"{self.method.lower()}{type(self.view).__name__.removesuffix('Endpoint')}"

    def get_request_serializer(self) -> Any:
        return self.declared.body and {"application/json": self._describe(self.declared.body)}

    def get_response_serializers(self) -> Any:
        body = None if self.declared.returns is NoneType else self._describe(self.declared.returns)
        described = {(status, "application/json"): body for status in self.declared.statuses}
        return {**described, ("default", MEDIA_TYPE): self._describe(ProblemDocument)}

    def get_override_parameters(self) -> Any:
        fields = msgspec.structs.fields(self.declared.query) if self.declared.query else ()
        return [OpenApiParameter(each.name, self._describe(each.type), required=each.required) for each in fields]

    def _describe(self, kind: Any) -> dict[str, Any]:
        generated = msgspec.json.schema_components(
            [kind], ref_template="#/components/schemas/{name}", schema_hook=lambda _: {"description": "Any value."}
        )
        # Many validators refuse a pattern that names surrogates, which their strings cannot hold anyway.
        (schema,), components = json.loads(json.dumps(generated).replace(json.dumps(SURROGATES)[1:-1], ""))
        for name, described in components.items():
            component = ResolvedComponent(name, ResolvedComponent.SCHEMA, described, name)
            self.registry.register_on_missing(component)
            if self.registry[component].schema != described:
                raise ImproperlyConfigured(f"Two types of the API are named {name}. Rename one.")
        return dict(schema)


class BearerScheme(OpenApiAuthenticationExtension):
    target_class = BearerAuthentication
    name = "bearer"

    def get_security_definition(self, auto_schema: AutoSchema) -> dict[str, str]:
        return {"type": "http", "scheme": "bearer"}
