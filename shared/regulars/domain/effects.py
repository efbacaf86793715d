"""What waits in the outbox: something to be done outside, committed with its cause and done afterwards."""

from datetime import datetime
from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, ConfigDict, Field, SerializeAsAny, SerializerFunctionWrapHandler, model_serializer

from regulars.domain.base import BEGINNING, Value

Lane = Literal["customer", "owner", "business", "dashboard"]
"""For whom it is done. The customer's lane goes before any job, and the dashboard's last of all."""

_UNNAMED_KIND = "message"  # That of an entry which is stored without one.
_TYPES: dict[str, type["Effect"]] = {}


class Effect(Value):
    """A subclass gives `kind` a default of its own, and has a performer in `app/delivery/effects.py`."""

    model_config = ConfigDict(validate_by_name=True, serialize_by_alias=True)

    kind: str
    id: str
    """The idempotency key. However often it is tried, the service must act on it once."""
    service: str = Field(alias="channel")
    """Within a lane, effects on one service keep their order."""
    lane: Lane = "business"
    due: datetime = BEGINNING
    attempts: int = 0

    @classmethod
    def __pydantic_init_subclass__(cls, **kwargs: Any) -> None:
        if isinstance(kind := cls.model_fields["kind"].default, str):
            _TYPES[kind] = cls

    @model_serializer(mode="wrap")
    def _with_kind(self, serialize: SerializerFunctionWrapHandler) -> Any:
        """A row leaves defaults out, and the kind is one."""
        fields = serialize(self)
        return fields if self.kind == _UNNAMED_KIND else {"kind": self.kind} | fields


class MessageEffect(Effect):
    """Sends the message whose row has this id."""

    kind: Literal["message"] = "message"
    lane: Lane = "customer"
    started: int | None = None
    """The part that may have been handed to a channel with no idempotency key."""
    insist: bool = False
    """The owner asked for it again, so try even a channel that is known to be down."""


class _Unread(Effect):
    """Its class is not imported in this function, which therefore writes it back as it was."""

    model_config = ConfigDict(extra="allow")


def _as_its_type(stored: Any) -> Any:
    if not isinstance(stored, dict):
        return stored
    return _TYPES.get(stored.get("kind", _UNNAMED_KIND), _Unread).model_validate(stored)


AnyEffect = Annotated[SerializeAsAny[Effect], BeforeValidator(_as_its_type)]
"""The type of a stored field that holds an effect."""
