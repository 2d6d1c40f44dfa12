import pytest
import requests
from openapi_schema_validator import OAS31Validator
from openapi_spec_validator import validate


@pytest.fixture(scope="module")
def description(stack):
    return requests.get(f"{stack.address}/openapi.json", timeout=30).json()


def test_the_description_is_valid_and_has_every_json_route(description):
    validate(description)
    routes = {"/api/check", "/api/probe", "/api/chat", "/api/answers", "/healthz"}
    assert description["paths"].keys() == routes


@pytest.mark.parametrize(
    ("route", "body"),
    [
        ("/api/check", {"text": "Garlic cures COVID"}),
        ("/api/check", {"text": ""}),
        ("/api/probe", {"text": "Big doses harm children", "budget": 20}),
        ("/api/chat", {"text": "Garlic cures COVID"}),
        ("/api/chat", {"text": "What are the symptoms of COVID?"}),
        ("/api/chat", {"text": "hello", "conversation": "unknown"}),
    ],
)
def test_real_answers_fit_it_with_no_field_left_out(stack, description, route, body):
    response = stack.post(route, **body)
    described = description["paths"][route]["post"]["responses"][str(response.status_code)]
    schemas = description["components"]["schemas"]
    closed = {name: {**schema, "additionalProperties": False} for name, schema in schemas.items()}
    schema = {
        **described["content"]["application/json"]["schema"],
        "components": {"schemas": closed},
    }
    OAS31Validator(schema).validate(response.json())
