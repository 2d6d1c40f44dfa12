"""JSON routes whose annotations do three jobs: read the body, write the answer, describe both."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from inspect import getdoc
from typing import Any, TypeVar, get_type_hints

from flask import Blueprint, Response
from pydantic import TypeAdapter

from claimlight.gateway.bodies import read_body

View = TypeVar("View", bound=Callable[..., Any])


@dataclass(frozen=True)
class Route:
    """`errors` says what each status other than 200 means."""

    path: str
    name: str
    summary: str
    body: TypeAdapter | None
    answer: TypeAdapter
    errors: Mapping[int, str]

    @property
    def method(self) -> str:
        return "post" if self.body else "get"


@dataclass(frozen=True)
class TypedRoutes:
    blueprint: Blueprint
    routes: list[Route] = field(default_factory=list)

    def route(self, path: str, errors: Mapping[int, str]) -> Callable[[View], View]:
        """A view that takes a `body` answers POST, and any other GET."""

        def register(view: View) -> View:
            types = {name: TypeAdapter(hint) for name, hint in get_type_hints(view).items()}
            summary = getdoc(view) or ""
            route = Route(path, view.__name__, summary, types.get("body"), types["return"], errors)

            def respond() -> Response:
                answer = view(read_body(route.body)) if route.body else view()
                return Response(route.answer.dump_json(answer), mimetype="application/json")

            self.blueprint.add_url_rule(path, route.name, respond, methods=[route.method])
            self.routes.append(route)
            return view

        return register
