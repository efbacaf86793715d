"""The model calls a product vegan, vegetarian, halal or kosher only where the business does."""

import re
from collections.abc import Iterator, Sequence
from functools import cache

from regulars.domain.allergens.labels import any_of
from regulars.domain.allergens.lexicon import tokens
from regulars.domain.diets import Diet
from regulars.domain.diets.products import check_diet, is_labelled
from regulars.domain.guardrail.evidence import Breach, Evidence
from regulars.domain.guardrail.reply import Reply
from regulars.domain.products import Product

CLAIMED_ONLY_BY_LABEL: tuple[Diet, ...] = ("vegan", "vegetarian", "halal", "kosher")
_OF_A_PERSON = re.compile(r"\b(?:youre|you are|you (?:keep|eat)|being|your|as a|hes|shes|went|going|gone)(?: \w+)? $")
_NOT_CLAIMED = re.compile(r"\b(?:not|isnt|arent|dont|cant|cannot|no|whether|if)(?: \w+){0,5} $")


def diet_claim_breaches(reply: Reply, evidence: Evidence) -> Iterator[Breach]:
    for start, end in reply.sentences():
        named = [product for each in reply.named if start <= each.start < end for product in each.products]
        for diet in _claimed_in(reply.masked[start:end]):
            if not _is_backed(diet, named, evidence):
                yield Breach("diet_claim", f"The business does not call that {diet}, so neither may you. Leave it out.")


def labels_of(product: Product) -> list[Diet]:
    """What it may be called: the business's own word, unless what it lists says otherwise."""
    labelled = (diet for diet in CLAIMED_ONLY_BY_LABEL if is_labelled(product, diet))
    return [diet for diet in labelled if check_diet(product, diet).verdict == "clear"]


@cache
def _word_for(diet: Diet) -> re.Pattern[str]:
    return re.compile(rf"\b{any_of(f'diets.{diet}')}\b")


def _claimed_in(sentence: str) -> Iterator[Diet]:
    spaced = " ".join(tokens(sentence))
    for diet in CLAIMED_ONLY_BY_LABEL:
        leads = (spaced[max(0, match.start() - 80) : match.start()] for match in _word_for(diet).finditer(spaced))
        if any(not (_OF_A_PERSON.search(lead) or _NOT_CLAIMED.search(lead)) for lead in leads):
            yield diet


def _is_backed(diet: Diet, named: Sequence[Product], evidence: Evidence) -> bool:
    """With no product in view, the business's own details must speak of it."""
    meant = named or evidence.picks or evidence.catalog.named_in(evidence.customer_text[:2000])
    if meant:
        return all(diet in labels_of(product) for product in meant)
    return bool(_word_for(diet).search(" ".join(tokens(evidence.trusted_text))))
