"""Why the assistant does not answer."""

from enum import StrEnum


class Silence(StrEnum):
    """Each value is the reason as a turn stores it, and as the owner reads it."""

    NOT_IN_TRIAL = "not among the senders of the trial"
    ALL_PAUSED = "everything is paused"
    PAUSED = "the owner has this conversation"
    STOPPED = "they said STOP"
    RETURNING = "a returning customer, left to the owner"

    @property
    def is_hand_off(self) -> bool:
        return self in (Silence.PAUSED, Silence.RETURNING)
