"""What became of something that arrived."""

from enum import StrEnum
from typing import NamedTuple


class EventOutcome(StrEnum):
    """Each value is as a raw event stores it."""

    STORED = "stored"
    DUPLICATE = "duplicate"
    EDITED = "edited"
    UNSENT = "unsent"
    ECHO = "echo"
    OWN_ECHO = "echo of our own send"
    FAILED = "failed"
    NOT_OURS = "not about a message of ours"
    ALERT = "alert"
    RENUMBERED = "renumbered"
    RENUMBERED_STRANGER = "renumbered a stranger"
    NO_SENDER = "no sender"
    ERASED = "about someone who was erased"
    FLOOD = "too many messages at once"
    TOO_OLD = "older than 24 hours"


class Taken(NamedTuple):
    outcome: EventOutcome | str
    """Plain text is the platform's own status or reason, which is kept and never acted on."""
    customer: str = ""
    """The key of the customer whom it concerns, if there is one."""
