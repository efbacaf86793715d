"""Whether two ways to write a name may be one person's."""

from collections.abc import Sequence
from typing import NamedTuple

from regulars.domain.words import words


class NamePart(NamedTuple):
    """A word of a name and its first letter, or a digest of each."""

    word: str
    initial: str


def name_words(name: str) -> list[str]:
    """With the given name first, where a comma shows that it comes last."""
    family, _, given = name.partition(",")
    return words(f"{given} {family}")


def name_parts(name: str) -> list[NamePart]:
    return [NamePart(word, word[0]) for word in name_words(name)]


def names_agree(one: Sequence[str], other: Sequence[str]) -> bool:
    """Given as words. "Ana" and "Silva Ana" may be "Ana Silva". "Ana Costa" and "Silva" are not."""
    shorter, longer = sorted((one, other), key=len)
    return set(shorter) <= set(longer) and set(longer[:1]) <= set(shorter)


def names_may_agree(one: Sequence[NamePart], other: Sequence[NamePart]) -> bool:
    """An initial stands for any word that starts with it. That is too little to join two customers by."""
    return names_agree(_spelled_out(one, other), _spelled_out(other, one))


def _spelled_out(name: Sequence[NamePart], fuller: Sequence[NamePart]) -> list[str]:
    unmatched = {part.initial: part.word for part in reversed(fuller) if part not in name}
    return [unmatched.get(part.initial, part.word) if part.word == part.initial else part.word for part in name]
