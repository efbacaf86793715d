"""Makes an outside calendar show some appointments as the diary has them."""

from regulars.adapters.store.conversations import Change
from regulars.app.app import App
from regulars.app.delivery.performer import Performer, done, park
from regulars.app.ops import calendar_outages
from regulars.app.turn.run_context import Finish, RunContext
from regulars.domain.calendar_settings import CalendarSetting
from regulars.domain.calendar_sync import SyncCalendar
from regulars.domain.errors import Refused, Unavailable
from regulars.ports import Copy, WritableCalendar

_MOST_WRITES = 3
_NOTE = "Move or cancel it in Regulars. A change that is made here does not reach the diary."


class CalendarSyncer(Performer[SyncCalendar]):
    def perform(self, run: RunContext, effect: SyncCalendar) -> Finish:
        app = run.app
        if app.calendars and (name := app.calendars.taking_copies(effect.calendar)):  # Else it was disconnected.
            for appointment_id in effect.appointments:
                _sync(app, name, app.calendars.writer(name), app.calendars.entries[name], appointment_id)
            calendar_outages.note_copying(app, name, None)
        return done(effect)

    def give_up(self, run: RunContext, effect: SyncCalendar, reason: str) -> Finish:
        """The owner hears of the calendar once, and not of each appointment."""
        name = (run.app.calendars and run.app.calendars.taking_copies(effect.calendar)) or effect.service
        calendar_outages.note_copying(run.app, name, Refused(name, reason))

        def finish(change: Change) -> None:
            if change.conversation.effect(effect.id):
                park(change, effect, f"{name} was not updated: {reason}")

        return finish


def _sync(app: App, name: str, calendar: WritableCalendar, entry: CalendarSetting, appointment_id: str) -> None:
    """The diary is read again after the write, which a later cancellation or erasure may have overtaken."""
    wanted = _wanted(app, entry, appointment_id)
    for _ in range(_MOST_WRITES):
        if wanted:
            calendar.put(wanted)
        else:
            calendar.remove(appointment_id)
        written, wanted = wanted, _wanted(app, entry, appointment_id)
        if written == wanted:
            return
    raise Unavailable(name, "the appointment kept changing")


def _wanted(app: App, entry: CalendarSetting, appointment_id: str) -> Copy | None:
    """None if this calendar should hold no copy. It gives no number, address, note or answer of the customer's."""
    visit = app.store.diary.find(appointment_id)
    if not visit or visit.appointment.status == "cancelled" or not entry.covers(visit.appointment.staff):
        return None
    appointment, customer = visit.appointment, visit.customer
    person = app.store.shop.business().staff.get(appointment.staff)
    services = " + ".join(item.name for item in appointment.items)
    with_whom = f"with {person.name}" if person else ""
    title = ", ".join(filter(None, (customer.conversation.name[:60], services, with_whom)))
    link = f"{app.settings.public_url}/console/conversations/{customer.key}" if app.settings.public_url else ""
    return Copy(
        appointment.id, appointment.version, appointment.start, appointment.end, title, f"{_NOTE}\n{link}".strip()
    )
