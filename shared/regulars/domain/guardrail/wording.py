"""How a reason names what the sources do say."""

from collections.abc import Iterable
from decimal import Decimal

from regulars.domain.money import printed
from regulars.domain.values import Meaning

_MOST_LISTED = 12


def listing(things: str, found: Iterable[str]) -> str:
    """Ends a sentence about the data: "whose amounts are £28.00 and £6.95"."""
    distinct = list(dict.fromkeys(found))
    if not distinct:
        return f"which has no {things}"
    return f"whose {things} {'include' if len(distinct) > _MOST_LISTED else 'are'} {joined(distinct[:_MOST_LISTED])}"


def joined(items: list[str], word: str = "and") -> str:
    return f" {word} ".join(filter(None, [", ".join(items[:-1]), *items[-1:]]))


def shown(meaning: Meaning) -> str:
    if meaning.kind == "money":
        return printed(meaning.amount, meaning.unit, "en")
    if meaning.kind == "time":
        return "{:02}:{:02}".format(*divmod(int(meaning.amount), 60))
    return f"{round(meaning.amount, 3).normalize() + Decimal(0):f} {meaning.unit}".strip()
