"""The allergies and diets that the business's own data gives for a customer."""

import re
from collections.abc import Iterator, Sequence

from regulars.domain.allergens import diet_named, is_regulated, read_restrictions, read_statements
from regulars.domain.customers import Customer
from regulars.domain.facts import MAX_VALUE, ON_FILE, UNNAMED, Fact, Kind

_LIST_BREAK = re.compile(r"[,;:/\n]")


def with_profile(stored: Sequence[Fact], customers: Sequence[Customer]) -> list[Fact]:
    """The stored facts, after those that the business's own data names. One that was lifted stays lifted."""
    found: dict[str, Fact] = {}
    for customer in customers:
        for fact in _on_file(customer):
            found.setdefault(fact.id, fact)
    return list((found | {fact.id: _as_meant(fact) for fact in stored}).values())


def restrictions_in(entry: str) -> list[tuple[Kind, str]]:
    """What a short entry such as "GF, vegan" stands for, whether a file, the owner or the model wrote it."""
    read = read_restrictions(entry)
    allergies = (UNNAMED,) if read.is_vague and not read.allergies else read.allergies
    return [*(("allergy", ban) for ban in allergies), *(("diet", diet) for diet in read.diets)]


def _on_file(customer: Customer) -> Iterator[Fact]:
    for entry in customer.allergies:
        yield from (_fact(kind, value, entry) for kind, value in restrictions_in(entry))
    for text in (customer.note, *customer.preferences):
        yield from _in_prose(text)
        listed = filter(None, map(diet_named, _LIST_BREAK.split(text)))
        yield from (_fact("diet", diet, text) for diet in listed)
    yield from (_fact("diet", diet, customer.note) for diet in read_statements(customer.note).diet_wishes)


def _in_prose(text: str) -> Iterator[Fact]:
    statements = read_statements(text)
    yield from (_fact("allergy", stated.ban, stated.quote, stated.subject) for stated in statements.allergies)
    yield from (_fact("diet", stated.ban, stated.quote, stated.subject) for stated in statements.diets)
    yield from (_fact("allergy", ban, text) for ban in statements.avoid if is_regulated(ban))
    if statements.unclear:
        yield _fact("allergy", UNNAMED, text)


def _fact(kind: Kind, value: str, quote: str, subject: str = "") -> Fact:
    return Fact.new(kind, value, subject=subject, quote=quote[:MAX_VALUE], source=ON_FILE, at=None)


def _as_meant(fact: Fact) -> Fact:
    """A row of format 1 can hold an allergy to "vegan", which would ban the very products that suit."""
    if fact.kind != "allergy" or fact.value == UNNAMED:
        return fact
    read = read_restrictions(fact.value)
    return fact.replace(kind="diet", value=read.diets[0]) if read.diets and not read.allergies else fact
