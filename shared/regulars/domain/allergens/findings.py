"""What a product's own fields say about one ban."""

import re
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal

from regulars.domain.allergens.bans import bans_for
from regulars.domain.allergens.labels import any_of
from regulars.domain.allergens.lexicon import mentions, tokens
from regulars.domain.allergens.lists import familiar_things
from regulars.domain.allergens.sightings import Sighting, fields, sightings
from regulars.domain.products import Product

Verdict = Literal["contains", "may_contain", "unknown", "clear"]
WORST_FIRST: tuple[Verdict, ...] = ("contains", "may_contain", "unknown", "clear")

_PLACEHOLDER = re.compile(rf"(?:{any_of('placeholders')}|{any_of('placeholder_starts')}\b.*)?", re.DOTALL)
_NONE = re.compile(any_of("none"))
_BARE_CLAIM = re.compile(
    rf"(?:{any_of('without')}|{any_of('free_from')}) \w+(?: \w+)?|\w+(?: \w+)? ?{any_of('free_ending')}"
)
_VEGAN = re.compile(rf"\b{any_of('diets.vegan')}$")
_FREE = re.compile(rf"\b\w+ ?{any_of('free_ending')}$")


@dataclass(frozen=True, slots=True)
class Finding:
    verdict: Verdict
    where: str = ""
    """allergens, ingredients, name, tags, description, may_contain or variants."""
    word: str = ""
    """What was found there, in lower case."""


def check(product: Product, ban: str) -> Finding:
    """The worst that any field shows. A ban may be worded freely: "nuts" is checked as tree nuts and peanuts."""
    findings = [_check(product, one) for one in bans_for(ban)]
    return min(findings, key=lambda finding: WORST_FIRST.index(finding.verdict), default=Finding("clear"))


def _check(product: Product, ban: str) -> Finding:
    possible = None
    for where, text in fields(product):
        for seen in sightings("allergens", where, text, ban):
            if seen.how == "stated":
                return Finding("contains", where, seen.word)
            if not possible and _is_possible(seen, product):
                possible = Finding("may_contain", where, seen.word)
    return possible or Finding("clear" if _is_known(product, ban) else "unknown")


def _is_possible(seen: Sighting, product: Product) -> bool:
    """A dish counts in a list, and in the name of a product whose ingredients are cut short."""
    if seen.how != "usual":
        return True
    counts = seen.is_in_list or (seen.where == "name" and _is_cut_short(product.ingredients))
    return counts and seen.ban not in _freed_by(seen.before)


def _freed_by(before: str) -> tuple[str, ...]:
    """What "vegan" or "gluten-free" takes out of the dish that follows."""
    if _VEGAN.search(before):
        return ("milk", "eggs", "fish")
    claim = _FREE.search(before)
    freed = tuple(mention.ban for mention in mentions(tokens(claim[0]))) if claim else ()
    return (*freed, "wheat") if "gluten" in freed else freed


def _is_cut_short(ingredients: str) -> bool:
    """Exports truncate long cells, and what was lost may be the allergen."""
    ending = ingredients.rstrip()
    in_brackets = max(map(ending.rfind, "([")) > max(map(ending.rfind, ")]"))
    return ending.endswith(("...", "…")) or (len(ending) > 200 and in_brackets)


def has_whole_ingredients(product: Product) -> bool:
    """Whether its ingredients are a whole list that code can read, so that what is not in them is not in it."""
    text = product.ingredients
    return _is_whole(text) and not _denied_alone(text)


def _is_whole(ingredients: str) -> bool:
    return not _is_placeholder(ingredients) and not _is_cut_short(ingredients)


def _is_known(product: Product, ban: str) -> bool:
    texts = [product.ingredients] if _is_whole(product.ingredients) else []
    if all(map(_is_readable, product.allergens)):
        texts += [text for text in product.allergens if not _is_placeholder(text)]
    return any(not (denied := _denied_alone(text)) or ban in denied for text in texts)


@lru_cache(maxsize=1024)
def _is_readable(allergen: str) -> bool:
    """A code such as "N", or "all major allergens", could stand for anything."""
    words = tokens(allergen)
    return bool(mentions(words) or familiar_things(allergen) or _NONE.fullmatch(" ".join(words)))


@lru_cache(maxsize=1024)
def _opening(text: str) -> str:
    return " ".join(tokens(text[:80])).strip(" .?!/\n")


def _is_placeholder(text: str) -> bool:
    return bool(_PLACEHOLDER.fullmatch(_opening(text)))


@lru_cache(maxsize=1024)
def _denied_alone(text: str) -> frozenset[str]:
    """The bans of a text that is only a claim: a bare "nut-free" tells nothing about eggs."""
    opening = _opening(text)
    return frozenset(mention.ban for mention in mentions(opening.split()) if _BARE_CLAIM.fullmatch(opening))
