"""Free times, and why any other time is not one."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import UTC, date, datetime, timedelta, tzinfo
from functools import cached_property
from typing import NamedTuple

from regulars.domain.business import Business
from regulars.domain.diary.appointments import CHAIR, Appointment
from regulars.domain.diary.days import EVERYONE, Span, StaffDay, dates_from
from regulars.domain.diary.quotes import Quote
from regulars.domain.diary.refusals import Reason
from regulars.domain.diary.working import open_spans, staff_for, working_spans


class FreeTime(NamedTuple):
    start: datetime
    """In UTC."""
    staff: str


@dataclass(frozen=True)
class Outside:
    """What outside calendars say. Both are by staff, or EVERYONE."""

    busy: Mapping[str, Sequence[Span]] = field(default_factory=dict)
    unread: frozenset[str] = frozenset()

    def is_unread(self, staff: str) -> bool:
        return staff in self.unread or EVERYONE in self.unread


@dataclass(frozen=True)
class _Taken:
    """One person's time, around a span."""

    bookings: list[Span]
    bookings_with_gaps: list[Span]
    blocks: list[Span]
    outside: list[Span]

    def is_in_the_way(self, span: Span, gap: timedelta) -> bool:
        """A gap keeps appointments apart. It may run into a block, or past closing time."""
        with_gap = Span(span.start, span.end + gap)
        is_booked = any(map(with_gap.overlaps, self.bookings_with_gaps))
        return is_booked or any(map(span.overlaps, self.blocks)) or any(map(span.overlaps, self.outside))

    def clear_of(self, starts: list[datetime], length: timedelta, gap: timedelta) -> list[datetime]:
        """Those of these sorted starts that nothing is in the way of. It is `is_in_the_way` for a whole day at once."""
        clear = list(starts)
        for spans, needed in ((self.bookings_with_gaps, length + gap), (self.blocks + self.outside, length)):
            for start, end in spans:
                del clear[bisect_right(clear, start - needed) : bisect_left(clear, end)]
        return clear


@dataclass(frozen=True)
class Schedule:
    """`days` and `outside` must cover whatever is asked about. `ignore` is the id of an appointment, or of its hold."""

    business: Business
    zone: tzinfo
    now: datetime
    days: Sequence[StaffDay] = ()
    outside: Outside = field(default_factory=Outside)
    ignore: str = ""

    def free_times(self, quote: Quote, first: date, last: date, staff: str | None = None) -> list[FreeTime]:
        """Earliest first, then in the order of the staff. Nobody whose calendar could not be read has any."""
        people = [each for each in staff_for(self.business, quote) if staff in (None, each)]
        found = [
            FreeTime(start, person)
            for day in dates_from(max(first, self.today), min(last, self.last_day(quote)))
            for person in people
            if not self.outside.is_unread(person)
            for span in working_spans(self.business, person, day, self.zone)
            for start in self._free_starts(quote, person, span)
        ]
        return sorted(found, key=lambda free: free.start)

    def why_not(self, quote: Quote, start: datetime, staff: str | None = None) -> Reason | None:
        """None if it can be had. With no staff named, the reason of whoever comes nearest to having it."""
        start, able = start.astimezone(UTC), staff_for(self.business, quote)
        people = [each for each in able if staff in (None, each)]
        if start < self.now:
            return Reason.PAST
        if not people:
            return Reason.NOT_THEIR_SERVICE
        reasons = [self._why_not_with(person, quote, start) for person in people]
        return None if None in reasons else max(filter(None, reasons), key=list(Reason).index)

    def overlaps(self, staff: str, span: Span) -> bool:
        """With an appointment itself or a block: the one rule that nobody may override."""
        taken = self._taken(staff, span)
        return any(map(span.overlaps, (*taken.bookings, *taken.blocks)))

    @property
    def today(self) -> date:
        return self.now.astimezone(self.zone).date()

    def earliest(self, quote: Quote) -> datetime:
        return self.now.astimezone(UTC) + timedelta(hours=quote.notice_hours)

    def last_day(self, quote: Quote) -> date:
        return self.today + timedelta(days=quote.days_ahead)

    def _why_not_with(self, staff: str, quote: Quote, start: datetime) -> Reason | None:
        day = start.astimezone(self.zone).date()
        if day > self.last_day(quote):
            return Reason.TOO_FAR
        span, gap = Span(start, start + timedelta(minutes=quote.minutes)), timedelta(minutes=quote.gap_minutes)
        if not any(hours.holds(span) for hours in open_spans(self.business, day, self.zone)):
            return Reason.CLOSED
        if not any(hours.holds(span) for hours in working_spans(self.business, staff, day, self.zone)):
            return Reason.DAY_OFF
        if start < self.earliest(quote):
            return Reason.TOO_SOON
        if self._taken(staff, Span(start, span.end + gap)).is_in_the_way(span, gap):
            return Reason.TAKEN
        return Reason.CALENDAR_UNREAD if self.outside.is_unread(staff) else None

    def _free_starts(self, quote: Quote, staff: str, hours: Span) -> list[datetime]:
        """Each step from the start of these hours, and the moment that each appointment leaves free."""
        length, gap = timedelta(minutes=quote.minutes), timedelta(minutes=quote.gap_minutes)
        step = timedelta(minutes=self.business.diary.step_minutes)
        taken = self._taken(staff, Span(hours.start, hours.end + gap))
        starts = {hours.start + step * number for number in range((hours.end - hours.start) // step + 1)}
        starts |= {booking.end for booking in taken.bookings_with_gaps}
        earliest, latest = max(hours.start, self.earliest(quote)), hours.end - length
        return taken.clear_of(sorted(start for start in starts if earliest <= start <= latest), length, gap)

    def _taken(self, staff: str, around: Span) -> _Taken:
        days = [day for each in around.utc_dates for day in self._by_date.get(each, ()) if _binds(day.staff, staff)]
        bookings = [each for day in days for each in day.bookings if each.id != self.ignore and not each.no_show]
        blocks = [each for day in days for each in day.blocks if each.id != self.ignore and each.stands(self.now)]
        holds = [each.span for each in blocks if each.lapses_at]  # Each is an appointment to be, with its gap.
        busy = (*self.outside.busy.get(staff, ()), *self.outside.busy.get(EVERYONE, ()))
        return _Taken(
            bookings=[each.span for each in bookings],
            bookings_with_gaps=[each.with_gap for each in bookings] + holds,
            blocks=[each.span for each in blocks],
            outside=[span for span in busy if span.overlaps(around)],
        )

    @cached_property
    def _by_date(self) -> dict[date, list[StaffDay]]:
        by_date = defaultdict(list)
        for day in self.days:
            by_date[day.day].append(day)
        return by_date


def _binds(whose: str, staff: str) -> bool:
    """What was booked before the business named its staff may be anyone's, and the other way round."""
    return whose in (staff, EVERYONE, CHAIR) or staff == CHAIR


def why_too_late(business: Business, appointment: Appointment, now: datetime) -> Reason | None:
    """For a customer to cancel or move it by themselves."""
    if appointment.start <= now:
        return Reason.PAST
    return Reason.TOO_LATE if appointment.start - now < timedelta(hours=business.diary.cancel_hours) else None
