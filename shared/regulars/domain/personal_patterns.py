"""The patterns of names, addresses and order numbers, built for each language from its personal.toml."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from typing import Any

from regulars.domain.languages import by_language

_WORD = r"[^\W\d_][^\W\d_'’]{1,29}"
_PROPER = rf"(?![a-zß-ÿ]){_WORD}"
_FULL_NAME = rf"{_PROPER}(?: {_PROPER})?"
_SENTENCE_START = r"(?:^|[.!?] )"
_CLAUSE_END = r"(?= ?[,.!:;–—-]|$)"
_NEVER = "(?!)"

Patterns = tuple[re.Pattern[str], ...]


@dataclass(frozen=True)
class PersonalPatterns:
    """What is found is a pattern's one group, or else all of it."""

    names: Patterns
    introductions: Patterns
    """Names without a capital, as in "lea here". They also find much that is no name."""
    orders: Patterns
    addresses: Patterns


@cache
def languages() -> tuple[PersonalPatterns, ...]:
    return tuple(
        PersonalPatterns(
            names=_names(language.get("names", {})),
            introductions=_introductions(language.get("names", {})),
            orders=_orders(language.get("orders", {})),
            addresses=_addresses(language.get("places", {})),
        )
        for language in by_language("personal").values()
    )


def _any_of(table: dict[str, Any], *lists: str) -> str:
    phrases = sorted((phrase for name in lists for phrase in table.get(name, ())), key=len, reverse=True)
    return "|".join(re.escape(phrase).replace("'", "['’]") for phrase in phrases) or _NEVER


def _compiled(patterns: Iterable[str]) -> Patterns:
    return tuple(re.compile(pattern, re.MULTILINE) for pattern in patterns)


def _names(table: dict[str, Any]) -> Patterns:
    return _compiled(
        [
            rf"\b(?i:{_any_of(table, 'greetings', 'introductions')})\.? ({_FULL_NAME})\b",
            rf"\b(?i:{_any_of(table, 'greetings')}),? ({_WORD}){_CLAUSE_END}",
            rf"\b(?i:{_any_of(table, 'presenting')}) ({_WORD})(?=,)",
            rf"\b(?i:{_any_of(table, 'naming')}) ({_WORD}(?: {_PROPER})?)\b",
            rf"\b(?i:(?:{_any_of(table, 'owners')}) (?:{_any_of(table, 'relatives')})),? ({_FULL_NAME})\b",
            rf"{_SENTENCE_START}({_FULL_NAME}) (?:{_any_of(table, 'after_a_name')})\b",
        ]
    )


def _introductions(table: dict[str, Any]) -> Patterns:
    return _compiled(
        [
            rf"\b(?i:{_any_of(table, 'introductions')})\.? ({_WORD})\b",
            rf"\b((?:{_WORD} )?{_WORD}) (?i:{_any_of(table, 'after_a_name')})\b",
        ]
    )


def _orders(table: dict[str, Any]) -> Patterns:
    lead_in = rf"(?:{_any_of(table, 'nouns')})(?: (?:{_any_of(table, 'numbers')}))?(?: (?:{_any_of(table, 'verbs')}))?"
    return _compiled([rf"(?i)\b{lead_in}[.:]? ?#?([a-z_-]{{0,5}}\d[\w-]{{2,30}})"])


def _addresses(table: dict[str, Any]) -> Patterns:
    street_name = rf"(?:(?!(?i:{_any_of(table, 'not_in_a_street')})\b)[\w.'’]{{1,20}} ){{1,4}}"
    street_last = rf"(?:(?i:{_any_of(table, 'street_after_name')})|{_any_of(table, 'street_if_capitalised')})"
    unit = rf"(?:,? (?i:{_any_of(table, 'units')})\.? ?#?\w{{1,5}})?"
    street_first = rf"(?i:{_any_of(table, 'street_before_name')})"
    return _compiled(
        [
            rf"(?<![\w$€£:.])\d{{1,5}}[A-Za-z]?,? {street_name}{street_last}\b{unit}",
            rf"\b\d{{1,5}},? {street_first}(?: [a-zé]{{1,3}}){{0,2}} {_WORD}(?: {_PROPER})?",
            rf"\b{street_first}(?: [a-z]{{1,3}}){{0,2}}(?: {_PROPER}){{1,3}},? \d{{1,5}}\b",
            rf"(?i)\b[^\W\d_]{{2,30}} ?(?:{_any_of(table, 'street_endings')}) \d{{1,4}}\w?\b",
            *table.get("addresses", ()),
        ]
    )
