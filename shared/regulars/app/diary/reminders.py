"""Keeps one reminder in the inbox for each appointment to come. `app/turn/jobs/remind.py` sends it."""

from typing import TYPE_CHECKING

from regulars.adapters.store.conversations import Change
from regulars.app.app import App
from regulars.app.diary.telling import news_id
from regulars.domain.base import digest
from regulars.domain.diary import Appointment
from regulars.domain.diary.reminders import day_before, reminder_due
from regulars.domain.jobs import ReminderJob
from regulars.domain.messages import News

if TYPE_CHECKING:
    from regulars.app.diary.follow_ups import Edited


def plan_reminder(app: App, change: Change, edited: "Edited") -> None:
    """It is first looked at as the day before begins, so a `reminder_time` that is changed by then still counts."""
    if not edited.is_new_version:
        return
    conversation, after, zone = change.conversation, edited.after, app.settings.timezone
    conversation.consume([job for job in conversation.jobs(ReminderJob) if job.appointment == after.id])
    if edited.before:
        conversation.settle(news_id(reminder_news(edited.before)), "not_reminded", "still_booked", "failed_send")
    due, first_look = reminder_due(after.start, edited.business, zone), day_before(after.start, zone)
    if after.status == "booked" and change.now <= due:
        job = ReminderJob(
            id=digest("remind", after.id, str(after.version)),
            appointment=after.id,
            version=after.version,
            start=after.start,
            at=change.now,
            due=first_look if change.now < first_look else due,
        )
        conversation.add(job)


def reminder_news(appointment: Appointment) -> News:
    return News(kind="reminder", appointment=appointment.id, version=appointment.version)
