"""One message in or out, and one turn of the conversation."""

from datetime import datetime
from typing import Literal

from pydantic import Field

from regulars.domain.base import Value
from regulars.domain.events import Attachment
from regulars.domain.receipts import FactUsed as FactUsed
from regulars.domain.receipts import LeftOut as LeftOut
from regulars.domain.receipts import Receipt as Receipt
from regulars.domain.receipts import Recommendation as Recommendation

API = "api"  # The channel of the JSON routes: the stored reply is the delivery.
OUTREACH = "outreach"  # The thread of greetings, so that a new message cannot discard one under review.
PLATFORMS = ("messenger", "instagram", "whatsapp", "sms")
MAX_TEXT = 4096
RECENT = 40  # The latest messages, which every turn reads.

Status = Literal["received", "dropped", "unsent", "held", "queued", "sent", "unknown", "failed", "cancelled"]
Trigger = Literal["message", "consent", "birthday", "reminder", "owner", "import", "notice", "event"]
Milestone = Literal["pricing", "link", "introduced", "stop", "start", "no_marketing"]


class Message(Value):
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
    edited_at: datetime | None = None

    notes: tuple[str, ...] = ()
    attachments: tuple[Attachment, ...] = ()
    seen: tuple[str, ...] = ()
    """What each attachment shows, or why it cannot be read."""
    source: str = ""
    consent: Literal["", "stop", "start", "no_marketing"] = ""
    """The change of consent that it asks for, where we are to confirm it."""

    recommendations: tuple[Recommendation, ...] = ()
    avoids: tuple[str, ...] = ()
    """The bans and diets that were known when the recommendations were chosen."""
    marks: tuple[Milestone, ...] = ()
    """What becomes true of the conversation once this is sent."""
    approved: bool = False
    """The owner told it to go, so a pause does not stop it."""
    subject: str = ""
    html: str = ""
    reply_to: str = ""
    unsubscribe_url: str = ""
    template: str = ""
    template_language: str = ""
    template_values: tuple[str, ...] = ()
    not_after: datetime | None = None
    timezone: str = ""
    """The recipient's, for quiet hours."""
    part_ids: tuple[str, ...] = ()
    """The platform's id of each part that has left."""
    failed_ids: tuple[str, ...] = ()
    delivery: Literal["", "sent", "delivered", "read"] = ""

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

    @property
    def words(self) -> str:
        """The sender's own words, typed or in a cart's note. Allergies and opt-outs are read from these alone."""
        return self.text

    @property
    def in_full(self) -> str:
        return " ".join([self.text, *(f"[{note}]" for note in (*self.notes, *self.seen))]).strip()


TurnStatus = Literal["pending", "sent", "held", "handed_off", "ignored", "failed"]


class Turn(Value):
    id: str
    status: TurnStatus
    """As it was committed. Whether the reply has really left is on the reply."""
    route: str = ""
    reason: str = ""
    thread: str = ""
    job_ids: tuple[str, ...] = ()
    reply_id: str = ""
    version: int = 1
    """Of the draft: each redo adds one."""
    receipt: Receipt = Field(default_factory=Receipt)
    at: datetime

    def status_given(self, reply: Message | None) -> TurnStatus:
        if reply is None or self.status not in ("sent", "handed_off"):
            return self.status
        if reply.status == "queued":
            return "pending"
        if self.status == "handed_off" or reply.status == "sent":
            return self.status
        return "ignored" if reply.status == "cancelled" else "failed"


def turn_id(customer: str, job_id: str) -> str:
    """A turn is named after its customer's key and its last job, so it can be found with no index."""
    return customer + job_id


def turn_parts(turn: str) -> tuple[str, str]:
    return turn[:24], turn[24:]
