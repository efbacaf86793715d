"""From a whole catalog to the few products that the model may pick from."""

from collections import Counter
from dataclasses import dataclass
from decimal import Decimal
from functools import partial
from typing import Literal

from regulars.domain.candidates.budget import Budget
from regulars.domain.candidates.ranking import Ranking, Wish
from regulars.domain.candidates.safety import Exclusion, ExclusionCode, Safety
from regulars.domain.catalog import Catalog
from regulars.domain.products import Product
from regulars.domain.words import terms

_SAFE, _UNSAFE, _UNKNOWN = 1, 2, 3
_EXCLUSIONS_KEPT = 8
_POOL_PER_CANDIDATE = 8
_TWIN_PENALTY = 2.0
_SAME_CATEGORY_PENALTY = 0.1


@dataclass(frozen=True, slots=True)
class Excluded:
    id: str
    name: str
    code: ExclusionCode | Literal["budget", "disliked"]
    reason: str


@dataclass(frozen=True, slots=True)
class Choice:
    candidates: tuple[Product, ...] = ()
    excluded: tuple[Excluded, ...] = ()
    """The best-ranked of what was left out."""
    unknown_allergens: bool = False
    """Something that fits was left out only because its allergens are unknown."""


def choose(catalog: Catalog, wish: Wish, safety: Safety, *, limit: int = 8) -> Choice:
    """Safety is checked in rank order and only until there is enough to choose from."""
    ranking = Ranking(catalog, wish)
    low, high = float(wish.budget.low or 0), float("inf" if wish.budget.high is None else wish.budget.high)
    prices, products = catalog.prices, catalog.products
    verdicts = catalog.memo(safety)
    pool: list[int] = []
    left_out: list[int] = []
    unknown = False
    for place in ranking.order():
        price = prices[place]
        fits = price is not None and low <= price <= high and place not in ranking.disliked
        if fits and not verdicts[place]:
            exclusion = safety.why_unsafe(products[place])
            verdicts[place] = _verdict(exclusion)
        if fits and verdicts[place] == _SAFE:
            pool.append(place)
            if len(pool) >= limit * _POOL_PER_CANDIDATE:
                break
        else:
            left_out.append(place)
            unknown = unknown or (fits and verdicts[place] == _UNKNOWN and len(pool) < limit)
    return Choice(
        candidates=tuple(products[place] for place in _varied(products, pool, ranking.scores, limit)),
        excluded=tuple(_explain(products[place], wish.budget, safety) for place in left_out[:_EXCLUSIONS_KEPT]),
        unknown_allergens=unknown,
    )


def _verdict(exclusion: Exclusion | None) -> int:
    if exclusion is None:
        return _SAFE
    return _UNKNOWN if exclusion.code == "unknown_allergens" else _UNSAFE


def _explain(product: Product, budget: Budget, safety: Safety) -> Excluded:
    excluded = partial(Excluded, product.id, product.name)
    if exclusion := safety.why_not(product):
        return excluded(exclusion.code, exclusion.reason)
    price = product.price or Decimal(0)
    if budget.high is not None and price > budget.high:
        return excluded("budget", f"costs {price}, over the budget of {budget.high}")
    if budget.low is not None and price < budget.low:
        return excluded("budget", f"costs {price}, under the {budget.low} asked for")
    return excluded("disliked", "matches something that the customer dislikes")


def _varied(products: tuple[Product, ...], pool: list[int], scores: list[float], limit: int) -> list[int]:
    """The best first; each pick then counts against those with a like name or the same category."""
    words = {place: {term for term in terms(products[place].name) if not term.isdigit()} for place in pool}
    likeness = dict.fromkeys(pool, 0.0)
    categories: Counter[str] = Counter()
    picked: list[int] = []

    def worth(place: int) -> float:
        crowding = _SAME_CATEGORY_PENALTY * categories[products[place].category]
        return scores[place] - _TWIN_PENALTY * likeness[place] - crowding

    while likeness and len(picked) < limit:
        best = max(likeness, key=worth)
        picked.append(best)
        del likeness[best]
        categories[products[best].category] += 1
        for place in likeness:
            shared = len(words[place] & words[best]) / max(1, len(words[place] | words[best]))
            likeness[place] = max(likeness[place], shared)
    return picked
