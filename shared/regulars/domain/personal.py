"""Finds what points to one person in a text that other customers may be shown: names, numbers and addresses.

It only adds caution. A find leads to a warning that the owner can overrule, or to a gap in a tone example.
"""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cache
from typing import Literal

from regulars.domain.languages import by_language
from regulars.domain.personal_patterns import languages
from regulars.domain.words import COMMON_WORDS, fold, holds_phrase, words

Kind = Literal["name", "phone number", "email address", "street address", "order number"]
_GAP = "…"
_QUOTED_RUN = 5  # Words in a row that two texts do not share by chance.
_SHORTEST_QUOTE = 3

_EMAIL = re.compile(r"(?<![\w.+-])[\w.+-]{1,64}@[\w-]{1,63}(?:\.[\w-]{1,63}){1,5}")
_ORDER_CODE = re.compile(r"#[A-Za-z-]{0,5}\d[\w-]{2,30}|\b[A-Z]{1,5}-?\d{4,20}\b|\b1Z\w{16}\b")
_POSTCODE = re.compile(r"\b[A-Z]{1,2}\d[A-Z\d]? \d[A-Z]{2}\b|\b[A-Z]{2} \d{5}\b")
_PHONE = re.compile(r"(?<![\d$€£.,:])\+?\(?\d(?:[ ().–-]{0,2}\d){6,18}(?![\d:])")
_NOT_PHONE = re.compile(r"\d{4}-\d\d-\d\d|\d\d?[.-]\d\d?[.-]\d{4}|\d\d?\.\d\d ?[–-] ?\d\d?\.\d\d")
_LETTERS = re.compile(r"[^\W\d_]+")


@dataclass(frozen=True)
class Find:
    kind: Kind
    text: str
    start: int

    @property
    def end(self) -> int:
        return self.start + len(self.text)


def names_in(text: str) -> list[str]:
    """Those that the text itself gives away, as "Hi Lea" or "this is Lea" does."""
    return _words_found(text, [pattern for language in languages() for pattern in language.names])


def introduced_in(text: str) -> list[str]:
    """Words that stand where a writer's own name would, as in "lea here". Many are no name."""
    return _words_found(text, [pattern for language in languages() for pattern in language.introductions])


def _words_found(text: str, patterns: list[re.Pattern[str]]) -> list[str]:
    found = (word for pattern in patterns for match in pattern.finditer(text) for word in match[1].split())
    return [word for word in dict.fromkeys(found) if fold(word) not in _not_names()]


@cache
def _not_names() -> frozenset[str]:
    tables = (language.get("names", {}) for language in by_language("personal").values())
    return COMMON_WORDS.union(fold(word) for table in tables for word in table.get("not_names", ()))


def personal_in(text: str, names: Iterable[str] = (), *, public: str = "") -> list[Find]:
    """In the text's order. `public` is what the business says of itself, and its own contact details are no find."""
    finds: list[Find] = []
    for find in (*_by_pattern(text), *_phones(text), *_names(text, [*names, *names_in(text)])):
        if not any(find.start < other.end and other.start < find.end for other in finds):
            finds.append(find)
    return sorted(
        (find for find in finds if find.kind == "name" or not is_among(find, public)), key=lambda find: find.start
    )


def without_personal(text: str, names: Iterable[str] = (), *, also: Iterable[Find] = ()) -> str:
    """`also` was found in another text, whose words showed what it is."""
    for find in reversed(personal_in(text, names)):
        text = text[: find.start] + _GAP + text[find.end :]
    for find in also:
        text = re.sub(rf"(?<!\w){re.escape(find.text.lstrip('#'))}(?!\w)", _GAP, text)
    return text


def repeats(text: str, message: str, run: int = _QUOTED_RUN) -> bool:
    """Whether the text holds a customer's message, or a run of its words."""
    said = words(message)
    length = min(len(said), run)
    if length < _SHORTEST_QUOTE:
        return False
    return not _runs(said, length).isdisjoint(_runs(words(text), length))


def _runs(sequence: list[str], length: int) -> set[tuple[str, ...]]:
    return {tuple(sequence[start : start + length]) for start in range(len(sequence) - length + 1)}


def _by_pattern(text: str) -> Iterator[Find]:
    patterns: dict[Kind, list[re.Pattern[str]]] = {
        "email address": [_EMAIL],
        "order number": [_ORDER_CODE, *(pattern for language in languages() for pattern in language.orders)],
        "street address": [*(pattern for language in languages() for pattern in language.addresses), _POSTCODE],
    }
    for kind, some in patterns.items():
        for match in (match for pattern in some for match in pattern.finditer(text)):
            group = match.re.groups  # A pattern's one group, or else all of it.
            yield Find(kind, match[group], match.start(group))


def _phones(text: str) -> Iterator[Find]:
    for match in _PHONE.finditer(text):
        if not _NOT_PHONE.fullmatch(match[0]):
            yield Find("phone number", match[0], match.start())


def _names(text: str, names: list[str]) -> Iterator[Find]:
    parts = {fold(part) for name in names for part in _LETTERS.findall(name) if len(part) > 1}
    for match in _LETTERS.finditer(text):
        is_ordinary = fold(match[0]) in _not_names() and match[0].islower()  # "will", for a customer called Will.
        if fold(match[0]) in parts and not is_ordinary:
            yield Find("name", match[0], match.start())
    for part in parts:
        if len(words(part)) > 1:  # In a script without spaces.
            yield from (Find("name", part, match.start()) for match in re.finditer(re.escape(part), text))


def is_among(find: Find, text: str) -> bool:
    """Whether the text holds it too. A phone number may be spelled another way there."""
    if find.kind != "phone number":
        return holds_phrase(text, find.text)
    number = _digits(find.text)
    known = (_digits(other.text) for other in _phones(text))
    return any(number.endswith(other) or other.endswith(number) for other in known)


def _digits(number: str) -> str:
    return re.sub(r"\D", "", number).lstrip("0")
