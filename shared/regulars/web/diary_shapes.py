"""The bodies and answers of the diary's JSON routes."""

from datetime import datetime, tzinfo
from typing import Annotated, Self

from pydantic import BeforeValidator, Field

from regulars.domain.base import Value
from regulars.domain.diary import Appointment, BookedItem, FreeTime
from regulars.domain.diary.appointments import Moment, Status
from regulars.domain.diary.edits import Note
from regulars.domain.money import Price
from regulars.web.shapes import Id


def _read_time(value: object) -> datetime:
    """Left to itself, pydantic would take a number for Unix time."""
    try:
        moment = datetime.fromisoformat(value) if isinstance(value, str) else None
    except ValueError:
        moment = None
    if not (moment and moment.tzinfo):
        raise ValueError("give a time with its offset, as in 2027-03-28T10:00:00+01:00")
    if moment.second or moment.microsecond:
        raise ValueError("give a whole minute")
    return moment


Start = Annotated[Moment, BeforeValidator(_read_time)]
Shown = Annotated[str, Field(json_schema_extra={"format": "date-time"})]
"""Text, since pydantic writes an offset of zero as Z."""


class NewAppointment(Value):
    user_id: Id
    service: str | list[str]
    start: Start
    staff: str | None = None
    option: str | list[str] | None = None
    note: Note = ""
    message_id: Id | None = None


class NewStart(Value):
    start: Start
    staff: str | None = None


class FreeTimeView(Value):
    start: Shown
    staff: str | None

    @classmethod
    def of(cls, free: FreeTime, zone: tzinfo) -> Self:
        return cls(start=free.start.astimezone(zone).isoformat(), staff=free.staff or None)


class AppointmentView(Value):
    id: str
    user_id: str
    service: str
    """The codes of its services, with commas between them."""
    staff: str | None
    start: Shown
    end: Shown
    status: Status
    items: tuple[BookedItem, ...]
    price: Price | None
    deposit: Price
    confirmed: bool
    note: str

    @classmethod
    def of(cls, appointment: Appointment, user_id: str, zone: tzinfo) -> Self:
        own = {
            "user_id": user_id,
            "service": ",".join(item.service for item in appointment.items),
            "staff": appointment.staff or None,
            "start": appointment.start.astimezone(zone).isoformat(),
            "end": appointment.end.astimezone(zone).isoformat(),
            "price": appointment.price,
        }
        return cls(**dict(appointment) | own)
