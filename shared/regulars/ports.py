"""What has several implementations. Each raises only the `ServiceError`s of `domain.errors`."""

from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any, NamedTuple, Protocol, TypeVar

from pydantic import BaseModel

from regulars.domain.customers import Customer, PastMessage
from regulars.domain.usage import Meter

Answer = TypeVar("Answer", bound=BaseModel)


@dataclass(frozen=True)
class Image:
    media_type: str
    data: bytes


@dataclass(frozen=True)
class Prompt:
    purpose: str
    system: str
    """The part that is the same on every turn, so that providers can cache it."""
    user: str
    images: tuple[Image, ...] = ()
    inputs: Mapping[str, Any] = field(default_factory=dict)
    """What the text was rendered from. Only the offline stand-in reads it."""


class Model(Protocol):
    name: str

    def ask(self, prompt: Prompt, *, returns: type[Answer], meter: Meter) -> Answer:
        """Give a validated answer before the meter's deadline, and add every call made to the meter.

        Raises Unavailable, Refused or UnusableAnswer.
        """


@dataclass(frozen=True)
class MessagePart:
    """One request's worth of an outgoing message. A retry is given the very same part."""

    key: str
    """Letters, digits, `_` and `-`: the idempotency key, and the marker that echoes and statuses bring back."""
    to: str
    text: str
    subject: str = ""
    html: str = ""
    reply_to: str = ""
    unsubscribe_url: str = ""
    template: str = ""
    """An approved WhatsApp template, to send in place of the text."""
    template_language: str = ""
    template_values: tuple[str, ...] = ()


class Sender(Protocol):
    idempotent: bool
    """Whether sending the same part again within a day cannot reach the person twice."""

    def send(self, part: MessagePart) -> str:
        """Hand over one part and give the platform's id for it. Tries once.

        Raises Unavailable, Refused or, unless idempotent, OutcomeUnknown.
        """

    def check(self) -> str:
        """Prove the credentials with a call that sends nothing, and say what was found."""


class Channel(Sender, Protocol):
    def split(self, text: str) -> list[str]:
        """Cut a text into parts that each fit one message, keeping links and characters whole."""


class Profiles(Protocol):
    """What a platform knows of someone who writes on it."""

    def name_of(self, channel: str, address: str) -> str:
        """Empty when it will not say."""

    def history(self, channel: str, address: str) -> list[PastMessage]:
        """Their latest messages, oldest first. Raises a ServiceError."""


class Directory(Protocol):
    """Where customers' profiles and orders come from."""

    def find(self, customer_id: str) -> Customer | None: ...

    def born_on(self, days: Collection[tuple[int, int]]) -> Iterator[Customer]:
        """Everyone whose birthday is one of these (month, day), without reading anyone else."""


class Busy(NamedTuple):
    """From one moment up to, but not including, another."""

    start: datetime
    end: datetime


@dataclass(frozen=True)
class Copy:
    """An appointment as an outside calendar shows it."""

    appointment_id: str
    version: int
    start: datetime
    end: datetime
    title: str
    note: str = ""


class Calendar(Protocol):
    def busy(self, window: Busy) -> list[Busy]:
        """Every event that blocks some of the window, earliest first. Our own copies never do.

        Raises Unavailable or Refused unless all of the window could be read.
        """


class WritableCalendar(Calendar, Protocol):
    """Each call is harmless to repeat, and raises Unavailable or Refused."""

    def put(self, copy: Copy) -> None:
        """Add or replace the appointment's one copy, unless the calendar holds a later version."""

    def remove(self, appointment_id: str) -> None: ...

    def may_write(self) -> bool:
        """False if the calendar says that it would refuse a copy. Writes nothing."""
