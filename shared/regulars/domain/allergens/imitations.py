"""Foods that a product names and does not hold, such as the bacon of "vegan bacon"."""

import re
from functools import cache

from regulars.domain.allergens.labels import any_of
from regulars.domain.allergens.sightings import Sighting
from regulars.domain.diets import Diet

_IMITATION_BEFORE = re.compile(rf"\b{any_of('imitation_before')}$")
_IMITATION_AFTER = re.compile(rf"{any_of('imitation_after')}\b")
_DENIED = re.compile(rf"\b{any_of('not')} $")
_NOT_FROM_MEAT = ("milk", "eggs", "animal products", "wool", "alcohol")


def is_imitation(seen: Sighting) -> bool:
    """Such as "plant-based chicken". Vegetarian cheese is still made of milk, and vegan wine is still wine."""
    if seen.ban == "alcohol":
        return is_called(seen, "no alcohol")
    if _IMITATION_BEFORE.search(seen.before) or _IMITATION_AFTER.match(seen.after):
        return True
    return is_called(seen, "vegan") or (seen.ban not in _NOT_FROM_MEAT and is_called(seen, "vegetarian"))


@cache
def _called(diet: Diet, between: int) -> tuple[re.Pattern[str], re.Pattern[str]]:
    label = any_of(f"diets.{diet}")
    word = rf"(?!(?:{any_of('and')}|{any_of('or')}|{any_of('with')})\b)\w+"
    before = re.compile(rf"\b{label}(?: {word}){{0,{between}}}$")
    return before, re.compile(rf"(?:{word} ){{0,{between}}}(?:\( )?{label}(?:$| [^\w])")


def is_called(seen: Sighting, diet: Diet, *, between: int = 0) -> bool:
    """Whether this one ingredient carries the diet's name, with at most so many words between them."""
    before, after = _called(diet, between)
    label = before.search(seen.before)
    return not _DENIED.search(seen.before[: label.start()]) if label else bool(after.match(seen.after))
