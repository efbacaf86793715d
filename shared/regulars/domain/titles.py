"""A neutral title for an answer that is kept for everyone.

A word of the customer's is used only if the owner used it too, or it is a known topic of shops.
"""

from collections.abc import Iterable

from regulars.domain.personal import names_in, repeats, without_personal
from regulars.domain.words import holds_phrase, terms, words

UNTITLED = "Good to know"
_MOST_WORDS = 5
_ENOUGH_WORDS = 3
# Both lists are model-written.
_TOPICS = """accessibility alterations appointments assembly balloons baskets booking boxes bulk cakes cancellation
    cards cash catering certificates charity classes cleaning coating collection colours colors corporate coupons
    custom customisation customization delivery deposit detailing discounts dogs donations embroidery engraving
    estimates events exchanges financing fitting flowers franchise gift guarantee hampers hiring holidays hours
    ingredients inspection installation insurance international invoices jobs lessons loyalty materials membership
    minimum monogram opening organic overnight packaging parking parties payment paypal personalised personalized pets
    pickup preorder printing quotes receipts recycling refills refunds rentals repairs reservations restock returns
    ribbon samples shipping sizes storage students subscriptions tasting tax tint tires tours towing tyres venmo
    vouchers warranty weddings weekends wheelchair wholesale wifi workshops wrapping"""
_FILLERS = """yes yeah no not nope sure ok okay hi hello hey dear thanks thank sorry cheers course absolutely much many
    get got give let know like want need ask asking take takes come call ring text send tell make go going say see look
    happy glad usually only each per all one two three up out off back now don doesn isn won cannot may might still
    really there thing things lovely great good number name hola gracias bonjour merci hallo danke que los las una por
    para con les des une est pour und der die das ist wir sie ein eine"""
_PRICE_QUESTIONS = ("how much", "cost", "price", "charge")


def neutral_title(question: str, answer: str, names: Iterable[str] = ()) -> str:
    """Its words are those by which the model can find the detail for a like question."""
    everyone = [*names, *names_in(question), *names_in(answer)]
    asked, answered = _topic_words(question, everyone), _topic_words(answer, everyone)
    topics = set(terms(_TOPICS))
    chosen = {stem: answered.get(stem, word) for stem, word in asked.items() if stem in answered or stem in topics}
    chosen |= {stem: word for stem, word in answered.items() if stem in topics}
    if not chosen:
        chosen = dict(list(answered.items())[:_ENOUGH_WORDS])
    title = list(chosen.values())[:_MOST_WORDS]
    is_about_price = any(holds_phrase(question, phrase) for phrase in _PRICE_QUESTIONS)
    if is_about_price and not {"price", "cost"} & set(chosen):
        title.append("price")
    if repeats(" ".join(title), question):
        title = title[: _ENOUGH_WORDS - 1]
    return ", ".join(title).capitalize()[:200] or UNTITLED


def _topic_words(text: str, names: list[str]) -> dict[str, str]:
    """By stem, in the text's order."""
    fillers = _FILLERS.split()
    found: dict[str, str] = {}
    for written in without_personal(text, names).split():
        word = written.strip(".,;:!?¿¡()\"'“”‘’").lower()
        is_one_word = word.isalpha() and len(word) > 2 and len(words(word)) == 1
        if is_one_word and word not in fillers and (stems := terms(word)):
            found.setdefault(stems[0], word)
    return found
