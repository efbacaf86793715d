"""What a customer sends besides text."""

from datetime import datetime
from typing import Literal

from regulars.domain.base import Value
from regulars.domain.events import Attachment


class Incoming(Value):
    edited_at: datetime | None = None
    notes: tuple[str, ...] = ()
    attachments: tuple[Attachment, ...] = ()
    seen: tuple[str, ...] = ()
    """What each attachment shows, or why it cannot be read."""
    source: str = ""
    consent: Literal["", "stop", "start", "no_marketing"] = ""
    """The change of consent that it asks for, where we are to confirm it."""
