"""What is known about a customer. A fact is added or retired, never overwritten."""

from collections.abc import Iterable, Sequence
from datetime import datetime
from typing import Literal

from regulars.domain.base import Value, digest
from regulars.domain.diets import DIETS, Diet
from regulars.domain.messages import FactUsed, Turn
from regulars.domain.translations import phrase, translated

Kind = Literal[
    "allergy", "diet", "like", "dislike", "name", "location", "job", "connection", "interest", "instruction", "other"
]
UNNAMED = "something not yet named"
"""The ban of an allergy that we know of, but not to what. No food can be cleared of it."""
ON_FILE = "profile"
"""The source of an allergy or diet that the business's own data names. Such a fact has no row until it is lifted."""
RESTRICTIONS: tuple[Kind, ...] = ("allergy", "diet")
"""The kinds that keep products off offer."""
IN_EVERY_PROMPT: tuple[Kind, ...] = (*RESTRICTIONS, "instruction")
ONE_AT_A_TIME = ("name", "location", "job")
MAX_VALUE = 300
_CITED = 10  # Hex digits of an id. Two of a person's 1,000 facts share them once in two million.
_WORDED = ("allergy", "diet", "like", "dislike", "name", "location", "job", "interest")


class Fact(Value):
    id: str
    kind: Kind
    value: str
    """For an allergy, one ban. For a diet, one of `DIETS`."""
    subject: str = ""
    """Whose it is, when not the customer's own."""
    quote: str = ""
    source: str
    """The id of the message that it came from, or `profile` or `owner`."""
    created_at: datetime | None = None
    retired_at: datetime | None = None
    retired_by: str = ""

    @classmethod
    def new(cls, kind: Kind, value: str, *, subject: str = "", quote: str, source: str, at: datetime | None) -> "Fact":
        fact_id = digest(source, kind, value.casefold(), subject)
        return cls(id=fact_id, kind=kind, value=value, subject=subject, quote=quote, source=source, created_at=at)

    @property
    def active(self) -> bool:
        return self.retired_at is None

    @property
    def text(self) -> str:
        return self.text_in("en")

    def text_in(self, language: str) -> str:
        value = translated(self.value, language) if self.kind in RESTRICTIONS else self.value
        text = phrase(f"fact_{self.kind}", language).format(value=value) if self.kind in _WORDED else value
        return f"{text} ({translated(self.subject, language)})" if self.subject else text

    def retired(self, by: str, at: datetime) -> "Fact":
        return self.replace(retired_at=at, retired_by=by)

    def as_used(self) -> FactUsed:
        return FactUsed(id=self.id, text=self.text, quote=self.quote)

    def cited(self) -> FactUsed:
        """For a stored receipt, which then stays small and holds no copy of words that may be unsent."""
        return self.as_used() if self.source == ON_FILE else FactUsed(id=self.id[:_CITED], text="", quote="")


def with_facts(turns: Iterable[Turn], facts: Iterable[Fact]) -> list[Turn]:
    """Spells out the facts that their receipts cite. One that has since been erased is left out."""
    by_citation = {fact.id[:_CITED]: fact.as_used() for fact in facts}

    def spelled(cited: Iterable[FactUsed]) -> tuple[FactUsed, ...]:
        return tuple(filter(None, (fact if fact.text else by_citation.get(fact.id) for fact in cited)))

    return [
        turn.replace(
            receipt=turn.receipt.replace(facts=spelled(turn.receipt.facts), learned=spelled(turn.receipt.learned))
        )
        for turn in turns
    ]


def active(facts: Iterable[Fact], *kinds: Kind) -> list[Fact]:
    return [fact for fact in facts if fact.active and (not kinds or fact.kind in kinds)]


def bans(facts: Iterable[Fact], *, own_only: bool = False) -> tuple[str, ...]:
    """Someone else's allergy binds too, unless the purchase is plainly for the customer alone."""
    allergies = [fact for fact in active(facts, "allergy") if not (own_only and fact.subject)]
    has_named = {fact.subject for fact in allergies if fact.value != UNNAMED}
    return tuple(dict.fromkeys(f.value for f in allergies if f.value != UNNAMED or f.subject not in has_named))


def diets(facts: Iterable[Fact], *, own_only: bool = False) -> tuple[Diet, ...]:
    kept = {fact.value for fact in active(facts, "diet") if not (own_only and fact.subject)}
    return tuple(diet for diet in DIETS if diet in kept)


def profile(facts: Sequence[Fact]) -> dict[str, str | list[str] | None]:
    def values(kind: Kind) -> list[str]:
        return [fact.value for fact in active(facts, kind) if kind == "connection" or not fact.subject]

    return {
        "name": next(reversed(values("name")), None),
        "location": next(reversed(values("location")), None),
        "job": next(reversed(values("job")), None),
        "connections": values("connection"),
        "interests": values("interest"),
    }
