"""A scenario's appointments: those that it starts with, and those that it expects."""

from collections.abc import Iterator, Sequence
from datetime import tzinfo
from typing import Annotated, Any, Self

from pydantic import BeforeValidator, Field, NaiveDatetime, model_validator

from regulars.adapters.toml_files import suggest
from regulars.domain.business import Business
from regulars.domain.diary import Appointment, Book, BookedItem, appointment_id, item_for, item_with_option_open
from regulars.domain.diary.quotes import MOST_ITEMS
from regulars.domain.errors import BadInput
from regulars.domain.sections import Section


def listed(value: Any) -> Any:
    return value if isinstance(value, list | tuple) else [value]


Services = Annotated[tuple[str, ...], BeforeValidator(listed), Field(max_length=MOST_ITEMS)]
"""Each is a service's code, or that and its option's, as in "cut.long"."""


class Existing(Section):
    services: Services = Field(min_length=1)
    start: NaiveDatetime
    staff: str | None = None
    someone_else: bool = False

    def as_edit(self, business: Business, zone: tzinfo, customer: str, number: int) -> Book:
        return Book(
            id=appointment_id(customer, "scenario", str(number)),
            items=tuple(_item(business, name) for name in self.services),
            start=self.start.replace(tzinfo=zone),
            staff=self.staff,
            override=True,
        )


class Expected(Section):
    """What is left out may be anything."""

    services: Services = ()
    start: NaiveDatetime | None = None
    latest: NaiveDatetime | None = None
    staff: str | None = None

    @model_validator(mode="after")
    def _is_a_range(self) -> Self:
        if self.latest and not (self.start and self.start <= self.latest):
            raise ValueError("latest needs a start that is not after it")
        return self

    @classmethod
    def exactly(cls, appointment: Appointment, zone: tzinfo) -> Self:
        services = tuple(f"{item.service}.{item.option}".rstrip(".") for item in appointment.items)
        start = appointment.start.astimezone(zone).replace(tzinfo=None)
        return cls(services=services, start=start, staff=appointment.staff)

    def is_met_by(self, booked: "Expected") -> bool:
        assert booked.start, "a real appointment has one"
        is_in_time = not self.start or self.start <= booked.start <= (self.latest or self.start)
        return is_in_time and self.staff in (None, booked.staff) and self._has_services(booked.services)

    def _has_services(self, booked: Sequence[str]) -> bool:
        def codes(names: Sequence[str]) -> list[str]:
            return sorted(name.partition(".")[0] for name in names)

        has_options = all(name in booked for name in self.services if "." in name)
        return not self.services or (has_options and codes(self.services) == codes(booked))

    def in_words(self) -> str:
        times = " to ".join(f"{moment:%Y-%m-%d %H:%M}" for moment in (self.start, self.latest) if moment)
        return ", ".join(filter(None, (" + ".join(self.services), times, self.staff))) or "any appointment"


def stray_names(appointments: Sequence[Existing | Expected], business: Business) -> Iterator[str]:
    for number, each in enumerate(appointments, 1):
        if each.staff is not None and each.staff not in business.staff:
            yield f'{number}.staff: there is no "{each.staff}". {suggest(each.staff, list(business.staff))}'
        for name in each.services:
            try:
                _item(business, name)
            except BadInput as error:
                yield f'{number}.services: there is no "{name}". For the {error}'


def _item(business: Business, name: str) -> BookedItem:
    code, _, option = name.partition(".")
    return item_for(business, code, option) if option else item_with_option_open(business, code)
