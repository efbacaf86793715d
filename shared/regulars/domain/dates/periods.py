"""The run of days that a list or a total covers."""

import re
from datetime import date

from regulars.domain.dates.days import Calendar, read_day
from regulars.domain.dates.symbols import symbols_of


def period(phrase: str, today: date) -> tuple[date, date]:
    """The first and last day of "this month", "last week", "August", "2026-01-01 to 2026-03-31". Raises ValueError."""
    said = re.sub(r"^between (.+) and ", r"\1 to ", symbols_of(phrase) or "").removeprefix("from ")
    if said.startswith("since "):
        return _ends(said.removeprefix("since "), today)[0], today
    first, *rest = re.split(r" (?:to|dash|until) ", said, maxsplit=1)
    return _ends(first, today)[0], _ends(rest[0] if rest else first, today)[1]


def _ends(said: str, today: date) -> tuple[date, date]:
    if re.fullmatch(r"\d{4}", said):
        return date(int(said), 1, 1), date(int(said), 12, 31)
    readings = read_day(said.removesuffix(" night"), Calendar(today, ahead=False))
    if not readings:
        raise ValueError("The phrase is not a period.")
    # The reply names the days that were counted, and nothing is saved, so the usual reading will do.
    return readings[0].dates[0], readings[0].dates[-1]
