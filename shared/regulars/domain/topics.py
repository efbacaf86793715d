"""Tells the words that any shop uses from those that are one customer's own."""

import re
from collections.abc import Collection
from dataclasses import dataclass
from functools import cache
from itertools import pairwise

from regulars.domain.languages import by_language
from regulars.domain.personal import introduced_in
from regulars.domain.words import terms, words

_LETTERS = re.compile(r"[^\W\d_]+")
_CAPITALISED_WITHIN = re.compile(r"(?<=[^.!?\s]) +[\"“'‘(]?((?![a-zß-ÿ])[^\W\d_]+)")
_SHORTEST = 3


@dataclass(frozen=True)
class Vocabulary:
    """One language's. `topics` and `ordinary` hold stems."""

    topics: frozenset[str]
    ordinary: frozenset[str]
    price_questions: tuple[str, ...]
    price_words: tuple[str, ...]


@cache
def _vocabularies() -> dict[str, Vocabulary]:
    tables = {code: language["titles"] for code, language in by_language("personal").items() if "titles" in language}
    return {
        code: Vocabulary(
            topics=frozenset(terms(" ".join(table.get("topics", ())))),
            ordinary=frozenset(terms(" ".join(table.get("ordinary", ())))),
            price_questions=tuple(table.get("price_questions", ())),
            price_words=tuple(table.get("price", ())),
        )
        for code, table in tables.items()
    }


def vocabulary_of(text: str) -> Vocabulary:
    """That of the language which knows the most of its words, or else English."""
    stems, vocabularies = set(terms(text)), _vocabularies()
    return max(
        (vocabularies["en"], *vocabularies.values()), key=lambda each: len(stems & (each.topics | each.ordinary))
    )


def telling_words(text: str, vocabulary: Vocabulary) -> dict[str, str]:
    """All but the ordinary ones, by stem, as they are first written. A run of Chinese gives each pair of characters."""
    found: dict[str, str] = {}
    for written in _LETTERS.findall(text):
        if len(parts := words(written)) > 1:
            found |= {one + other: one + other for one, other in pairwise(parts)}
        elif len(written) >= _SHORTEST and (stems := terms(written)) and stems[0] not in vocabulary.ordinary:
            found.setdefault(stems[0], written)
    return found


def echoed(message: str, text: str, shop_words: Collection[str] = ()) -> dict[str, str]:
    """The words that a text takes from a message, other than ordinary ones, topics and the stems in `shop_words`."""
    vocabulary = vocabulary_of(f"{message}\n{text}")
    in_text, prices = telling_words(text, vocabulary), terms(" ".join(vocabulary.price_words))
    return {
        stem: word
        for stem, word in telling_words(message, vocabulary).items()
        if stem in in_text and not (stem in vocabulary.topics or stem in shop_words or stem in prices)
    }


def names_echoed(message: str, text: str, shop_words: Collection[str] = ()) -> list[str]:
    """Of those words, the ones that either writes with a capital, or that the writer introduces themselves by."""
    named = set(terms(" ".join((*introduced_in(message), *_CAPITALISED_WITHIN.findall(text)))))
    return [word for stem, word in echoed(message, text, shop_words).items() if word[0].isupper() or stem in named]
