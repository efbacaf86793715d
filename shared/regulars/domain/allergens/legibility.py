"""Whether code can read a list of ingredients. In a language that it does not know, finding nothing proves nothing."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cache, lru_cache
from itertools import groupby

from regulars.domain.allergens.lexicon import HAN, lexicon, tokens
from regulars.domain.allergens.vocabulary import is_small, languages_of
from regulars.domain.languages import by_language

_KNOWN_IN_ANY = 0.9
_KNOWN_IN_OWN = 0.6
"""Shares of a list's words. Catalan or Danish has many words of our languages, but few of any one of them."""
_SECOND_LANGUAGE = 5
"""The words of its own that a language needs to count as a further one of the list."""
_MOST_UNREAD = 0.15
"""The share of its words that may stand in items of which no word is known."""
_LONGEST_GAP = 3
"""Such words in a row, over several items. Rare ingredients are scattered, and another language comes in a run."""
_SHORTEST_TRANSLATED = 3
_SECTION_END = re.compile(r"\n| [/|] |\.\s")
_ITEM_END = re.compile(r"[,;、，]")
_NOT_ASCII_LETTER = re.compile(r"[^\W\d_a-z]")
_IDEOGRAPH = re.compile(rf"(?![\u3040-\u30ff])[{HAN}]")


@lru_cache(maxsize=1024)
def is_legible(text: str) -> bool:
    """Whether nearly all of it is in our languages, or it is printed twice and one of the two is."""
    return _is_read(text) or _is_translated(text)


def _is_read(text: str) -> bool:
    if not text.isascii() and _has_foreign_letters(text):
        return False
    every = tokens(text)
    unknown = {word for word in set(every) if _is_unknown(word)}
    if not unknown:
        return any(_items(every))
    items = list(_items(every))
    words = [word for item in items for word in item]
    gaps = [list(run) for is_unread, run in groupby(items, key=unknown.issuperset) if is_unread]
    sizes = [sum(map(len, gap)) for gap in gaps]
    has_long_gap = any(len(gap) > 1 and size > _LONGEST_GAP for gap, size in zip(gaps, sizes, strict=True))
    if has_long_gap or sum(sizes) > _MOST_UNREAD * len(words):
        return False
    known = [word for word in words if word not in unknown]
    return len(known) >= _KNOWN_IN_ANY * len(words) or _in_own_languages(known) >= _KNOWN_IN_OWN * len(words)


def _in_own_languages(words: Sequence[str]) -> int:
    """How many of these known words are in the list's main language, or in another that it plainly uses."""
    rest = [languages for languages in map(languages_of, words) if languages]
    least = 1
    while votes := Counter(language for languages in rest for language in sorted(languages)):
        [(main, count)] = votes.most_common(1)
        if count < least:
            break
        rest, least = [languages for languages in rest if main not in languages], _SECOND_LANGUAGE
    return len(words) - len(rest)


def _is_translated(text: str) -> bool:
    """Each section that is not read has just as many items as one that is."""
    sizes: dict[bool, set[int]] = {True: set(), False: set()}
    for section in filter(str.strip, _SECTION_END.split(text)):
        sizes[_is_read(section)].add(len(_ITEM_END.split(section)))
    return bool(sizes[False]) and sizes[False] <= sizes[True] and min(sizes[False]) >= _SHORTEST_TRANSLATED


@cache
def _letters(key: str) -> frozenset[str]:
    return frozenset("".join(table.get(key, "") for table in by_language("ingredients").values()))


def _has_foreign_letters(text: str) -> bool:
    letters = set(_NOT_ASCII_LETTER.findall(unicodedata.normalize("NFKC", text).lower())) - _letters("letters")
    if letters & _letters("foreign_letters"):
        return True
    return any(letter.isalpha() and not _IDEOGRAPH.match(letter) for letter in letters)


def _items(words: Sequence[str]) -> Iterator[list[str]]:
    runs = (list(run) for is_word, run in groupby(words, key=str.isalnum) if is_word)
    return (item for run in runs if (item := [word for word in run if not is_small(word)] or _additive(run)))


def _additive(run: list[str]) -> list[str]:
    """An E number is written with no word at all."""
    return ["e"] if run[0] == "e" and run[1:2] and run[1].isdigit() else []


@lru_cache(maxsize=50_000)
def _is_unknown(word: str) -> bool:
    if not word.isalnum() or is_small(word) or languages_of(word):
        return False
    return not (lexicon("allergens").mentions([word]) or lexicon("foods").mentions([word]))
