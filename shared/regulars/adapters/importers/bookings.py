"""An appointment as a file words it, before its customer, services and staff are looked up."""

from datetime import UTC, datetime, timedelta
from decimal import Decimal

from regulars.adapters.importers.cells import is_placeholder, is_rounded, key, one_line
from regulars.adapters.importers.customers import EMAIL, PHONE, email_of, phone_of
from regulars.adapters.importers.reading import BadRow, ReadingLog
from regulars.adapters.importers.tables import Row
from regulars.adapters.importers.times import DAY_MINUTES
from regulars.adapters.importers.vocabulary import cell_words, columns
from regulars.domain.base import Value
from regulars.domain.customers import MAX_ID_LENGTH
from regulars.domain.diary.appointments import Moment


def column(name: str) -> str:
    return columns("appointments", name)


_ID, _NAME, _SERVICE, _STAFF, _NOTE = map(column, ("customer_id", "name", "service", "staff", "note"))
_FIRST, _LAST = columns("customers", "first_name"), columns("customers", "last_name")
_EMAIL, _PHONE = f"{EMAIL} {column('email')}", f"{PHONE} {column('phone')}"
_OPTION = columns("services", "option")
COLUMNS = f"{_ID} {_NAME} {_FIRST} {_LAST} {_EMAIL} {_PHONE} {_SERVICE} {_OPTION} {_STAFF} {_NOTE}"


class Booking(Value):
    row: int
    start: Moment
    minutes: int | None = None
    user_id: str = ""
    name: str = ""
    email: str = ""
    phone: str = ""
    service: str = ""
    option: str = ""
    staff: str = ""
    title: str = ""
    """An event's, which may name the customer, the service and the staff in any order."""
    price: Decimal | None = None
    currency: str = ""
    note: str = ""


def booking_of(row: Row, start: datetime, end: datetime | None, report: ReadingLog) -> Booking:
    if not 1970 < start.year < 3000:
        raise BadRow("Its year is out of range.")
    minutes = round((end - start.astimezone(UTC)) / timedelta(minutes=1)) if end else None
    if minutes is not None and not 1 <= minutes <= DAY_MINUTES:
        raise BadRow("It must end after it starts, and within a day.")
    user_id, staff = row.code(_ID), _text(row, _STAFF)
    if is_rounded(user_id) or len(user_id) > MAX_ID_LENGTH:
        report.warn(row.number, "Its customer id is rounded or too long, and was left out.")
        user_id = ""
    return Booking(
        row=row.number,
        start=start,
        minutes=minutes,
        user_id="" if is_placeholder(user_id) else user_id,
        name=_text(row, _NAME) or f"{_text(row, _FIRST)} {_text(row, _LAST)}".strip(),
        email=email_of(row, report, _EMAIL),
        phone=phone_of(row, report, _PHONE),
        service=_text(row, _SERVICE),
        option=_text(row, _OPTION),
        staff="" if key(staff) in cell_words("anyone") else staff,
        note=one_line(row.get(_NOTE))[:1500],
    )


def _text(row: Row, names: str) -> str:
    cell = row.get(names)
    return "" if is_placeholder(cell) else one_line(cell)[:200]
