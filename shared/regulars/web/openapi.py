"""The OpenAPI document, which Powertools makes from the JSON routes."""

import re
from collections.abc import Callable
from inspect import Parameter, Signature
from typing import Any

from aws_lambda_powertools.event_handler import APIGatewayHttpResolver
from aws_lambda_powertools.event_handler.openapi.models import HTTPBearer, Server

from regulars.web import shapes
from regulars.web.all_routes import ROUTES
from regulars.web.json_routes import JsonRoute
from regulars.web.routing import rule_of

_ANY_ERROR = 500  # Powertools takes only numbers, so this stands in for OpenAPI's "default".


def document(url: str) -> dict[str, Any]:
    resolver = APIGatewayHttpResolver()
    for (method, path), route in ROUTES.items():
        responses: dict[int, Any] = {status: _response("The answer", route.answer) for status in route.statuses}
        responses[_ANY_ERROR] = _response("An error", shapes.Failure)
        summary, name = route.endpoint.__doc__, route.endpoint.__name__
        add = resolver.route(rule_of(path), method, summary=summary, operation_id=name, responses=responses)
        add(_taking_the_inputs(path, route))
    schema = resolver.get_openapi_schema(
        title="Regulars",
        version="1",
        servers=[Server(url=url or "/")],
        security_schemes={"key": HTTPBearer()},
        security=[{"key": []}],
    )
    made = schema.model_dump(mode="json", by_alias=True, exclude_none=True)
    for operations in made["paths"].values():
        for operation in operations.values():
            operation["responses"]["default"] = operation["responses"].pop(str(_ANY_ERROR))
    return made


def _response(description: str, shape: Any) -> dict[str, Any]:
    return {"description": description, "content": {"application/json": {"model": shape}}}


def _taking_the_inputs(path: str, route: JsonRoute) -> Callable[..., None]:
    """Powertools learns a route's inputs from a signature. An endpoint reads its own, to word the errors."""
    inputs = [Parameter(name, Parameter.KEYWORD_ONLY, annotation=str) for name in re.findall(r"{(\w+)}", path)]
    inputs += [Parameter(name, Parameter.KEYWORD_ONLY, annotation=str, default=None) for name in route.query]
    if route.body:
        inputs.append(Parameter("body", Parameter.KEYWORD_ONLY, annotation=route.body))

    def described() -> None: ...

    described.__signature__ = Signature(inputs)  # type: ignore[attr-defined]
    return described
