"""From a thing as somebody words it to the bans that it stands for."""

import re
from collections.abc import Sequence
from difflib import get_close_matches
from functools import cache, lru_cache
from itertools import groupby

from regulars.domain.allergens.lexicon import HAN, allergen_names, is_listed, mentions, spellings, tokens
from regulars.domain.allergens.phrasebook import phrases, word_set

_LONGEST = 2000
_NOTHING = re.compile(
    r"\W*(?:n\W?a|no(?:ne)? known.*|not (?:known|applicable|sure)|keine?|aucune?|ningun[ao]|无|没有)\W*"
)
_CONDITION = re.compile(r"(?:allergien?|unvertraglichkeit|intoleranz)$")
_CHINESE_FILLER = re.compile("过敏|過敏|不耐受?|严重|^对|^對")
_HAN_GAP = re.compile(rf"(?<=[{HAN}]) (?=[{HAN}])")


@lru_cache(maxsize=1024)
def bans_for(thing: str) -> tuple[str, ...]:
    """Canonical, readable bans: "nuts" gives tree nuts and peanuts, and an unlisted thing gives its own name."""
    if is_listed(thing):
        return (thing,)
    if _NOTHING.fullmatch(thing[:_LONGEST].casefold()):
        return ()
    words = [_CONDITION.sub("", word) or "allergy" for word in tokens(_CHINESE_FILLER.sub(" ", thing[:_LONGEST]))]
    items = (list(item) for parts, item in groupby(words, key=is_separator) if not parts)
    return tuple(dict.fromkeys(ban for item in items for ban in _bans_in(item)))


def _bans_in(item: Sequence[str]) -> list[str]:
    """With the allergens in it, any everyday thing that was listed beside them without a comma."""
    listed = listed_bans(item)
    if not listed:
        return _unlisted(item)
    taken = {at for mention in mentions(item) for at in range(mention.start, mention.end)}
    beside = [word for at, word in enumerate(item) if at and at not in taken and word not in word_set("forms")]
    return listed + [word for word in beside if (word,) in everyday_things()]


def is_separator(word: str) -> bool:
    return not word.isalnum() or word in word_set("joiners")


def listed_bans(words: Sequence[str]) -> list[str]:
    """The allergens that these words name. A wheat allergy leaves barley on offer."""
    found = [mention for mention in mentions(words) if mention.tier != "usually"]
    named = {mention.start for mention in found if mention.ban == "wheat" and mention.tier == "names"}
    inner = {mention for mention in found if mention.ban == "gluten" and mention.start in named}
    return list(dict.fromkeys(mention.ban for mention in found if mention not in inner))


@cache
def everyday_things() -> frozenset[tuple[str, ...]]:
    return frozenset(spellings(phrases()["things"]))


@cache
def _spelled_right() -> list[str]:
    entries = [*allergen_names(), phrases()["often_misspelled"]]
    return sorted({phrase[0] for names in entries for phrase in spellings(names) if len(phrase) == 1})


def misspelled_bans(word: str) -> list[str]:
    if not 3 <= len(word) <= 15 or (word,) in everyday_things():
        return []
    same_start = [name for name in _spelled_right() if name[0] == word[0]]
    swapped = [name for name in same_start if sorted(name) == sorted(word)]
    return listed_bans(swapped[:1] or get_close_matches(word, same_start, n=1, cutoff=0.82))


def _unlisted(item: Sequence[str]) -> list[str]:
    kept = [word for word in item if word not in word_set("fillers") and word not in word_set("about_allergy")]
    kept = [word for word in kept if word not in word_set("forms")] or kept
    if corrected := listed_bans(kept) or [ban for word in kept for ban in misspelled_bans(word)]:
        return corrected
    ban = _HAN_GAP.sub("", " ".join(kept))
    return [ban] if any(word.isalpha() for word in kept) and not _NOTHING.fullmatch(ban) else []
