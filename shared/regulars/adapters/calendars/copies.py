"""How our copies are named, so that they are known again by whichever way a calendar is read."""

import re

from regulars.domain.base import digest

# Google's ids may hold only a to v and digits. Its iCal address shows an event as "ID@google.com".
_OURS = re.compile(r"regulars[0-9a-f]{24}(@google\.com)?")


def copy_id(appointment_id: str) -> str:
    return f"regulars{digest('copy', appointment_id)}"


def is_copy(event_id: str) -> bool:
    return bool(_OURS.fullmatch(event_id))
