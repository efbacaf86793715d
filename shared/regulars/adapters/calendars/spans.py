"""Turns a calendar's dates and times into moments."""

from collections.abc import Iterable
from datetime import UTC, date, datetime, time, timedelta
from zoneinfo import ZoneInfo

from regulars.ports import Busy

# A server places all-day and floating events in a zone of its own choice, so it is asked for more than is wanted.
MARGIN = timedelta(days=2)


def moment_of(value: date | datetime, zone: ZoneInfo) -> datetime:
    """In UTC, where comparing is right across a change of the clocks."""
    moment = value if isinstance(value, datetime) else datetime.combine(value, time())
    return (moment if moment.tzinfo else moment.replace(tzinfo=zone)).astimezone(UTC)


def overlapping(spans: Iterable[Busy], window: Busy) -> list[Busy]:
    """Earliest first. An event of no length blocks nothing."""
    return sorted({span for span in spans if max(span.start, window.start) < min(span.end, window.end)})
