"""What stays of an erased person: digests, by which a late event or an old file is known to be about them."""

from datetime import datetime
from itertools import zip_longest

from regulars.domain.base import Value, digest
from regulars.domain.customers import Customer
from regulars.domain.names import NamePart, name_parts, names_may_agree

MOST_MESSAGES = 200
_SHORT = 10


class Trace(Value):
    """Enough to tell a person from a housemate, and too little to read."""

    name: tuple[str, ...] = ()
    initials: tuple[str, ...] = ()
    birthday: str = ""

    @classmethod
    def of(cls, customer: Customer, salt: str) -> "Trace":
        day, parts = customer.birthday, name_parts(customer.name)
        return cls(
            name=tuple(digest(salt, part.word)[:4] for part in parts),
            initials=tuple(digest(salt, part.initial)[:4] for part in parts),
            birthday=digest(salt, f"{day.month}-{day.day}")[:4] if day else "",
        )

    def may_be(self, other: "Trace") -> bool:
        if self.birthday and other.birthday and self.birthday != other.birthday:
            return False
        return not (self.name and other.name) or names_may_agree(self._parts(), other._parts())

    def _parts(self) -> list[NamePart]:
        return [NamePart(*pair) for pair in zip_longest(self.name, self.initials, fillvalue="")]


class Erasure(Value):
    """Kept under the digest of one id or address."""

    at: datetime | None = None
    """None at an address that they shared, but that led to someone else."""
    people: tuple[Trace, ...] = ()
    messages: tuple[str, ...] = ()
    """The first digits of the ids of their latest messages. An SMS carries no time, and an edit carries a new one."""

    def merged(self, newer: "Erasure") -> "Erasure":
        return Erasure(
            at=max(filter(None, (self.at, newer.at)), default=None),
            people=tuple(dict.fromkeys((*self.people, *newer.people))),
            messages=tuple(dict.fromkeys((*self.messages, *newer.messages)))[-MOST_MESSAGES:],
        )

    def covers(self, message_id: str, at: datetime | None) -> bool:
        """Whether the message is from before the erasure. WhatsApp's times are in whole seconds."""
        is_earlier = self.at and at and at < self.at.replace(microsecond=0)
        return bool(is_earlier) or shortened(message_id) in self.messages

    def may_be_of(self, customer: Customer, salt: str) -> bool:
        return not self.people or any(trace.may_be(Trace.of(customer, salt)) for trace in self.people)


def shortened(message_id: str) -> str:
    return message_id[:_SHORT]
