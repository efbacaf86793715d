"""What every message has: who, where, when, its text and what became of it."""

from datetime import datetime
from typing import Literal

from regulars.domain.base import Value

API = "api"  # The channel of the JSON routes: the stored reply is the delivery.
OUTREACH = "outreach"  # The thread of greetings, so that a new message cannot discard one under review.
MAX_TEXT = 4096
RECENT = 40  # The latest messages, which every turn reads.

Status = Literal["received", "dropped", "unsent", "held", "queued", "sent", "unknown", "failed", "cancelled"]
Trigger = Literal["message", "consent", "birthday", "reminder", "diary", "owner", "import", "notice", "event"]


class Envelope(Value):
    id: str
    direction: Literal["in", "out"]
    trigger: Trigger = "message"
    channel: str
    address: str = ""
    thread: str = ""
    text: str = ""
    status: Status
    reason: str = ""
    """Why it was dropped, cancelled or failed."""
    at: datetime
    stored_at: datetime
    """Retention counts from here. It also orders messages that share an `at`."""
    turn_id: str = ""
    given_id: str = ""
    """The id that the sender or an imported history gave it."""
    speaker: str = ""

    @property
    def has_reply_address(self) -> bool:
        """Whether the owner's own reply can go where this came from or went."""
        return bool(self.address) and self.thread not in ("", OUTREACH)

    @property
    def is_interaction(self) -> bool:
        """Whether it is between the business and the customer, unlike a notice to the owner or a dashboard event."""
        return self.trigger not in ("notice", "event")

    @property
    def was_said(self) -> bool:
        return self.status in ("received", "sent", "unknown")
