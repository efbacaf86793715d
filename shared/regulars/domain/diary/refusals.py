"""Why a time cannot be had, or an appointment cannot be changed."""

from enum import StrEnum

from regulars.domain.errors import CannotTell, Conflict


class Reason(StrEnum):
    PAST = "that time has passed"
    NOT_THEIR_SERVICE = "that member of staff does not do it"
    TOO_FAR = "that is too far ahead"
    CLOSED = "the business is closed for some or all of that time"
    DAY_OFF = "that member of staff is not working then"
    TOO_SOON = "that needs more notice"
    TAKEN = "that time is taken"
    CALENDAR_UNREAD = "a calendar could not be read"
    TOO_LATE = "it is too close to the appointment"
    CHANGED = "the appointment has changed since it was read"
    NOT_STARTED = "the appointment has not started"
    BEING_LINKED = "this customer is being linked with another; try again in a minute"


class DiaryRefusal(Conflict):
    def __init__(self, reason: Reason) -> None:
        super().__init__(f"The diary was not changed: {reason}.")
        self.reason = reason


class CalendarUnread(DiaryRefusal, CannotTell):
    def __init__(self) -> None:
        super().__init__(Reason.CALENDAR_UNREAD)
