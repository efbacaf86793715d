"""Puts in the outbox what outside calendars must be told: a booking, a move, a cancellation or an erasure."""

from collections.abc import Collection
from datetime import datetime, timedelta
from typing import TYPE_CHECKING

from regulars.adapters.store.conversations import Change
from regulars.app.app import App
from regulars.app.delivery.outbox import SYSTEM
from regulars.app.waking import change_and_wake
from regulars.domain.base import digest
from regulars.domain.calendar_settings import CalendarSetting, read_calendars
from regulars.domain.calendar_sync import SyncCalendar

if TYPE_CHECKING:
    from regulars.app.diary.follow_ups import Edited

_BATCH = 10
_SECOND_PASS = timedelta(minutes=10)  # By then, no runner that was writing a copy during the erasure is alive.


def copy_to_calendars(app: App, change: Change, edited: "Edited") -> None:
    before, after = edited.before or edited.after, edited.after
    if edited.before and before.version == after.version:
        return
    for name, calendar in _taking_copies(app).items():
        if calendar.covers(before.staff) or calendar.covers(after.staff):
            effect = _sync(name, calendar, (after.id,), str(after.version), change.now)
            change.conversation.add_effect(effect, change.now)


def erase_copies(app: App, customers: Collection[str]) -> None:
    """Their outbox goes with them, so the business's carries this. After a move, any calendar may hold a copy."""
    calendars = _taking_copies(app)
    ids = [each.id for customer in customers for each in app.store.diary.of(customer)] if calendars else []
    batches = [tuple(ids[first : first + _BATCH]) for first in range(0, len(ids), _BATCH)]

    def queue(change: Change) -> None:
        for delay in (timedelta(), _SECOND_PASS):
            for name, calendar in calendars.items():
                for batch in batches:
                    effect = _sync(name, calendar, batch, f"erased {delay}", change.now + delay)
                    change.conversation.add_effect(effect, change.now)

    if batches:
        change_and_wake(app, app.store.conversations.find_or_start(SYSTEM), queue)


def _taking_copies(app: App) -> dict[str, CalendarSetting]:
    return {name: each for name, each in read_calendars(app.settings.calendars).items() if each.takes_copies}


def _sync(name: str, calendar: CalendarSetting, ids: tuple[str, ...], cause: str, due: datetime) -> SyncCalendar:
    key = digest("sync", calendar.key, cause, *ids)
    return SyncCalendar(id=key, service=name, calendar=calendar.key, appointments=ids, due=due)
