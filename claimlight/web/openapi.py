"""Describe typed routes in OpenAPI 3.1."""

from collections.abc import Sequence
from importlib.metadata import version
from typing import Any

from pydantic import TypeAdapter
from pydantic.json_schema import GenerateJsonSchema, JsonSchemaMode

from claimlight.web.typed_routes import Error, Route


class _Schemas(GenerateJsonSchema):
    def field_is_required(self, field: Any, total: bool) -> bool:
        """Mark every field of an answer as required, even one with a default."""
        return self.mode == "serialization" or super().field_is_required(field, total)


def describe(routes: Sequence[Route]) -> dict[str, Any]:
    types: list[tuple[str, JsonSchemaMode, TypeAdapter]] = [
        *((route.name, "validation", route.body) for route in routes if route.body),
        *((route.name, "serialization", route.answer) for route in routes),
        ("error", "serialization", TypeAdapter(Error)),
    ]
    schemas, shared = TypeAdapter.json_schemas(
        types, ref_template="#/components/schemas/{model}", schema_generator=_Schemas
    )

    def content(name: str, mode: JsonSchemaMode = "serialization") -> dict[str, Any]:
        return {"content": {"application/json": {"schema": schemas[name, mode]}}}

    def operation(route: Route) -> dict[str, Any]:
        responses = {"200": {"description": "The answer", **content(route.name)}}
        for status, meaning in route.errors.items():
            responses[str(status)] = {"description": meaning, **content("error")}
        described: dict[str, Any] = {
            "operationId": route.name,
            "summary": route.summary,
            "responses": responses,
        }
        if route.body:
            described["requestBody"] = {"required": True, **content(route.name, "validation")}
        if route.takes_a_picture:
            image = {"image": {"type": "string", "contentMediaType": "application/octet-stream"}}
            form = {"allOf": [schemas[route.name, "validation"], {"properties": image}]}
            described["requestBody"]["content"]["multipart/form-data"] = {"schema": form}
        return described

    return {
        "openapi": "3.1.0",
        "info": {"title": "claimlight", "version": version("claimlight")},
        # Relative to this description, so it holds behind a proxy too.
        "servers": [{"url": "."}],
        "paths": {route.path: {route.method: operation(route)} for route in routes},
        "components": {"schemas": shared["$defs"]},
    }
