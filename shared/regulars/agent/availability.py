"""Free times, from the store and from outside calendars. It lies here so that actions and use cases can call it."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, date, datetime, timedelta

from regulars.agent.services import Services
from regulars.domain.business import Business
from regulars.domain.diary import FreeTime, Outside, Quote, Reason, Schedule, Span, all_staff, staff_for
from regulars.domain.messages.outgoing import OfferedTime
from regulars.ports import Busy


@dataclass(frozen=True)
class Availability:
    times: list[FreeTime]
    unread: tuple[str, ...] = ()
    """The staff who might have had more, but whose calendar could not be read."""


def outside_calendars(services: Services, business: Business, span: Span) -> Outside:
    """The one place where their busy times come in, for offers and for bookings alike."""
    if not (calendars := services.calendars):
        return Outside()
    staff = all_staff(business)
    whose = {name: list(filter(entry.covers, staff)) for name, entry in calendars.entries.items()}
    busy: dict[str, list[Span]] = {each: [] for each in staff}
    unread: set[str] = set()
    for name, reading in calendars.read([name for name in whose if whose[name]], Busy(*span)).items():
        for each in whose[name]:
            busy[each] += map(Span._make, reading.busy)
        if reading.fault:
            unread.update(whose[name])
    return Outside(busy, frozenset(unread))


def availability(
    services: Services,
    business: Business,
    quote: Quote,
    first: date,
    last: date,
    *,
    now: datetime,
    staff: str | None = None,
    ignore: str = "",
) -> Availability:
    """On these dates in TIMEZONE, both included. It takes one query, which starts no earlier than today."""
    zone = services.settings.timezone
    empty = Schedule(business, zone, now)
    first, last = max(first, empty.today), min(last, empty.last_day(quote))
    if first > last:
        return Availability([])
    dates = Span.of_days(first, last, zone)
    span = Span(max(dates.start, now), dates.end + timedelta(minutes=quote.gap_minutes))
    schedule = _load(services, business, span, now, ignore)
    asked = [each for each in staff_for(business, quote) if staff in (None, each)]
    return Availability(
        schedule.free_times(quote, first, last, staff), tuple(filter(schedule.outside.is_unread, asked))
    )


def why_not(
    services: Services,
    business: Business,
    quote: Quote,
    start: datetime,
    *,
    now: datetime,
    staff: str | None = None,
    ignore: str = "",
) -> Reason | None:
    """None if this time can be had."""
    if broken_rule := Schedule(business, services.settings.timezone, now).why_not(quote, start, staff):
        return broken_rule
    span = Span(start, start.astimezone(UTC) + timedelta(minutes=quote.minutes + quote.gap_minutes))
    return _load(services, business, span, now, ignore).why_not(quote, start, staff)


def are_still_free(services: Services, business: Business, times: Sequence[OfferedTime], now: datetime) -> bool:
    """Whether none of the times in a reply that has waited has passed, or gone to someone else."""
    if not times:
        return True
    around = Span(min(each.start for each in times), max(each.end for each in times))
    schedule = Schedule(
        business, services.settings.timezone, now, services.store.diary.days(around), ignore=times[0].ignore
    )
    return now <= around.start and not any(schedule.overlaps(each.staff, Span(each.start, each.end)) for each in times)


def _load(services: Services, business: Business, span: Span, now: datetime, ignore: str) -> Schedule:
    days, outside = services.store.diary.days(span), outside_calendars(services, business, span)
    return Schedule(business, services.settings.timezone, now, days, outside, ignore)
