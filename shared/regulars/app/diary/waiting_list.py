"""Joining and leaving the waiting list, and noting each time that comes free. `offers.py` offers those times."""

from collections.abc import Collection
from datetime import datetime, timedelta
from typing import TYPE_CHECKING

from regulars.adapters.store.conversations import Change
from regulars.adapters.store.diary import wait_row
from regulars.adapters.store.layout import key_of
from regulars.app.app import App
from regulars.app.delivery.outbox import SYSTEM
from regulars.app.diary import blocks
from regulars.app.diary.day_rows import DayRows
from regulars.app.waking import change_and_wake
from regulars.domain.base import digest
from regulars.domain.business import Business
from regulars.domain.diary import (
    MOST_WAITS,
    Appointment,
    DeclineOffer,
    DiaryRefusal,
    Freed,
    JoinWaitingList,
    LeaveWaitingList,
    Offer,
    Reason,
    Span,
    Wait,
    all_staff,
    customer_in,
    quote_of,
)
from regulars.domain.errors import BadInput
from regulars.domain.jobs import FreedTimeJob

if TYPE_CHECKING:
    from regulars.app.diary.follow_ups import Edited


def waits_in(app: App, change: Change) -> list[Wait]:
    """This customer's, with what the transaction has done to them so far."""
    waits = {wait.id: wait for wait in app.store.diary.waits_of(change.rows.customer)}
    waits |= {put.value.id: put.value for put in change.puts.values() if isinstance(put.value, Wait)}
    return [wait for wait in waits.values() if change.now < wait.until]


def join(app: App, change: Change, business: Business, edit: JoinWaitingList) -> None:
    """Asking twice keeps their place."""
    if customer_in(edit.id) not in {key_of(name) for name in change.conversation.ids}:
        raise BadInput("id: it was not made for this customer.")
    if edit.staff not in (None, *all_staff(business)):
        raise BadInput("staff: there is nobody with that code.")
    waits, wish = waits_in(app, change), (edit.items, edit.staff, edit.when, edit.for_whom)
    same = (wait for wait in waits if wait.id == edit.id or (wait.items, wait.staff, wait.when, wait.for_whom) == wish)
    if earlier := next(same, None):
        if edit.replaces:
            change.put(wait_row(earlier.replace(replaces=edit.replaces)))
        return
    if len(waits) >= MOST_WAITS:
        raise BadInput(f"A customer can be on the waiting list for at most {MOST_WAITS} things.")
    zone, days_ahead = app.settings.timezone, quote_of(business, edit.items).days_ahead
    last_day = max(edit.when.days, default=change.now.astimezone(zone).date() + timedelta(days=days_ahead))
    if (until := Span.of_days(last_day, last_day, zone).end) <= change.now:
        raise DiaryRefusal(Reason.PAST)
    wait = Wait(
        id=edit.id,
        customer=change.rows.customer,
        items=edit.items,
        staff=edit.staff,
        when=edit.when,
        for_whom=edit.for_whom,
        replaces=edit.replaces,
        joined_at=change.now,
        until=until,
    )
    change.put(wait_row(wait))


def give_up(app: App, change: Change, edit: LeaveWaitingList | DeclineOffer) -> None:
    if change.conversation.absorbing:
        raise DiaryRefusal(Reason.BEING_LINKED)
    for wait in waits_in(app, change):
        if edit.id in (wait.id, wait.offer and wait.offer.id):
            _release(app, change, wait.offer)
            change.put(wait_row(wait.without_offer()))
            if isinstance(edit, LeaveWaitingList):
                _end(change, wait)


def follow_appointment(app: App, change: Change, edited: "Edited") -> None:
    """An entry ends with a booking that meets it. A time that is given up goes to the others who wait."""
    if not edited.is_new_version:
        return
    before, after = edited.before, edited.after
    freed = _time_of(before) if before else None
    for wait in waits_in(app, change):
        if after.status == "booked" and wait.is_met_by(after, app.settings.timezone):
            _release(app, change, wait.offer)
            _end(change, wait)
        elif freed:
            change.put(wait_row(wait.passing(freed)))
    if freed:
        note_freed(change, freed, f"{after.id} {after.version}")


def note_freed(change: Change, freed: Freed, cause: str, *, due: datetime | None = None) -> None:
    """Have it offered. The job names nobody, so any conversation can carry it."""
    if change.now < freed.end:
        job = FreedTimeJob(id=digest("freed", cause), at=change.now, due=due or change.now, **freed.model_dump())
        change.conversation.consume([job])
        change.conversation.add(job)


def free_erased_times(app: App, customers: Collection[str]) -> None:
    """Once the days are cleared, and before their own rows go. Their inbox is gone, with whatever it had to pass on."""
    diary, now = app.store.diary, app.now()
    times = [_time_of(each) for key in customers for each in diary.of(key) if now < each.start]
    times += [wait.offer.freed for key in customers for wait in diary.waits_of(key) if wait.offer]

    def note(change: Change) -> None:
        for freed in times:
            note_freed(change, freed, freed.model_dump_json())

    if times:
        change_and_wake(app, app.store.conversations.find_or_start(SYSTEM), note)


def _release(app: App, change: Change, offer: Offer | None) -> None:
    """Whatever they have not booked of it goes to the next person at once."""
    if offer:
        blocks.remove_block(DayRows(app.store.diary, change), offer.hold)
        note_freed(change, offer.freed, offer.id)


def _end(change: Change, wait: Wait) -> None:
    change.put(wait_row(wait.replace(offer=None, until=change.now)))


def _time_of(appointment: Appointment) -> Freed:
    return Freed(staff=appointment.staff, start=appointment.start, end=appointment.free_at)
