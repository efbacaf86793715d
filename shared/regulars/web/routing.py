"""Routing and CORS, on Powertools' resolver."""

import re
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, cast

from aws_lambda_powertools.event_handler import APIGatewayHttpResolver, CORSConfig
from aws_lambda_powertools.utilities.data_classes import APIGatewayProxyEventV2
from aws_lambda_powertools.utilities.typing import LambdaContext

from regulars.app.app import App
from regulars.web.http import Endpoint, NoRoute, Request, Response

Handler = Callable[[App, dict[str, Any]], dict[str, Any]]
Endpoints = Mapping[tuple[str, str], Endpoint]
"""By method and path. An endpoint is given the `Request`, then the parts of the path that its own has in braces."""


@dataclass(frozen=True)
class CrossOrigin:
    """The paths that pages of other sites may call, and those sites."""

    paths: Collection[str] = ()
    origins: Callable[[App], Sequence[str]] = lambda app: ()


class _Resolver(APIGatewayHttpResolver):
    """Serves one request.

    Powertools keeps the event on a class and the match on the resolver, which threads must not share.
    """

    def __init__(self, request: Request, origins: Sequence[str]) -> None:
        super().__init__(cors=CORSConfig(origins[0], list(origins[1:])) if origins else None, debug=False)
        self.current_event = APIGatewayProxyEventV2(dict(request.event))  # This hides the class's.

    @staticmethod
    def _compile_regex(rule: str, base_regex: str = "") -> re.Pattern[str]:
        """API Gateway has decoded the path, so `<id>`, which someone else chose, may hold any character.

        It takes all that the rest of the rule leaves, a last slash too. Any other part is one segment.
        """
        parts = re.sub(r"<(\w+)>", lambda part: f"(?P{part[0]}{'.+' if part[1] == 'id' else '[^/]+'})", re.escape(rule))
        return re.compile(parts + (r"\Z" if rule.endswith("<id>") else r"/*\Z"), re.DOTALL)


def rule_of(path: str) -> str:
    """A path as Powertools writes it."""
    return path.replace("{", "<").replace("}", ">")


def _given(request: Request, endpoint: Endpoint) -> Endpoint:
    return lambda **parts: endpoint(request, *parts.values())


def handler_of(
    endpoints: Endpoints, on_error: Callable[[Exception], Response], cross_origin: CrossOrigin | None = None
) -> Handler:
    shared = cross_origin or CrossOrigin()

    def handle(app: App, event: dict[str, Any]) -> dict[str, Any]:
        request, origins = Request(app, event), shared.origins(app)
        resolver = _Resolver(request, origins)
        for (method, path), endpoint in endpoints.items():
            is_shared = bool(origins) and path in shared.paths  # With no origin named, Powertools would allow all.
            resolver.route(rule_of(path), method, cors=is_shared)(_given(request, endpoint))
        resolver.not_found(lambda _: on_error(NoRoute()))
        resolver.exception_handler(Exception)(on_error)
        return resolver.resolve(event, cast(LambdaContext, None))

    return handle
