"""A value in a text, and what it may mean."""

from collections.abc import Iterable
from dataclasses import dataclass
from decimal import Decimal
from typing import Literal, NamedTuple

Kind = Literal["money", "percent", "time", "duration", "date", "number"]


class Meaning(NamedTuple):
    kind: Kind
    amount: Decimal
    """For a time, the minutes since midnight."""
    unit: str = ""
    """A currency's code, or a duration's "minutes" or "months". Money without one is in the business's currency."""


class Day(NamedTuple):
    """As much of a date as was written."""

    day: int
    month: int | None = None
    year: int | None = None

    def fits(self, other: "Day") -> bool:
        return all(mine is None or theirs is None or mine == theirs for mine, theirs in zip(self, other, strict=True))


@dataclass(frozen=True, slots=True)
class Value:
    start: int
    end: int
    kind: Kind
    """The likeliest one."""
    figure: Decimal
    """The number as it was written: 90 for "90 minutes"."""
    meanings: frozenset[Meaning] = frozenset()
    """Several where the spelling leaves it open: "6 o'clock" is two times, and "2h" a time or a duration."""
    days: frozenset[Day] = frozenset()
    weekday: int | None = None
    """The one written beside a date. Monday is 0."""
    is_spelled: bool = False
    ends_range: bool = False

    def amounts(self, kind: Kind) -> set[Decimal]:
        return {meaning.amount for meaning in self.meanings if meaning.kind == kind}

    @property
    def figures(self) -> set[Decimal]:
        """The bare numbers that may stand for it: 18 or 6 for 18:00."""
        found = {Decimal(part) for day in self.days for part in (day.day, day.year) if part}
        for minutes in self.amounts("time") if self.kind == "time" else ():
            hour, minute = divmod(minutes, 60)
            found |= {hour + minute / 100, (hour % 12 or 12) + minute / 100}
        return found if self.kind == "time" else found | {self.figure}


def meaning(kind: Kind, amounts: Iterable[Decimal], unit: str = "") -> frozenset[Meaning]:
    return frozenset(Meaning(kind, amount, unit) for amount in amounts)
