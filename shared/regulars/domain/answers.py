"""A bare yes, no or cancel, read without a model. Anything with more to it is left to the model."""

import re
from functools import cache
from typing import Literal

from regulars.domain.languages import by_language
from regulars.domain.phrase_lists import Tagger
from regulars.domain.words import words

Answer = Literal["yes", "no", "cancel"]

_LETTERS = {"filler": "f", "yes": "y", "confirms": "Y", "no": "N", "cancel": "C"}
_LONGEST = 10


@cache
def _answers() -> Tagger:
    return Tagger(by_language("answers").values(), _LETTERS)


@cache
def _doubts() -> Tagger:
    return Tagger(by_language("answers").values(), {"doubt": "D"})


def _parts(text: str) -> set[str]:
    """The kinds of phrase that a short message is wholly made of. People mix languages: "ok, merci"."""
    said = words(text)
    # "ok?" asks, and "ok 👎" does not agree.
    if len(said) > _LONGEST or re.search(r"[^\w\s.,!'’。，！👍🙏✅😊🙂-]", text):
        return set()
    return set(_answers().tags(said)) - {"f"}


def read_answer(text: str) -> Answer | None:
    parts = _parts(text)
    if parts and parts <= {"y", "Y"}:
        return "yes"
    if parts - {"N"} == {"C"}:
        return "cancel"
    return "no" if parts == {"N"} else None


def confirms(text: str) -> bool:
    """A yes in so many words. "Great, thanks" saves a draft, but does not lift an allergy."""
    return _parts(text) - {"y"} == {"Y"}


def has_doubt(text: str) -> bool:
    """Whether a message holds a word that rules out taking it for a plain go-ahead, whatever a model makes of it."""
    return "D" in _doubts().tags(words(text))


def asks_for_human(text: str) -> bool:
    said = " ".join(words(text))
    return any(
        re.search(pattern, said) for language in by_language("answers").values() for pattern in language["human"]
    )
