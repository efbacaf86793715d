"""The effect that keeps an outside calendar's copies true."""

from typing import Literal

from regulars.domain.effects import Effect


class SyncCalendar(Effect):
    """It holds no time and no name. The diary is read as it is done, so a late or replayed one cannot be stale."""

    kind: Literal["sync_calendar"] = "sync_calendar"
    calendar: str
    """The key of an entry of CALENDARS."""
    appointments: tuple[str, ...]
