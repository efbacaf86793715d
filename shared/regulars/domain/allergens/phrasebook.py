"""How people speak of allergies and diets, from each language's phrases.toml and diets.toml."""

import re
from functools import cache
from typing import Any

from regulars.domain.languages import by_language
from regulars.domain.words import fold

_PLAIN = "en"


@cache
def languages() -> dict[str, dict[str, Any]]:
    """A language that has only diets.toml has no phrases."""
    return {code: {} for code in by_language("diets")} | by_language("phrases")


def gathered(key: str) -> list[Any]:
    """What each language has under this key."""
    return [language[key] for language in languages().values() if key in language]


@cache
def patterns(key: str) -> list[re.Pattern[str]]:
    return [re.compile(pattern) for pattern in gathered(key)]


@cache
def word_set(name: str) -> frozenset[str]:
    """One of the lists of single words, in every language."""
    return frozenset(word for lists in gathered("words") for word in fold(lists.get(name, "")).split())


def in_plain_english(sentence: str) -> str:
    """A sentence's tokens, with every turn of phrase that the reader looks for put into its English form.

    Every language has its turn, since people mix them. The likeliest goes first, and English tidies up last.
    """
    said = set(sentence.split())
    scores = {code: len(said & _signs(code)) for code in languages()}
    best = max(scores.values())
    for code in sorted(scores, key=lambda code: (code == _PLAIN, -scores[code])):
        for pattern, plain in _rewrites(code, is_likeliest=scores[_PLAIN] < scores[code] == best):
            sentence, changes = pattern.subn(plain, sentence)
            sentence = " ".join(sentence.split()) if changes else sentence
    return sentence


@cache
def _signs(code: str) -> frozenset[str]:
    return frozenset(languages()[code].get("signs", "").split())


@cache
def _rewrites(code: str, *, is_likeliest: bool) -> list[tuple[re.Pattern[str], str]]:
    language = languages()[code]
    listed = [*by_language("diets").get(code, {}).get("rewrites", ()), *language.get("rewrites", ())]
    listed += language.get("homographs", ()) if is_likeliest else ()
    people = "|".join(word for words in language.get("people", {}).values() for word in words.split())
    return [(re.compile(pattern.replace("{person}", rf"(?:{people})s?\b")), plain) for pattern, plain in listed]
