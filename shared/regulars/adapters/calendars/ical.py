"""The iCalendar format: the busy times in a document, and a copy as a document."""

import math
import re
import time
from collections import defaultdict
from collections.abc import Iterable, Iterator
from datetime import UTC, date, datetime, timedelta
from typing import Any
from zoneinfo import ZoneInfo

import icalendar
import recurring_ical_events

from regulars.adapters.calendars.copies import copy_id, is_copy
from regulars.adapters.calendars.spans import MARGIN, moment_of, overlapping
from regulars.adapters.http import within
from regulars.domain.errors import Refused, Unavailable
from regulars.ports import Busy, Copy

_VERSION = "X-REGULARS-VERSION"  # Not SEQUENCE, which a calendar app raises when the owner edits the copy.
_TIMING = {"DTSTART", "DTEND", "DURATION", "RRULE", "RDATE", "EXDATE", "RECURRENCE-ID"}
_FREQUENCIES = {"DAILY", "WEEKLY", "MONTHLY", "YEARLY"}
_MOST_A_DAY = 24
_EVENT_START = re.compile(rb"^(?=BEGIN:VEVENT\r?$)", re.MULTILINE)
_REPEATS = re.compile(rb"^(RRULE|RDATE|RECURRENCE-ID)", re.MULTILINE | re.IGNORECASE)
_LAST_DAY = re.compile(rb"^DTEND[^:\n]{0,100}:(\d{8})", re.MULTILINE)


class Unreadable(Exception):
    """Its words are ours, so they may be shown."""


def busy_in(service: str, documents: Iterable[bytes], window: Busy, zone: ZoneInfo, deadline: float) -> list[Busy]:
    """`zone` is that of all-day events, and of times that name none. One unreadable event fails the whole."""

    def read() -> list[Busy]:
        found = []
        for document in documents:
            for busy in _busy_times(document, window, zone):
                if time.monotonic() > deadline:
                    raise TimeoutError
                found.append(busy)
        return overlapping(found, window)

    try:
        return within(max(deadline - time.monotonic(), 0), read)
    except TimeoutError:
        raise Unavailable(service, "it has too many events to read in time") from None
    except Unreadable as error:
        raise Refused(service, str(error)) from None
    except Exception:  # The libraries raise errors of many types, which quote the calendar.
        raise Refused(service, "it holds an event that cannot be read") from None


def _busy_times(document: bytes, window: Busy, zone: ZoneInfo) -> Iterator[Busy]:
    document = document.removeprefix(b"\xef\xbb\xbf").strip()
    if not is_whole(document):
        raise Unreadable("what it sent is not a whole calendar")
    for calendar in icalendar.Calendar.from_ical(_without_the_past(document, window.start), multiple=True):
        yield from _published_busy_times(calendar)
        calendar.subcomponents = _events_that_matter(calendar)
        for event in recurring_ical_events.of(calendar).between(window.start - MARGIN, window.end + MARGIN):
            if _blocks(event):
                yield _span(event["DTSTART"].dt, event["DTEND"].dt, zone)


def _span(start: date, end: date, zone: ZoneInfo) -> Busy:
    if start == end and not isinstance(start, datetime):  # Some apps end a whole day on the day itself.
        end += timedelta(days=1)
    return Busy(*sorted((moment_of(start, zone), moment_of(end, zone))))


def is_whole(document: bytes) -> bool:
    """The parser silently drops a part that is never closed."""
    text = b"\n" + document.upper()
    is_balanced = text.count(b"\nBEGIN:") == text.count(b"\nEND:")
    return is_balanced and text.startswith(b"\nBEGIN:VCALENDAR") and text.endswith(b"END:VCALENDAR")


def _without_the_past(document: bytes, start: datetime) -> bytes:
    """An address gives years of events, and parsing is the slow part. What is in any doubt is kept."""
    cutoff = f"{start - MARGIN:%Y%m%d}".encode()
    head, *pieces = _EVENT_START.split(document)
    kept = [head]
    for piece in pieces:
        event, closed, rest = piece.partition(b"\nEND:VEVENT")
        last_day = _LAST_DAY.search(event)
        is_over = closed and last_day and last_day[1] < cutoff and not _REPEATS.search(event)
        kept.append(rest.lstrip(b"\r\n") if is_over else piece)
    return b"".join(kept)


def _published_busy_times(calendar: icalendar.Component) -> Iterator[Busy]:
    """Some addresses give bare busy periods in place of events."""
    for component in calendar.walk("VFREEBUSY"):
        for period in _each(component.get("FREEBUSY")):
            if period.params.get("FBTYPE", "BUSY").upper() != "FREE":
                yield Busy(period.start.astimezone(UTC), period.end.astimezone(UTC))


def _events_that_matter(calendar: icalendar.Component) -> list[icalendar.Component]:
    """A series stays whole if any of it blocks, since a cancelled or free entry may stand for one of its dates."""
    series = defaultdict(list)
    for number, event in enumerate(calendar.walk("VEVENT")):
        series[str(event.setdefault("UID", f"unnamed-{number}"))].append(event)
    kept = [
        event for uid, events in series.items() if not is_copy(uid) and any(map(_blocks, events)) for event in events
    ]
    for event in kept:
        require_readable(event)
    return kept


def _blocks(event: icalendar.Component) -> bool:
    return str(event.get("STATUS")).upper() != "CANCELLED" and str(event.get("TRANSP")).upper() != "TRANSPARENT"


def require_readable(event: icalendar.Component) -> None:
    """The parser passes over a broken line, and reads a time in an unknown zone as a local one."""
    if any(name is None or name.upper() in _TIMING for name, _ in event.errors):
        raise Unreadable("it holds an event that cannot be read")
    for value in filter(None, (event.get("DTSTART"), event.get("DTEND"))):
        if "TZID" in value.params and isinstance(value.dt, datetime) and value.dt.tzinfo is None:
            raise Unreadable("it holds an event in an unknown time zone")
    for rule in _each(event.get("RRULE")):
        times_a_day = math.prod(len(rule.get(part, [0])) for part in ("BYHOUR", "BYMINUTE", "BYSECOND"))
        if rule["FREQ"][0] not in _FREQUENCIES or times_a_day > _MOST_A_DAY or rule.get("INTERVAL", [1])[0] < 1:
            raise Unreadable("it holds an event that repeats too often to read")


def _each(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [] if value is None else [value]


def document_of(copy: Copy, now: datetime) -> bytes:
    event = icalendar.Event()
    fields: dict[str, str | int | datetime] = {
        "UID": copy_id(copy.appointment_id),
        "DTSTAMP": now.astimezone(UTC),
        "DTSTART": copy.start.astimezone(UTC),
        "DTEND": copy.end.astimezone(UTC),
        "SUMMARY": copy.title,
        "DESCRIPTION": copy.note,
        "SEQUENCE": copy.version,
        _VERSION: str(copy.version),
    }
    for name, value in fields.items():
        event.add(name, value)
    calendar = icalendar.Calendar()
    calendar.add("VERSION", "2.0")
    calendar.add("PRODID", "-//Regulars//Diary//EN")
    calendar.add_component(event)
    return bytes(calendar.to_ical())


def version_in(document: bytes) -> int:
    found = re.search(rf"^{_VERSION}[^:\n]{{0,50}}:(\d{{1,9}})".encode(), document, re.MULTILINE)
    return int(found[1]) if found else 0
