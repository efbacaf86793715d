"""Reads the values of a text: set phrases first, then each number by what stands around it."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from decimal import Decimal
from functools import lru_cache

from regulars.domain.values.dates import date_at
from regulars.domain.values.lowering import blanked, lowered
from regulars.domain.values.money import THOUSANDS, money_at, percent_at
from regulars.domain.values.numbers import Number, numbers_in
from regulars.domain.values.passage import Passage
from regulars.domain.values.ranges import as_time, with_shared_units
from regulars.domain.values.times import duration_at, length_of, time_at
from regulars.domain.values.value import Meaning, Value, meaning
from regulars.domain.values.vocabulary import Vocabulary, every_language, vocabulary, vocabulary_for

Reader = Callable[[Passage, Number], Value | None]

_TOO_SHORT_TO_TELL = 60
_LIST_NUMBER = re.compile(r"(?:(?P<opens>^ ?|(?<=[:.!?] ))|(?<= ))\(?(?P<place>\d)[.)] ?(?=[^\d\s])", re.MULTILINE)
_HEART = re.compile(r"<3+(?! ?[\w%]|[.,:]\d)")
_ENDS_A_PRICE = re.compile(r" ?(?:$|[.,;!?)\n。/|](?!\d)|- )")


@lru_cache(maxsize=512)
def values_in(text: str, words: Vocabulary | None = None) -> tuple[Value, ...]:
    """In a lowered text, in order."""
    words = words or vocabulary_for(text)
    figurative = (*words["idioms"].anywhere.finditer(text), *_HEART.finditer(text))
    text = blanked(text, [*_list_numbers(text), *(match.span() for match in figurative)])
    phrases = list(_set_phrases(text, words))
    passage = Passage(blanked(text, ((phrase.start, phrase.end) for phrase in phrases)), words)
    readers = (money_at, percent_at, date_at, time_at, duration_at, _plain_at)
    found = sorted([*phrases, *_read(passage, readers)], key=lambda value: value.start)
    return tuple(value for value in with_shared_units(found, passage) if not _only_looks_so(value, passage))


def amounts_in(text: str) -> list[Value]:
    """The amounts of money in a lowered text, and every other number as a plain one."""
    passage = Passage(text, vocabulary_for(text))
    slang = [phrase for phrase in _set_phrases(text, passage.words) if phrase.kind == "money"]
    found = [value for value in _read(passage, (money_at, _plain_at)) if not _only_looks_so(value, passage)]
    return sorted([*slang, *found], key=lambda value: value.start)


def operands_in(text: str) -> list[Value]:
    """The values of a sum, where a dash makes no range and a slash no date."""
    words = vocabulary((*vocabulary_for(text).languages, "en"))
    return list(_read(Passage(text, words), (money_at, percent_at, time_at, duration_at, _plain_at)))


def states_price(text: str) -> bool:
    """Whether it names a sum of money. "Free" alone is none."""
    return any(any(value.amounts("money")) for value in amounts_in(lowered(text)))


def _read(passage: Passage, readers: Sequence[Reader]) -> Iterator[Value]:
    end = 0
    for number in passage.numbers:
        if number.start >= end:
            fitting = (read for read in readers if read is date_at or not number.is_ordinal)
            value = next(filter(None, (read(passage, number) for read in fitting)), None)
            if value:
                end = value.end
                yield value


def _list_numbers(text: str) -> Iterable[tuple[int, int]]:
    """Only those that count up from 1."""
    spans: list[tuple[int, int]] = []
    for match in _LIST_NUMBER.finditer(text):
        starts_a_list = match["place"] == "1" and match["opens"] is not None
        if starts_a_list or (spans and int(match["place"]) == int(text[spans[-1][0]]) + 1):
            spans.append(match.span("place"))
    return spans


def _set_phrases(text: str, words: Vocabulary) -> Iterator[Value]:
    """Such as "a fortnight". Each is listed under its kind and amount."""
    halves = (half.span() for half in words["and_a_half"].anywhere.finditer(text))
    inside_halves = {place for start, end in halves for place in range(start + 1, end)}
    for match in every_language()["phrases"].anywhere.finditer(text):
        if match.start() in inside_halves:  # The "half hour" of "a two and a half hour service".
            continue
        kind, amount, *unit = every_language()["phrases"][match[1]].split()
        meant = Meaning(kind, Decimal(amount), *unit)  # type: ignore[arg-type]
        yield Value(*match.span(), meant.kind, meant.amount, frozenset([meant]), is_spelled=True)


def _plain_at(passage: Passage, number: Number) -> Value | None:
    """A number without a unit. The words before it may show that it is a price, or may be a time."""
    text, words = passage.text, passage.words
    if number.is_article:
        return None
    if THOUSANDS.match(text, number.end):
        number = number._replace(value=number.value * 1000, end=number.end + 1)
    plain = Value(number.start, number.end, "number", number.value, is_spelled=number.is_spelled)
    stands_alone = ends_a_price(text, number.end, words)
    if words["price_before"].before(text, number.start) and stands_alone and (number.value > 2 or not plain.is_spelled):
        return replace(plain, kind="money", meanings=meaning("money", [number.value]))
    meanings = meaning("number", [number.value])
    if words["age_before"].before(text, number.start) and not words["measures"].after(text, number.end):
        meanings |= {length_of(number.value, "year")}
    has_two_decimals = number.value.as_tuple().exponent == -2
    is_timed = words["time_before"].before(text, number.start) and not words["measures"].after(text, number.end)
    if has_two_decimals or is_timed:
        meanings |= as_time(number.value)
    if has_two_decimals and not (is_timed and as_time(number.value)):
        meanings |= meaning("money", [number.value])
    return replace(plain, meanings=meanings)


def ends_a_price(text: str, place: int, words: Vocabulary) -> bool:
    """Whether nothing is counted by the number that ends here."""
    return bool(_ENDS_A_PRICE.match(text, place) or words["price_after"].after(text, place))


def _only_looks_so(value: Value, passage: Passage) -> bool:
    """A word such as "one" or "neuf" is a number only with a unit. A Chinese one needs a measure word."""
    if value.kind != "number" or not value.is_spelled:
        return False
    written = passage.text[value.start : value.end]
    if not written.isascii() and "ß" not in written and not passage.words["measures"].after(passage.text, value.end):
        return True
    return value.figure <= 1 or written in passage.words["also_words"]


def quantities_in(text: str) -> set[Decimal]:
    """How many a customer may mean by "both", "a couple" or "sei", which are no values in a reply."""
    words = vocabulary_for(text)
    named = {Decimal(words["quantities"][match[1]]) for match in words["quantities"].anywhere.finditer(text)}
    is_short = len(text) <= _TOO_SHORT_TO_TELL
    vocabularies = [vocabulary((code,)) for code in every_language().languages] if is_short else [words]
    return named | {number.value for each in vocabularies for number in numbers_in(text, each) if number.is_spelled}
