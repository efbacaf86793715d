"""Who does what, and when the business and each of its staff are at work."""

from datetime import date, tzinfo

from regulars.domain.business import Business
from regulars.domain.diary.appointments import CHAIR
from regulars.domain.diary.days import Span, wall_time
from regulars.domain.diary.quotes import Quote


def all_staff(business: Business) -> list[str]:
    return list(business.staff) or [CHAIR]


def staff_for(business: Business, quote: Quote) -> list[str]:
    """Those who do every one of its services."""
    if not business.staff:
        return [CHAIR]
    listed = [item.service for item in quote.items if item.service in business.services]
    return [code for code, person in business.staff.items() if all(map(person.does, listed))]


def open_spans(business: Business, day: date, zone: tzinfo) -> list[Span]:
    return _spans(business.hours.on(day), day, zone)


def working_spans(business: Business, staff: str, day: date, zone: tzinfo) -> list[Span]:
    own = business.staff[staff].hours_on(day) if staff in business.staff else None
    if own is None:
        return open_spans(business, day, zone)
    both = [(max(opens, start), min(closes, end)) for opens, closes in business.hours.on(day) for start, end in own]
    return _spans(both, day, zone)


def _spans(ranges: list[tuple[int, int]], day: date, zone: tzinfo) -> list[Span]:
    spans = (Span(wall_time(day, start, zone), wall_time(day, end, zone)) for start, end in ranges if start < end)
    return [span for span in spans if span.start < span.end]  # The clocks may skip all of one.
