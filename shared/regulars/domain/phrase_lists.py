"""Finds listed phrases in a message."""

import re
from collections.abc import Iterable, Iterator, Mapping
from itertools import product

from regulars.domain.words import words

BREAK, QUESTION, UNKNOWN = ";", "?", "x"
_PUNCTUATION = re.compile(r"([?？]+|[,;:!\n，。；：！…()—–]+|\.(?!\w)|\s-\s)")
_DRAWN_OUT = re.compile(r"([a-z])\1{2,}")


def pieces(text: str) -> list[str]:
    """Folded words, with BREAK or QUESTION wherever a clause ends. "Stoppp" is "stop"."""
    found: list[str] = []
    for at, part in enumerate(_PUNCTUATION.split(text)):
        if at % 2:
            found.append(QUESTION if part[0] in "?？" else BREAK)
        else:
            found += [_DRAWN_OUT.sub(r"\1", word) for word in words(part)]
    return found


def entries(listed: str) -> Iterator[tuple[str, ...]]:
    """Each phrase of a list. Commas part the phrases, and "text|email me" stands for two."""
    for entry in filter(str.strip, listed.split(",")):
        for choice in product(*(word.split("|") for word in entry.split())):
            yield tuple(pieces(" ".join(choice)))


class Tagger:
    """Writes a message as one letter for each phrase, so that a short pattern can say how the parts must stand."""

    def __init__(self, languages: Iterable[Mapping[str, str]], letters: Mapping[str, str]) -> None:
        self._letters = {
            phrase: letter
            for lists in languages
            for name, letter in letters.items()
            for phrase in entries(lists.get(name, ""))
        }
        self._letters |= {(BREAK,): BREAK, (QUESTION,): QUESTION}
        self._longest: dict[str, int] = {}
        for first, *rest in self._letters:
            self._longest[first] = max(self._longest.get(first, 0), 1 + len(rest))

    def tags(self, said: list[str]) -> str:
        """The longest phrase wins, and a word in no list is UNKNOWN."""
        found, at = [], 0
        while at < len(said):
            lengths = range(self._longest.get(said[at], 0), 0, -1)
            length = next((length for length in lengths if tuple(said[at : at + length]) in self._letters), 1)
            found.append(self._letters.get(tuple(said[at : at + length]), UNKNOWN))
            at += length
        return "".join(found)
