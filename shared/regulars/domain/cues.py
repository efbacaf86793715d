"""Single words that hint at what a message wants, from each language's cues.toml."""

import re
from functools import cache

from regulars.domain.languages import by_language
from regulars.domain.words import words


def has_cue(text: str, name: str) -> bool:
    said = " ".join(words(text))
    return any(pattern.search(said) for pattern in _patterns(name))


def opens_with_cue(text: str, name: str) -> bool:
    said = " ".join(words(text))
    return any(pattern.match(said) for pattern in _patterns(name))


@cache
def _patterns(name: str) -> list[re.Pattern[str]]:
    lists = (table[name].split() for table in by_language("cues").values() if name in table)
    return [re.compile("|".join(map(_pattern, entries))) for entries in lists]


def _pattern(entry: str) -> str:
    start = rf"\b{re.escape(' '.join(words(entry)))}"
    return start if entry.endswith("*") else rf"{start}\b"
