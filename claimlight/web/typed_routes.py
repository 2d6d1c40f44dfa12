"""JSON routes whose annotations do three jobs: read the body, write the answer, describe both."""

import json
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from inspect import getdoc
from typing import Annotated, Any, TypeVar, get_type_hints

from flask import Blueprint, Response, request
from pydantic import BeforeValidator, Field, TypeAdapter, ValidationError
from pydantic.json_schema import SkipJsonSchema
from werkzeug.exceptions import RequestEntityTooLarge

from claimlight.errors import InputError, PictureTooLargeError, TextTooLongError
from claimlight.pictures.opening import LARGEST_BYTES
from claimlight.text.validation import MAX_CHARACTERS, validate

View = TypeVar("View", bound=Callable[..., Any])


# JSON may spell one character as two \uXXXX escapes.
MAX_BODY_BYTES = 12 * MAX_CHARACTERS + 1024
DEEPEST = 100

_TOO_DEEP = f"the JSON is nested more than {DEEPEST} deep"

Body = TypeVar("Body")
Text = Annotated[
    str,
    Field(min_length=1, max_length=MAX_CHARACTERS, examples=["Garlic cures COVID"]),
    BeforeValidator(validate),
]
# It comes only in a multipart body, which is described apart.
Image = SkipJsonSchema[bytes | None]


@dataclass(frozen=True)
class Route:
    """A JSON route's description. `errors` says what each status other than 200 means."""

    path: str
    name: str
    summary: str
    body: TypeAdapter | None
    answer: TypeAdapter
    errors: Mapping[int, str]
    takes_a_picture: bool

    @property
    def method(self) -> str:
        return "post" if self.body else "get"


@dataclass(frozen=True)
class TypedRoutes:
    blueprint: Blueprint
    routes: list[Route] = field(default_factory=list)

    def route(
        self, path: str, errors: Mapping[int, str], takes_a_picture: bool = False
    ) -> Callable[[View], View]:
        """Register a view: for POST if it takes a `body`, and otherwise for GET."""

        def register(view: View) -> View:
            types = {name: TypeAdapter(hint) for name, hint in get_type_hints(view).items()}
            summary = getdoc(view) or ""
            route = Route(
                path,
                view.__name__,
                summary,
                types.get("body"),
                types["return"],
                errors,
                takes_a_picture,
            )

            def respond() -> Response:
                answer = (
                    view(read_body(route.body, route.takes_a_picture)) if route.body else view()
                )
                return Response(route.answer.dump_json(answer), mimetype="application/json")

            self.blueprint.add_url_rule(path, route.name, respond, methods=[route.method])
            self.routes.append(route)
            return view

        return register


@dataclass(frozen=True)
class Error:
    error: str


def read_body(shape: TypeAdapter[Body], takes_a_picture: bool) -> Body:
    try:
        is_a_form = takes_a_picture and request.mimetype == "multipart/form-data"
        return shape.validate_python(_form() if is_a_form else _json_object() | {"image": None})
    except ValidationError as error:
        fault = error.errors()[0]
        name = next(iter(fault["loc"]), "the body")
        cause = " is missing" if fault["type"] == "missing" else f": {fault['msg'].lower()}"
        raise fault.get("ctx", {}).get("error", InputError(f"{name}{cause}")) from None


def _form() -> dict[str, Any]:
    """Read a multipart body, in which an empty field is one that was left out."""
    request.max_content_length = LARGEST_BYTES + MAX_BODY_BYTES
    try:
        fields, file = request.form, request.files.get("image")
    except RequestEntityTooLarge as error:
        limit = f"a picture may have {LARGEST_BYTES // 2**20} MB"
        raise PictureTooLargeError(f"the request is too large; {limit}") from error
    given = {name: one.replace("\r\n", "\n") for name, one in fields.items() if one.strip()}
    return given | {"image": None if file is None else file.read()}


def _json_object() -> dict[str, Any]:
    try:
        body = json.loads(request.get_data())
    except RequestEntityTooLarge as error:
        limit = f"text may have {MAX_CHARACTERS:,} characters"
        raise TextTooLongError(f"the request is too large; {limit}") from error
    except RecursionError as error:
        raise InputError(_TOO_DEEP) from error
    except ValueError as error:
        raise InputError("the body is not valid JSON") from error
    if not isinstance(body, dict):
        raise InputError('the body must be a JSON object, such as {"text": "..."}')
    if _is_deeper(body, DEEPEST):
        raise InputError(_TOO_DEEP)
    return body


def _is_deeper(value: Any, depth: int) -> bool:
    if not isinstance(value, dict | list):
        return False
    inside = value.values() if isinstance(value, dict) else value
    return not depth or any(_is_deeper(one, depth - 1) for one in inside)
