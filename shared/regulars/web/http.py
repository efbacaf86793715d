"""What every route shares: the request, the error shape, and who may call."""

import hmac
import json
from base64 import b64decode
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any, TypeVar
from urllib.parse import parse_qsl, quote

from aws_lambda_powertools import event_handler
from botocore.exceptions import BotoCoreError, ClientError
from pydantic import BaseModel, ValidationError
from pydantic_core import to_json

from regulars.app.app import App
from regulars.app.log import log_failure
from regulars.domain import errors
from regulars.web import doors

MAX_JSON_BYTES = 64_000
NO_SNIFFING = {"X-Content-Type-Options": "nosniff"}
Body = TypeVar("Body", bound=BaseModel)
Response = event_handler.Response[str]
Endpoint = Callable[..., Response]


class Unauthorized(errors.RegularsError):
    pass


class NoRoute(errors.NotFound):
    def __init__(self) -> None:
        super().__init__("There is no such route. GET /openapi.json lists them.")


class TooLarge(errors.RegularsError):
    pass


_STATUSES: dict[type[Exception], tuple[int, str]] = {
    errors.BadInput: (400, "bad_request"),
    Unauthorized: (401, "unauthorized"),
    errors.BadSignature: (403, "forbidden"),
    errors.NotFound: (404, "not_found"),
    errors.CannotTell: (503, "unavailable"),
    errors.Conflict: (409, "conflict"),
    TooLarge: (413, "too_large"),
    errors.TooMuch: (429, "too_many"),
    errors.RegularsError: (503, "unavailable"),
}


@dataclass(frozen=True)
class Request:
    """One request, as API Gateway's event of version 2.0, with the app that serves it."""

    app: App
    event: Mapping[str, Any]

    @property
    def method(self) -> str:
        return str(self.event["requestContext"]["http"]["method"])

    @property
    def target(self) -> str:
        """The path, encoded again since API Gateway has decoded it, and the query as it was sent."""
        path, query = quote(self.event["rawPath"]), self.event.get("rawQueryString")
        return f"{path}?{query}" if query else path

    @cached_property
    def headers(self) -> dict[str, str]:
        return {name.lower(): value for name, value in (self.event.get("headers") or {}).items()}

    @property
    def query(self) -> dict[str, str]:
        return dict(parse_qsl(self.event.get("rawQueryString") or ""))

    def header(self, name: str) -> str:
        return self.headers.get(name) or ""

    def content(self, limit: int) -> bytes:
        """The body's bytes as they were sent."""
        body = self.event.get("body") or ""
        content = b64decode(body) if self.event.get("isBase64Encoded") else body.encode("utf-8", "surrogatepass")
        if len(content) > limit:
            raise TooLarge(f"The body is larger than {limit:,} bytes.")
        return content

    def body(self, kind: type[Body]) -> Body:
        try:
            return kind.model_validate_json(self.content(MAX_JSON_BYTES))
        except ValidationError as error:
            faults = (f"{'.'.join(map(str, fault['loc'])) or 'body'}: {fault['msg']}" for fault in error.errors())
            raise errors.BadInput("; ".join(faults).replace("Value error, ", "")) from None

    def number(self, name: str, default: int, most: int) -> int:
        text = self.query.get(name, str(default))
        if not (text.isascii() and text.isdigit() and len(text) < 9 and 1 <= int(text) <= most):
            raise errors.BadInput(f"{name}: give a whole number from 1 to {most}.")
        return int(text)

    @property
    def is_in_process(self) -> bool:
        """Made by code in this process, such as a demo. A gateway gives a Host to all that comes over a socket."""
        return not (self.app.settings.regulars_deployed or self.header("host") or doors.is_proxied(self.headers))

    def refuse_strangers(self, key: str) -> None:
        """With no key, a local run trusts loopback. Neither a web page nor a tunnel may borrow that trust."""
        host, origin = self.header("host"), self.header("origin")
        is_own_page = not origin or origin == f"http://{host}"
        if self.is_in_process and is_own_page:
            return
        if doors.is_public(self.app.settings):
            raise errors.BadSignature(f"PUBLIC_URL lets others reach this run, so this is closed until {key} is set.")
        if not (doors.is_loopback(f"//{host}") and is_own_page) or doors.is_proxied(self.headers):
            raise errors.BadSignature(f"Without {key}, a local run answers only its own address, and no proxy.")

    def require_key(self) -> None:
        settings = self.app.settings
        if settings.regulars_api_key:
            if not same_secret(self.header("authorization").partition(" ")[2].strip(), settings.regulars_api_key):
                raise Unauthorized("Send the header Authorization: Bearer <REGULARS_API_KEY>.")
        elif settings.regulars_deployed or (settings.dash_key and not self.is_in_process):
            raise Unauthorized("REGULARS_API_KEY is not set, so the JSON routes are closed.")
        else:
            self.refuse_strangers("REGULARS_API_KEY")


def same_secret(given: str, secret: str) -> bool:
    return hmac.compare_digest(given.encode("utf-8", "replace"), secret.encode())


def json_response(value: Any, status: int = 200) -> Response:
    return Response(status, "application/json", to_json(value).decode(), NO_SNIFFING)


def problem(error: Exception) -> tuple[int, str, str]:
    """The status, code and message to answer with. What is not one of our errors is logged, and not shown."""
    for kind, (status, code) in _STATUSES.items():
        if isinstance(error, kind):
            return status, code, str(error)
    log_failure("A request failed", error)
    if isinstance(error, BotoCoreError | ClientError):
        return 503, "unavailable", "The store could not be reached. Try again."
    return 500, "internal", "Something went wrong on our side. The log has the details."


def json_problem(error: Exception) -> Response:
    status, code, message = problem(error)
    return Response(status, "application/json", json.dumps({"error": {"code": code, "message": message}}))
