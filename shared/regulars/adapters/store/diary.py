"""The diary's rows. Days lie in one partition by date, and an appointment lies with its customer."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from datetime import UTC, date, datetime
from functools import partial

from regulars.adapters.store.conversations import Stored
from regulars.adapters.store.layout import APPOINTMENTS, HEAD, WAITS
from regulars.adapters.store.table import Item, Key, Put, Table, sortable
from regulars.domain.diary import Appointment, Block, Booked, Span, StaffDay, Wait, customer_in

DIARY = "DIARY"
_WAITING = "WAITING"
_LONGEST_ALIAS_CHAIN = 20


def day_key(day: date, staff: str) -> Key:
    return Key(DIARY, f"D#{day.isoformat()}#{staff}")


def day_row(day: StaffDay, now: datetime, expect: str | None = None) -> Put:
    """An empty day expires at once, since a delete would have no condition."""
    return Put(day_key(day.day, day.staff), day, expires=None if day.ids else now, expect=expect)


def appointment_key(customer: str, appointment_id: str) -> Key:
    return Key(customer, APPOINTMENTS + appointment_id)


def appointment_row(appointment: Appointment) -> Put:
    return Put(appointment_key(appointment.customer, appointment.id), appointment)


def wait_row(wait: Wait) -> Put:
    """It lies with its customer, and the index has everyone's in order. An entry ends by expiring."""
    index = {"list_pk": _WAITING, "list_sk": sortable(wait.joined_at)}
    return Put(Key(wait.customer, WAITS + wait.id), wait, index, expires=wait.until)


@dataclass(frozen=True)
class Visit:
    """An appointment, and who is coming."""

    appointment: Appointment
    customer: Stored


class Diary:
    def __init__(self, table: Table) -> None:
        self._table = table

    def day_items(self, span: Span) -> list[Item]:
        """Everyone's days that this span touches, in one query."""
        dates = span.utc_dates
        return self._between(dates[0], dates[-1]) if dates else []

    def days(self, span: Span) -> list[StaffDay]:
        return [item.read(StaffDay) for item in self.day_items(span)]

    def blocks(self, span: Span) -> list[Block]:
        """The owner's, without holds. Earliest first."""
        found = {block for day in self.days(span) for block in day.blocks if not block.lapses_at}
        return sorted(
            (block for block in found if block.span.overlaps(span)), key=lambda block: (block.start, block.id)
        )

    def visits(self, span: Span) -> list[Visit]:
        """Those that overlap this span and are not cancelled, earliest first."""
        ids = {booked.id for day in self.days(span) for booked in day.bookings if booked.span.overlaps(span)}
        visits = [visit for visit in self._find_each(ids) if visit.appointment.status != "cancelled"]
        return sorted(visits, key=lambda visit: (visit.appointment.start, visit.appointment.staff))

    def visits_under(self, blocks: Sequence[Block], now: datetime) -> list[Visit]:
        """Those that these blocks cover some of, and that are still to come."""
        whole = Span(min(block.start for block in blocks), max(block.end for block in blocks))
        to_come = [visit for visit in self.visits(whole) if visit.appointment.start > now]
        return [visit for visit in to_come if any(block.covers(visit.appointment) for block in blocks)]

    def find(self, appointment_id: str) -> Visit | None:
        return next(iter(self._find_each([appointment_id])), None)

    def of(self, customer: str) -> list[Appointment]:
        """All of one customer's, past and cancelled too, earliest first."""
        return sorted(map(_appointment, self._table.query(customer, APPOINTMENTS)), key=lambda each: each.start)

    def get(self, customer: str, appointment_id: str) -> Appointment | None:
        item = self._table.get(appointment_key(customer, appointment_id))
        return _appointment(item) if item else None

    def waits_of(self, customer: str) -> list[Wait]:
        """Their places on the waiting list, each with its offer while that is open."""
        return self._waits(self._table.query(customer, WAITS))

    def waiting(self) -> list[Wait]:
        """Everyone's, in order of joining."""
        keys = [item.key for item in self._table.query(_WAITING, index="lists")]
        return self._waits(self._table.get_many(keys).values())

    def _waits(self, items: Iterable[Item]) -> list[Wait]:
        waits = (item.read(Wait).replace(customer=item.key.pk).as_of(self._table.now()) for item in items)
        return sorted(waits, key=lambda wait: (wait.joined_at, wait.id))

    def erase(self, customers: Collection[str]) -> None:
        """Takes their appointments and holds out of the days. Their own rows lead to past days, so those go later."""
        appointments = [appointment for customer in customers for appointment in self.of(customer)]
        ids = {appointment.id for appointment in appointments}
        keys = [day_key(day, each.staff) for each in appointments for day in Booked.of(each).with_gap.utc_dates]
        today = self._table.now().astimezone(UTC).date()
        items = self._table.get_many(keys) | {item.key: item for item in self._between(today, date.max)}
        for key, item in items.items():
            if theirs := [each for each in item.read(StaffDay).ids if each in ids or customer_in(each) in customers]:
                self._table.change(key, StaffDay, partial(self._without, theirs), item)

    def _without(self, ids: Sequence[str], day: StaffDay | None) -> Put | None:
        return day_row(day.without(*ids), self._table.now()) if day else None

    def _between(self, first: date, last: date) -> list[Item]:
        return list(self._table.query(DIARY, between=(day_key(first, "").sk, day_key(last, "~").sk)))

    def _find_each(self, ids: Iterable[str]) -> list[Visit]:
        made_with = {each: key for each in ids if (key := customer_in(each))}
        people = self._people(set(made_with.values()))
        owners = {each: people[key] for each, key in made_with.items() if key in people}
        # While two records are being linked, a row is in either partition.
        places = {
            each: [appointment_key(key, each) for key in (owner.key, *owner.conversation.absorbing)]
            for each, owner in owners.items()
        }
        rows = self._table.get_many(key for keys in places.values() for key in keys)
        found = {each: next((rows[key] for key in keys if key in rows), None) for each, keys in places.items()}
        return [Visit(_appointment(item), owners[each]) for each, item in found.items() if item]

    def _people(self, keys: set[str]) -> dict[str, Stored]:
        """Whom each key stands for, with one request for each step through aliases."""
        people: dict[str, Stored] = {}
        leads_to = {key: key for key in keys}
        for _ in range(_LONGEST_ALIAS_CHAIN):
            heads = self._table.get_many(Key(key, HEAD) for key in leads_to.values())
            found = {key: Stored.of(heads[Key(to, HEAD)]) for key, to in leads_to.items() if Key(to, HEAD) in heads}
            people |= {key: each for key, each in found.items() if not each.conversation.same_as}
            leads_to = {key: each.conversation.same_as for key, each in found.items() if each.conversation.same_as}
            if not leads_to:
                break
        return {key: each for key, each in people.items() if not each.conversation.erasing}


def _appointment(item: Item) -> Appointment:
    """Linking moves a row as it is, so its partition says whose it is."""
    return item.read(Appointment).replace(customer=item.key.pk)
