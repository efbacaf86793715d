"""What follows from a change to an appointment, in the same transaction."""

from collections.abc import Callable
from dataclasses import dataclass

from regulars.adapters.store.conversations import Change
from regulars.app.app import App
from regulars.app.diary.calendar_copies import copy_to_calendars
from regulars.domain.business import Business
from regulars.domain.diary import Actor, Appointment


@dataclass(frozen=True)
class Edited:
    business: Business
    before: Appointment | None
    """None for a new one."""
    after: Appointment
    by: Actor


FollowUp = Callable[[App, Change, Edited], None]
"""It may run several times, and for a transaction that is never written. So it only edits the change."""

FOLLOW_UPS: tuple[FollowUp, ...] = (copy_to_calendars,)
"""In order."""
