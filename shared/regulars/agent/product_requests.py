"""Which products a message is about, and what it wishes of them."""

import re
from collections.abc import Sequence
from decimal import Decimal

from regulars.agent.situation import Situation
from regulars.domain.allergens import familiar_things
from regulars.domain.answers import has_doubt
from regulars.domain.candidates import Budget, read_budget
from regulars.domain.cues import has_cue
from regulars.domain.diets import DIETS
from regulars.domain.facts import UNNAMED, active
from regulars.domain.learning import is_supported
from regulars.domain.on_file import restrictions_in
from regulars.domain.products import Product
from regulars.domain.words import words

_WISHED_FOR = re.compile(r"\b(?:with|containing|likes?|loves?|wants?) (\w+(?: \w+)?)")
_BARE_QUESTION = 2  # Words, as in "vegan?".
_ORDINALS = {"first": 0, "1st": 0, "second": 1, "2nd": 1, "third": 2, "3rd": 2, "last": -1}


def products_meant(situation: Situation, as_the_model_read: str) -> list[Product]:
    """By name, or as "it" or "the second one" after a recommendation."""
    said, catalog, statements = situation.burst.words, situation.context.catalog, situation.reading.statements
    # The model may mend the spelling of a name, but not put another product in its place.
    meant = as_the_model_read if is_supported(as_the_model_read, said) else ""
    found = catalog.named_in(said) or (catalog.best_match(meant) if meant else [])
    is_question = statements.asked or statements.diets_asked or statements.asks_allergens or statements.asks_if_suitable
    refers_back = has_cue(said, "refers_back") or len(words(said)) <= _BARE_QUESTION
    if not found and refers_back and (is_question or as_the_model_read):
        found = _just_recommended(situation)
    return [product for product in found if product.listed]


def wishes_of(situation: Situation, as_the_model_read: Sequence[str], *, is_new_request: bool) -> tuple[str, ...]:
    """The bans and diets for this request. An earlier ban holds until they ask for that very thing."""
    said, statements = situation.burst.words, situation.reading.statements
    by_code = (*statements.avoid, *statements.asked, *statements.diet_wishes, *statements.diets_asked)
    by_model = [ban for thing in as_the_model_read[:8] for _, ban in restrictions_in(thing[:60]) if ban != UNNAMED]
    wished_for = [] if has_doubt(said) else _WISHED_FOR.findall(" ".join(words(said)))
    brought_up = {ban for things in wished_for for ban in familiar_things(things)}
    ended_diets = DIETS if is_new_request else [stated.ban for stated in statements.diets_ended]
    earlier = [wish for wish in situation.memories.short_term.avoid if wish not in (*brought_up, *ended_diets)]
    return tuple(dict.fromkeys((*by_code, *by_model, *earlier)))


def budget_of(said: str, as_the_model_read: str) -> Budget:
    budget = read_budget(said)
    if budget.high is None and re.fullmatch(r"[1-9]\d{0,8}(\.\d\d?)?", as_the_model_read):
        return Budget(low=budget.low, high=Decimal(as_the_model_read))
    return budget


def without_dislikes(situation: Situation) -> str:
    """What they said, less each new dislike of theirs: to name it so is not to ask for it."""
    said = situation.burst.words
    for fact in active(situation.told_now, "dislike"):
        if not fact.subject:
            said = re.sub(rf"\b{re.escape(fact.value)}\b", " ", said, count=1, flags=re.IGNORECASE)
    return said


def _just_recommended(situation: Situation) -> list[Product]:
    history, catalog = situation.memories.history, situation.context.catalog
    last = next((message.recommendations for message in reversed(history) if message.recommendations), ())
    places = [_ORDINALS[word] for word in words(situation.burst.words) if word in _ORDINALS]
    picked = [last[place] for place in places if last and place < len(last)]
    return [product for item in picked or last if (product := catalog.get(item.id))]
