"""The typed answers that the model gives. Each call asks only for the fields that it can use."""

from functools import lru_cache
from typing import Any, Literal

from pydantic import BaseModel, create_model

from regulars.domain.facts import Kind


class NewFact(BaseModel):
    kind: Kind
    value: str
    who: str = ""
    quote: str = ""
    replaces: str = ""


class Forget(BaseModel):
    id: str
    quote: str = ""


class Named(BaseModel):
    name: str
    value: str


class RecordRequest(BaseModel):
    action: Literal["add", "change", "delete", "list", "total", "save", "discard"]
    kind: str = ""
    target: str = ""
    fields: list[Named] = []
    period: str = ""


class Understanding(BaseModel):
    route: str = ""
    language: str = ""
    details: list[str] = []
    wants: str = ""
    specific: bool = False
    product: str = ""
    avoid: list[str] = []
    for_self: bool = False
    max_price: str = ""
    slots: list[Named] = []
    resend_link: bool = False
    search: str = ""
    facts: list[NewFact] = []
    forget: list[Forget] = []
    privacy: list[Literal["stop_messages", "delete_data", "send_data"]] = []
    answer: Literal["none", "yes", "no"] = "none"
    records: list[RecordRequest] = []


class Reply(BaseModel):
    message: str = ""
    unanswered: bool = False
    product_ids: list[str] = []
    nothing_fits: bool = False


class RuleCheck(BaseModel):
    broken: list[str]


class Description(BaseModel):
    description: str


@lru_cache(maxsize=64)
def part_of(form: type[BaseModel], fields: tuple[str, ...], routes: tuple[str, ...] = ()) -> type[BaseModel]:
    """The form with only these fields, and with `routes` as the choices for its route."""
    kept: dict[str, Any] = {
        name: (field.annotation, field.default) for name, field in form.model_fields.items() if name in fields
    }
    if routes:
        kept["route"] = (Literal[routes], ...)
    return create_model(form.__name__, **kept)
