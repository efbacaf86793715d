"""Reads a short entry: a customer file's allergy cell, a box in the console, or a value that the model gives."""

import re
from dataclasses import dataclass

from regulars.domain.allergens.bans import bans_for, is_familiar, says_nothing
from regulars.domain.allergens.diet_words import diets_named
from regulars.domain.allergens.lexicon import tokens
from regulars.domain.allergens.phrasebook import in_plain_english, patterns
from regulars.domain.allergens.statements import read_statements
from regulars.domain.diets import DIETS, Diet
from regulars.domain.words import fold

_LONGEST = 2000
_PARTS = re.compile(r"[,;\n|，；、]")
_ALLERGEN_DIETS = ("gluten-free", "dairy-free")
_ABOUT_DIETS = re.compile(r"\b(?:diet|dietary|strict(?:ly)?|keeps?|eats?|follows?|dont|drink|meat|non|be)\b")


@dataclass(frozen=True, slots=True)
class Restrictions:
    allergies: tuple[str, ...] = ()
    diets: tuple[Diet, ...] = ()
    is_vague: bool = False
    """It says that there is an allergy, and not to what: "yes", "see notes"."""


def read_restrictions(text: str) -> Restrictions:
    """In doubt it binds, so "gluten free" is the allergy and not the diet."""
    text = text[:_LONGEST]
    if says_nothing(text):
        return Restrictions()
    allergies: list[str] = []
    diets: list[Diet] = []
    is_vague = False
    for part in _PARTS.split(text):
        named, rest = _without_diets(part)
        bans = bans_for(rest)
        if any(vague.search(fold(rest)) for vague in patterns("vague")):
            bans = tuple(filter(is_familiar, bans)) or _familiar_words(rest)
            is_vague |= not bans and (_points_elsewhere(rest) or part == text or not _names_something(text))
        diets += named
        allergies += bans
    return Restrictions(tuple(dict.fromkeys(allergies)), tuple(dict.fromkeys(diets)), is_vague)


def diet_named(text: str) -> Diet | None:
    """The diet that a value names, if it is one that code enforces."""
    return next(iter(_diets_in(text[:_LONGEST])), None)


def _diets_in(text: str) -> list[Diet]:
    plain = in_plain_english(" ".join(tokens(text)))
    stated = {one.ban for one in read_statements(text).diets}
    named = [
        name.diet for name in diets_named(plain) if not re.search(r"\b(?:not|non|no longer) $", plain[: name.start])
    ]
    return list(dict.fromkeys([*named, *(diet for diet in DIETS if diet in stated)]))


def _without_diets(part: str) -> tuple[list[Diet], str]:
    """The diets in one part of an entry, and the words that are left to name allergies."""
    plain = in_plain_english(" ".join(tokens(part)))
    diets = [diet for diet in _diets_in(part) if diet not in _ALLERGEN_DIETS]
    names = [name for name in diets_named(plain) if name.diet not in _ALLERGEN_DIETS]
    if not (diets or names):
        return [], part
    for name in reversed(names):
        plain = f"{plain[: name.start]},{' ' * (name.end - name.start - 1)}{plain[name.end :]}"
    # "No nuts or pork" is one name, and has an allergen inside it.
    beside = [ban for ban in bans_for(part) if is_familiar(ban) and not _diets_in(f"no {ban}")]
    left = [
        ban for ban in bans_for(_ABOUT_DIETS.sub(",", plain)) if ban in ("gluten", "milk") or not _diets_in(f"no {ban}")
    ]
    return diets, ", ".join([*left, *beside])


def _familiar_words(text: str) -> tuple[str, ...]:
    return tuple(ban for word in tokens(text) for ban in bans_for(word) if is_familiar(ban))


def _points_elsewhere(part: str) -> bool:
    """ "Nuts, see notes" may have more to it. "Nuts, severe" has not."""
    return any(elsewhere.search(fold(part)) for elsewhere in patterns("elsewhere"))


def _names_something(text: str) -> bool:
    parts = [part for part in _PARTS.split(text) if not any(vague.search(fold(part)) for vague in patterns("vague"))]
    return any(bans_for(_without_diets(part)[1]) for part in parts)
