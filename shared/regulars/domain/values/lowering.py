"""Text in one plain spelling, with every character in its place."""

import unicodedata
from collections.abc import Iterable
from functools import lru_cache

from regulars.domain.words import fold

BLANK = "¤"
_PLAINER = {"’": "'", "‘": "'", "–": "-", "‑": "-", "‐": "-", "−": "-", "٫": ".", "٬": ",", "٪": "%", "º": "°"}


@lru_cache(maxsize=4096)
def _lower(character: str) -> str:
    if character.isdecimal():
        return str(unicodedata.decimal(character))
    folded = fold(character)
    return _PLAINER.get(character) or (folded if len(folded) == 1 else character)


def lowered(text: str) -> str:
    """Folded letter for letter, so that a place in it is the same place in the text. Digits become 0 to 9."""
    return text.lower() if text.isascii() else "".join(map(_lower, text))


def blanked(text: str, spans: Iterable[tuple[int, int]], mark: str = BLANK) -> str:
    """With these stretches blotted out, so that they are not read twice."""
    letters = list(text)
    for start, end in spans:
        letters[start:end] = mark * (end - start)
    return "".join(letters)
