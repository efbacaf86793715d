"""Finds what points to one person in a text that other customers may be shown: names, numbers and addresses.

It only adds caution. A find leads to a warning that the owner can overrule, or to a gap in a tone example.
"""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Literal

from regulars.domain.words import COMMON_WORDS, fold, holds_phrase, words

Kind = Literal["name", "phone number", "email address", "street address", "order number"]
_GAP = "…"
_QUOTED_RUN = 5  # Words in a row that two texts do not share by chance.
_SHORTEST_QUOTE = 3

_WORD = r"[^\W\d_][^\W\d_'’]{1,29}"
_PROPER = rf"(?![a-zß-ÿ]){_WORD}"
_GREETING = r"hi|hello|hey|dear|thanks|thank you|sorry|cheers|morning|hola|gracias|bonjour|salut|merci|hallo|liebe[r]?"
_GREETING += r"|danke|olá|oi|obrigad[oa]|ciao|grazie|hoi|beste"
_INTRODUCTION = (
    r"this is|i['’]?m|i am|it['’]s|call me|soy|je suis|ich bin|hier ist|sou|sono|mr|mrs|ms|miss|dr|herr|frau"
)
_NAMING = r"my name is|my name['’]s|me llamo|mi nombre es|je m['’]appelle|ich hei(?:ß|ss)e|meu nome é|mi chiamo"
_RELATIVE = (
    r"wife|husband|partner|daughter|son|mum|mom|mother|dad|father|sister|brother|friend|girlfriend|boyfriend|boss"
)
_ORDINARY = """all again everyone folks team guys friend yes no not ok okay sure thanks thank much lots sorry good great
    hi hello hey dear mr mrs ms dr allergic vegan vegetarian looking monday tuesday wednesday thursday friday saturday
    sunday"""
_NOT_NAMES = COMMON_WORDS | frozenset(_ORDINARY.split())
_NAMES = [
    re.compile(rf"\b(?i:{_GREETING}|{_INTRODUCTION})\.? ({_PROPER}(?: {_PROPER})?)\b"),
    re.compile(rf"\b(?i:{_GREETING}),? ({_WORD})(?= ?[,.!:;–—-]|$)", re.MULTILINE),
    re.compile(rf"\b(?i:this is) ({_WORD})(?=,)"),
    re.compile(rf"\b(?i:{_NAMING}) ({_WORD}(?: {_PROPER})?)\b"),
    re.compile(rf"\b(?i:(?:my|your) (?:{_RELATIVE})),? ({_PROPER}(?: {_PROPER})?)\b"),
    re.compile(rf"(?:^|[.!?] )({_PROPER}(?: {_PROPER})?) here\b"),
]
_STREET = r"street|st|avenue|ave|road|rd|lane|ln|drive|dr|boulevard|blvd|court|ct|terrace|crescent|highway|hwy|parkway"
_VAGUE_STREET = r"Way|Place|Pl|Close|Square|Circle|Loop|Row|Gardens|Grove|Park|Broadway"
_STREET_FIRST = r"rue|avenue|calle|avenida|carrera|rua|via|viale|piazza|chemin"
_NOT_STREET = r"(?!(?i:min|mins|minutes?|hours?|miles?|km|blocks?|days?|the|a|on|to|for|at|in|and|or|per)\b)"
_UNIT = r"(?:,? (?i:apt|apartment|flat|unit|suite)\.? ?#?\w{1,5})?"
_PATTERNS: list[tuple[Kind, str]] = [
    ("email address", r"(?<![\w.+-])[\w.+-]{1,64}@[\w-]{1,63}(?:\.[\w-]{1,63}){1,5}"),
    ("order number", r"#[A-Za-z-]{0,5}\d[\w-]{2,30}|\b[A-Z]{1,5}-?\d{4,20}\b|\b1Z\w{16}\b"),
    (
        "order number",
        r"(?i)\b(?:order|invoice|tracking|ref|reference|booking|pedido|commande|bestellung|ordine)"
        r"(?: (?:number|no|nr|id))?(?: is)?[.:]? ?#?([a-z_-]{0,5}\d[\w-]{2,30})",
    ),
    (
        "street address",
        rf"(?<![\w$€£:.])\d{{1,5}}[A-Za-z]?,? (?:{_NOT_STREET}[\w.'’]{{1,20}} ){{1,4}}"
        rf"(?:(?i:{_STREET})|{_VAGUE_STREET})\b{_UNIT}",
    ),
    ("street address", rf"\b\d{{1,5}},? (?i:{_STREET_FIRST})(?: [a-zé]{{1,3}}){{0,2}} {_WORD}(?: {_PROPER})?"),
    ("street address", rf"\b(?i:{_STREET_FIRST})(?: [a-z]{{1,3}}){{0,2}}(?: {_PROPER}){{1,3}},? \d{{1,5}}\b"),
    ("street address", r"(?i)\b[^\W\d_]{2,30} ?(?:straße|strasse|str\.|weg|gasse|platz|straat|laan) \d{1,4}\w?\b"),
    ("street address", r"\b[A-Z]{1,2}\d[A-Z\d]? \d[A-Z]{2}\b|\b[A-Z]{2} \d{5}\b|(?i:\bp\.?o\.? box \d{1,6})"),
    ("street address", r"[\u3400-\u9fff]{1,12}[路街巷道]\d{1,5}号"),
]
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
    found = (word for pattern in _NAMES for match in pattern.finditer(text) for word in match[1].split())
    return [word for word in dict.fromkeys(found) if fold(word) not in _NOT_NAMES]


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
    for kind, pattern in _PATTERNS:
        for match in re.finditer(pattern, text):
            group = match.re.groups  # A pattern's one group, or else all of it.
            yield Find(kind, match[group], match.start(group))


def _phones(text: str) -> Iterator[Find]:
    for match in _PHONE.finditer(text):
        if not _NOT_PHONE.fullmatch(match[0]):
            yield Find("phone number", match[0], match.start())


def _names(text: str, names: list[str]) -> Iterator[Find]:
    parts = {fold(part) for name in names for part in _LETTERS.findall(name) if len(part) > 1}
    for match in _LETTERS.finditer(text):
        is_ordinary = fold(match[0]) in _NOT_NAMES and match[0].islower()  # "will", for a customer called Will.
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
