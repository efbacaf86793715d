"""What needs no summary: what they have booked, that they are coming, and that they are late."""

from datetime import timedelta

from regulars.agent.actions.appointments.context import DiaryContext, stating, to_the_owner
from regulars.agent.actions.appointments.form import Entry
from regulars.agent.plan import Plan
from regulars.domain.diary import Appointment, Mark

_SOON = timedelta(hours=12)  # Nobody is running late for what is further off.
_LATEST = 24 * 60


def show(plan: Plan, entry: Entry, diary: DiaryContext) -> Plan:
    texts = diary.business.texts
    lines = [f"• {_with_price(each, diary)}" for each in diary.upcoming.values()]
    waits = (diary.wait_words(wait.items, wait.staff, wait.when) for wait in diary.waits.values())
    plan = plan.adding("\n".join((diary.say(texts.your_appointments if lines else texts.no_appointments), *lines)))
    return plan.adding(*(diary.say(texts.on_waiting_list, what=what) for what in waits))


def attend(plan: Plan, entry: Entry, diary: DiaryContext) -> Plan:
    """With none named, it is all those of their next day here, since each had a reminder."""
    upcoming = list(diary.upcoming.values())
    if not upcoming:
        return show(plan, entry, diary)
    first_day = upcoming[0].start.astimezone(diary.zone).date()
    that_day = [each for each in upcoming if each.start.astimezone(diary.zone).date() == first_day]
    for each in [diary.upcoming[entry.which]] if entry.which in diary.upcoming else that_day:
        line = diary.say(diary.business.texts.see_you, what=diary.appointment_words(each))
        plan = stating(plan, line, Mark(id=each.id, version=each.version, confirmed=True))
    return plan


def run_late(plan: Plan, entry: Entry, diary: DiaryContext) -> Plan:
    meant = diary.upcoming.get(entry.which) or diary.upcoming.get("a1")
    if meant is None or (entry.which not in diary.upcoming and meant.start > diary.context.now + _SOON):
        return to_the_owner(show(plan, entry, diary), diary, "They are running late, with nothing in the diary today.")
    minutes, what = min(max(entry.minutes_late, 0), _LATEST), diary.appointment_words(meant)
    mark = Mark(id=meant.id, late_minutes=minutes or None, confirmed=True)
    headline = f"is running {minutes} minutes late" if minutes else "is running late"
    plan = stating(plan, diary.say(diary.business.texts.running_late, what=what), mark)
    return plan.proposing(notice=f"{headline}\n{what}")


def _with_price(appointment: Appointment, diary: DiaryContext) -> str:
    price = "" if appointment.price is None else f" ({diary.money(appointment.price)})"
    return diary.appointment_words(appointment) + price
