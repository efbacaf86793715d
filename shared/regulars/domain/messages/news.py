"""What a message that the diary sends is about."""

from typing import Literal

from regulars.domain.base import Value

NewsKind = Literal["reminder", "booked", "moved", "cancelled", "offer"]


class News(Value):
    kind: NewsKind
    appointment: str
    """Its id. For an offer, the id that it would have."""
    version: int = 1
    """The appointment's. Once that has risen, the message is out of date."""
