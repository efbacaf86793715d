"""Events around 28 March 2027, when London's clocks go forward. Expected times are in UTC."""

from datetime import UTC, datetime

from regulars.ports import Busy, Copy


def at(day_and_time):
    return datetime.fromisoformat(f"2027-03-{day_and_time}").replace(tzinfo=UTC)


def spans(*texts):
    return [Busy(*map(at, text.split("/"))) for text in texts]


def document(*events, head=""):
    """Each event is its lines, with spaces between them."""
    blocks = [f"BEGIN:VEVENT UID:one DTSTAMP:20270101T000000Z SUMMARY:Dentist {event} END:VEVENT" for event in events]
    words = f"BEGIN:VCALENDAR VERSION:2.0 PRODID:test {head} {' '.join(blocks)} END:VCALENDAR".split()
    return "".join(f"{word.replace('~', ' ')}\r\n" for word in words)


def copy(version=1, start="27 10:00", end="27 11:00"):
    return Copy("a1", version, at(start), at(end), "Cut; Zoë, <b>", "Line one\nEND:VEVENT")


WINDOW = Busy(at("26 00:00"), at("30 00:00"))
LONDON = "DTSTART;TZID=Europe/London:20270301T090000 DTEND;TZID=Europe/London:20270301T100000"
SATURDAYS = LONDON.replace("0301", "0306") + " RRULE:FREQ=WEEKLY"
THE_27TH = "RECURRENCE-ID;TZID=Europe/London:20270327T090000 " + LONDON.replace("0301", "0327")
HOUR = "DTSTART:20270327T090000Z DTEND:20270327T100000Z"

CASES = {
    "plain": ([HOUR], ["27 09:00/27 10:00"]),
    "tentative": ([f"{HOUR} STATUS:TENTATIVE"], ["27 09:00/27 10:00"]),
    "cancelled": ([f"{HOUR} STATUS:CANCELLED"], []),
    "shown as free": ([f"{HOUR} TRANSP:TRANSPARENT"], []),
    "a duration": (["DTSTART:20270327T090000Z DURATION:PT90M"], ["27 09:00/27 10:30"]),
    "no length": (["DTSTART:20270327T090000Z"], []),
    "ends as the window starts": (["DTSTART:20270325T230000Z DTEND:20270326T000000Z"], []),
    "began long before": (["DTSTART:20270301T090000Z DTEND:20270326T100000Z"], ["01 09:00/26 10:00"]),
    "floating": (["DTSTART:20270329T090000 DTEND:20270329T100000"], ["29 08:00/29 09:00"]),
    "another zone": (
        [LONDON.replace("Europe/London", "America/New_York").replace("0301", "0327")],
        ["27 13:00/27 14:00"],
    ),
    "a day of 23 hours": (["DTSTART;VALUE=DATE:20270328 DTEND;VALUE=DATE:20270329"], ["28 00:00/28 23:00"]),
    "a day that ends on itself": (["DTSTART;VALUE=DATE:20270327 DTEND;VALUE=DATE:20270327"], ["27 00:00/28 00:00"]),
    "a day with no end": (["DTSTART;VALUE=DATE:20270329"], ["28 23:00/29 23:00"]),
    "a day that starts in the window only locally": (["DTSTART;VALUE=DATE:20270330"], ["29 23:00/30 23:00"]),
    "yearly": (["DTSTART;VALUE=DATE:20100326 DTEND;VALUE=DATE:20100327 RRULE:FREQ=YEARLY"], ["26 00:00/27 00:00"]),
    "daily across the change, less one": (
        [f"{LONDON} RRULE:FREQ=DAILY EXDATE;TZID=Europe/London:20270326T090000"],
        ["27 09:00/27 10:00", "28 08:00/28 09:00", "29 08:00/29 09:00"],
    ),
    "a series that has ended": ([f"{LONDON} RRULE:FREQ=DAILY;COUNT=5"], []),
    "one of a series moved": ([SATURDAYS, THE_27TH.replace("T100000", "T120000")], ["27 09:00/27 12:00"]),
    "one of a series cancelled": ([SATURDAYS, f"{THE_27TH} STATUS:CANCELLED"], []),
    "one of a series moved into the past": ([SATURDAYS, f"{THE_27TH.split()[0]} {LONDON}"], []),
    "one of a free series is busy": ([f"{SATURDAYS} TRANSP:TRANSPARENT", THE_27TH], ["27 09:00/27 10:00"]),
}
