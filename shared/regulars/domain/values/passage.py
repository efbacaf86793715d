"""A text that is being read for values."""

from regulars.domain.values.numbers import Number, numbers_in
from regulars.domain.values.vocabulary import Vocabulary


class Passage:
    def __init__(self, text: str, words: Vocabulary) -> None:
        self.text = text
        self.words = words
        self.numbers = numbers_in(text, words)
        self._by_start = {number.start: number for number in self.numbers}

    def number_after(self, place: int) -> Number | None:
        """The one that starts here, or after one space."""
        found = self._by_start.get(place + self.text.startswith(" ", place))
        return None if found and (found.is_article or found.is_ordinal) else found
