"""A reply, prepared once for all the checks."""

import re
import unicodedata
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from typing import NamedTuple

from regulars.domain.catalog import Catalog
from regulars.domain.language_patterns import pattern
from regulars.domain.products import Product
from regulars.domain.values import lowered
from regulars.domain.values.vocabulary import vocabulary_for

NAME_MARK = "§"
_REACH = 160
_SENTENCE_END = re.compile(r"(?<!\brs)(?<!\bdr)(?<!\bst)[.!?](?=\s|$)|[。\n]|[!?](?=[^\x00-\x7f])")


class Named(NamedTuple):
    start: int
    end: int
    products: list[Product]


def visible(text: str) -> str:
    """As a reader sees it: without invisible characters, emphasis marks, doubled spaces or full-width forms."""
    if not text.isascii():
        shown = (character for character in text if unicodedata.category(character) != "Cf")
        text = re.sub("[\ufe0f\u20e3]", "", unicodedata.normalize("NFKC", "".join(shown)))
    return re.sub(r"[^\S\n]+", " ", re.sub(r"[*`]|~~|(?<!\w)_+|(?<=[^\W_])_++(?!\w)", "", text))


class Reply:
    """`text`, `lower` and `masked` have the same length, so a place in one is that place in all."""

    def __init__(self, written: str, catalog: Catalog) -> None:
        self.written = written
        self.text = visible(written)
        self.lower = lowered(self.text)
        self.named = [
            Named(naming.start, naming.end, [catalog.products[place] for place in naming.places])
            for naming in catalog.names.find(self.text)
        ]
        masked = list(self.lower)
        for named in self.named:
            masked[named.start : named.end] = NAME_MARK * (named.end - named.start)
        self.masked = "".join(masked)
        """With product names blotted out, since a "Gluten-Free Loaf" or a "$25 Gift Card" claims nothing."""
        self.words = vocabulary_for(self.masked)
        self._starts = [0, *(end.end() for end in _SENTENCE_END.finditer(self.masked)), len(self.text) + 1]
        self._named_starts = [named.start for named in self.named]

    def phrases(self, key: str, form: str = "{}") -> re.Pattern[str]:
        """A pattern of claims.toml, in the languages of this text. "No" denies nothing in Portuguese."""
        return pattern("claims", key, form, self.words.languages)

    def find(self, key: str) -> Iterator[re.Match[str]]:
        """Each such claim in any language, so that a short one is found though its language cannot be told."""
        return pattern("claims", key).finditer(self.masked)

    def says(self, key: str, place: int) -> bool:
        """Whether the sentence around this place has such a phrase."""
        return bool(self.phrases(key).search(self.before(place) + self.after(place)))

    def follows(self, key: str, place: int) -> bool:
        """Whether this place comes straight after such a phrase."""
        return bool(self.phrases(key, "{}[ :#-]{0,3}$").search(self.before(place)[-60:]))

    def named_near(self, place: int) -> list[Named]:
        """The products that its sentence names."""
        start, end = self.sentence(place)
        first, last = max(start, place - _REACH), min(end, place + _REACH)
        return self.named[bisect_left(self._named_starts, first) : bisect_left(self._named_starts, last)]

    def sentence(self, place: int) -> tuple[int, int]:
        at = bisect_right(self._starts, place)
        return self._starts[at - 1], self._starts[at]

    def sentences(self) -> list[tuple[int, int]]:
        return list(zip(self._starts, self._starts[1:], strict=False))

    def before(self, place: int) -> str:
        """The end of what its sentence says before this place."""
        return self.masked[max(self.sentence(place)[0], place - _REACH) : place]

    def after(self, place: int) -> str:
        return self.masked[place : min(self.sentence(max(0, place - 1))[1], place + _REACH)]

    def clause_before(self, place: int) -> str:
        return self.phrases("clause_starts", r"[,;:—]|\s-\s|{}").split(self.before(place))[-1]

    def is_hedged(self, place: int) -> bool:
        """Whether what stands here is only wondered about: "I can't promise that it is…"."""
        return bool(self.phrases("hedges").search(self.clause_before(place)))

    def is_denied(self, place: int) -> bool:
        """Whether its clause has a "not", an "if" or the like before this place."""
        clause = self.phrases("denies_nothing").sub("", self.clause_before(place))
        return bool(self.phrases("denials").search(clause))

    def quote(self, start: int, end: int) -> str:
        return '"' + self.text[start:end].strip()[:80] + '"'
