"""A place on the waiting list, and the freed time that it may be offered."""

from datetime import datetime, timedelta, tzinfo
from typing import Self

from regulars.domain.base import Value
from regulars.domain.dates import When
from regulars.domain.diary.appointments import CHAIR, Appointment, BookedItem, Moment, is_same_person
from regulars.domain.diary.days import EVERYONE, Block, Span
from regulars.domain.diary.quotes import quote_of
from regulars.domain.diary.schedule import FreeTime, Schedule
from regulars.domain.diary.working import staff_for

MOST_WAITS = 10  # For one customer.
_MOST_PASSED = 50


class Freed(Value):
    """A stretch of time that has come free."""

    staff: str = EVERYONE
    start: Moment
    end: Moment

    @property
    def span(self) -> Span:
        return Span(self.start, self.end)

    def is_with(self, staff: str) -> bool:
        return self.staff in (staff, EVERYONE, CHAIR) or staff in (EVERYONE, CHAIR)


class Offer(Value):
    id: str
    """The `Book` that takes it must have this id, with its `start` and `staff` and the entry's `items`."""
    start: Moment
    staff: str
    lapses_at: Moment
    free_at: Moment
    """The end of the appointment and of its gap."""
    freed: Freed
    """What it was found in, and what goes to the next person."""

    @property
    def hold(self) -> Block:
        return Block(id=self.id, staff=self.staff, start=self.start, end=self.free_at, lapses_at=self.lapses_at)


class Wait(Value):
    id: str
    customer: str
    """Their key."""
    items: tuple[BookedItem, ...]
    staff: str | None = None
    when: When
    for_whom: str = ""
    """Empty for the customer themselves."""
    replaces: str = ""
    """The id of the appointment that they want to move there."""
    joined_at: Moment
    until: Moment
    offer: Offer | None = None
    passed: tuple[Freed, ...] = ()
    """Times that they have let go, which are not offered to them again."""

    def as_of(self, now: datetime) -> Self:
        """An offer lapses by itself, as its hold does."""
        return self.without_offer() if self.offer and self.offer.lapses_at <= now else self

    def without_offer(self) -> Self:
        return self.passing(self.offer.freed).replace(offer=None) if self.offer else self

    def passing(self, freed: Freed) -> Self:
        return self.replace(passed=(*self.passed, freed)[-_MOST_PASSED:])

    def wants(self, start: datetime, staff: str, zone: tzinfo) -> bool:
        return start < self.until and self.staff in (None, staff) and self.when.fits(start.astimezone(zone))

    def is_met_by(self, appointment: Appointment, zone: tzinfo) -> bool:
        """A booking outside their wish is only second best, so they go on waiting."""
        if self.offer and self.offer.id == appointment.id:
            return True
        has_services = {item.service for item in self.items} <= {item.service for item in appointment.items}
        is_theirs = is_same_person(self.for_whom, appointment.for_whom)
        return has_services and is_theirs and self.wants(appointment.start, appointment.staff, zone)


def time_to_offer(wait: Wait, freed: Freed, schedule: Schedule, ruled_out: list[Freed]) -> FreeTime | None:
    """The free time nearest to the start of what was freed. It must still have its notice when the hold ends."""
    business, zone = schedule.business, schedule.zone
    quote = quote_of(business, wait.items)
    earliest = schedule.earliest(quote) + timedelta(minutes=business.diary.offer_minutes)

    def suits(time: FreeTime) -> bool:
        span = Span(time.start, time.start + timedelta(minutes=quote.minutes))
        is_freed = freed.is_with(time.staff) and freed.span.overlaps(span)
        is_ruled_out = any(each.is_with(time.staff) and each.span.overlaps(span) for each in ruled_out)
        return is_freed and not is_ruled_out and earliest <= time.start and wait.wants(*time, zone)

    days = (moment.astimezone(zone).date() for moment in freed.span)
    times = schedule.free_times(quote, next(days), next(days), wait.staff)
    # The freed time itself may lie between two steps.
    people = [each for each in staff_for(business, quote) if not schedule.why_not(quote, freed.start, each)]
    times += [FreeTime(freed.start, each) for each in people]
    return min(filter(suits, times), key=lambda time: abs(time.start - freed.start), default=None)
