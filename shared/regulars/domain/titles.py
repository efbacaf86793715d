"""A neutral title for an answer that is kept for everyone.

It holds only known topics of shops, and words of the business's own that the question and the answer both use.
"""

from collections.abc import Collection, Iterable

from regulars.domain.personal import names_in, repeats, without_personal
from regulars.domain.topics import Vocabulary, telling_words, vocabulary_of
from regulars.domain.words import holds_phrase

UNTITLED = "Good to know"
_MOST_WORDS = 5
_TOO_FEW_TO_QUOTE = 2


def neutral_title(question: str, answer: str, names: Iterable[str] = (), shop_words: Collection[str] = ()) -> str:
    """Its words are those by which the model can find the detail for a like question. `shop_words` holds stems."""
    vocabulary = vocabulary_of(f"{question}\n{answer}")
    everyone = [*names, *names_in(question), *names_in(answer)]
    asked, answered = (telling_words(without_personal(text, everyone), vocabulary) for text in (question, answer))
    shared = {stem for stem in asked if stem in answered and stem in shop_words}
    chosen = [word.lower() for stem, word in (asked | answered).items() if stem in vocabulary.topics or stem in shared]
    title = chosen[:_MOST_WORDS]
    if title and _asks_the_price(question, vocabulary) and set(title).isdisjoint(vocabulary.price_words):
        title += vocabulary.price_words[:1]
    if repeats(" ".join(title), question):
        title = title[:_TOO_FEW_TO_QUOTE]
    return ", ".join(title).capitalize()[:200] or UNTITLED


def _asks_the_price(question: str, vocabulary: Vocabulary) -> bool:
    return any(holds_phrase(question, phrase) for phrase in vocabulary.price_questions)
