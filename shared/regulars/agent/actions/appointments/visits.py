"""What needs no summary: what they have booked, that they are coming, and that they are late."""

from datetime import timedelta

from regulars.agent.actions.appointments.desk import Desk, stating, to_the_owner
from regulars.agent.actions.appointments.form import Entry
from regulars.agent.plan import Plan
from regulars.domain.diary import Appointment, Mark

_SOON = timedelta(hours=12)  # Nobody is running late for what is further off.
_LATEST = 24 * 60


def show(plan: Plan, entry: Entry, desk: Desk) -> Plan:
    texts = desk.business.texts
    lines = [f"• {_with_price(each, desk)}" for each in desk.upcoming.values()]
    waits = (desk.wait_words(wait.items, wait.staff, wait.when) for wait in desk.waits.values())
    plan = plan.adding("\n".join((desk.say(texts.your_appointments if lines else texts.no_appointments), *lines)))
    return plan.adding(*(desk.say(texts.on_waiting_list, what=what) for what in waits))


def attend(plan: Plan, entry: Entry, desk: Desk) -> Plan:
    """With none named, it is all those of their next day here, since each had a reminder."""
    upcoming = list(desk.upcoming.values())
    if not upcoming:
        return show(plan, entry, desk)
    first_day = upcoming[0].start.astimezone(desk.zone).date()
    that_day = [each for each in upcoming if each.start.astimezone(desk.zone).date() == first_day]
    for each in [desk.upcoming[entry.which]] if entry.which in desk.upcoming else that_day:
        line = desk.say(desk.business.texts.see_you, what=desk.appointment_words(each))
        plan = stating(plan, line, Mark(id=each.id, version=each.version, confirmed=True))
    return plan


def run_late(plan: Plan, entry: Entry, desk: Desk) -> Plan:
    meant = desk.upcoming.get(entry.which) or desk.upcoming.get("a1")
    if meant is None or (entry.which not in desk.upcoming and meant.start > desk.context.now + _SOON):
        return to_the_owner(show(plan, entry, desk), desk, "They are running late, with nothing in the diary today.")
    minutes, what = min(max(entry.minutes_late, 0), _LATEST), desk.appointment_words(meant)
    mark = Mark(id=meant.id, late_minutes=minutes or None, confirmed=True)
    headline = f"is running {minutes} minutes late" if minutes else "is running late"
    plan = stating(plan, desk.say(desk.business.texts.running_late, what=what), mark)
    return plan.proposing(notice=f"{headline}\n{what}")


def _with_price(appointment: Appointment, desk: Desk) -> str:
    price = "" if appointment.price is None else f" ({desk.money(appointment.price)})"
    return desk.appointment_words(appointment) + price
