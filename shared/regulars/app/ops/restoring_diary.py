"""An export reads its rows one after another, so a booking made meanwhile can be half in it.

The appointments' own rows are taken as true, and the days are made to agree with them.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from datetime import date

from regulars.adapters.store.diary import DIARY, appointment_row, day_key, day_row
from regulars.adapters.store.layout import APPOINTMENTS, HEAD
from regulars.adapters.store.table import ABSENT, Clash, Key, Table, tries
from regulars.domain.diary import Appointment, Booked, StaffDay

Entries = dict[tuple[date, str], list[Booked]]


def mend_diary(table: Table, read_order: Mapping[Key, int]) -> list[Appointment]:
    """Gives the appointments that it cancels, since their time had gone to another before the export ended.

    `read_order` has the places in the export of its conversations and appointments.
    """
    displaced: list[Appointment] = []
    for _ in tries():
        # The days are read first, so that a booking that is still under way makes their write fail.
        revs = {item.key: (item.rev, item.read(StaffDay)) for item in table.query(DIARY)}
        entries, losers = _entries(_appointments(table, read_order))
        table.put_many(
            appointment_row(each.replace(status="cancelled", version=each.version + 1)).typed() for each in losers
        )
        displaced += losers
        try:
            _write_days(table, revs, entries)
        except Clash:
            continue
        break
    return displaced


def _appointments(table: Table, read_order: Mapping[Key, int]) -> list[Appointment]:
    """The latest read first. Deletes those whose customer was being erased."""
    rows, people = [], {key.pk for key in read_order if key.sk == HEAD}
    for item in table.scan():
        if item.key.sk == HEAD:
            people.add(item.key.pk)
        elif item.key.sk.startswith(APPOINTMENTS):
            rows.append(item)
    rows.sort(key=lambda item: read_order.get(item.key, len(read_order)), reverse=True)
    table.delete_many(item.key for item in rows if item.key.pk not in people)
    return _newest([item.read(Appointment).replace(customer=item.key.pk) for item in rows if item.key.pk in people])


def _newest(appointments: Collection[Appointment]) -> list[Appointment]:
    """A link under way leaves a copy with each record."""
    newest: dict[str, Appointment] = {}
    for each in appointments:
        if each.id not in newest or each.version > newest[each.id].version:
            newest[each.id] = each
    return list(newest.values())


def _entries(appointments: Iterable[Appointment]) -> tuple[Entries, list[Appointment]]:
    """No two ever overlapped. So where two rows do, the one that was read first was out of date by the end."""
    entries: Entries = defaultdict(list)
    losers = []
    for appointment in appointments:
        if appointment.status == "cancelled":
            continue
        booked = Booked.of(appointment)
        days = [entries[day, appointment.staff] for day in booked.with_gap.utc_dates]
        others = (other for day in days for other in day if not other.no_show)
        if not booked.no_show and any(other.span.overlaps(booked.span) for other in others):
            losers.append(appointment)
            continue
        for day in days:
            day.append(booked)
    return entries, losers


def _write_days(table: Table, stored: Mapping[Key, tuple[str, StaffDay]], entries: Entries) -> None:
    missing = {day_key(day, staff): (ABSENT, StaffDay(day=day, staff=staff)) for day, staff in entries}
    for rev, day in (missing | dict(stored)).values():
        wanted = entries.get((day.day, day.staff), [])
        if set(wanted) != set(day.bookings):
            mended = day.without(*(each.id for each in wanted)).replace(bookings=tuple(wanted))
            table.write([day_row(mended, table.now(), rev)])
