"""Where a text says that an allergen is there or is absent, rather than naming an allergy or wondering aloud."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from regulars.domain.allergens.absence import said_absent
from regulars.domain.allergens.lexicon import Mention, mentions, mentions_of, tokens
from regulars.domain.guardrail.reply import NAME_MARK, Reply
from regulars.domain.language_patterns import alternatives, pattern

_ALLERGEN = "@"
_WITHOUT = re.compile(r"\b(egg|nut|flour)less\b")


class Said(NamedTuple):
    place: int
    """The start of its sentence."""
    words: str
    ban: str
    is_absent: bool
    is_warning: bool


def allergens_in(text: Reply, bans: tuple[str, ...]) -> Iterator[Said]:
    unmasked = _with_passing_names(text)
    for start, end in text.sentences():
        sentence = _WITHOUT.sub(r"\1 free", re.sub(f"{NAME_MARK}+", " thing ", unmasked[start:end]))
        # A "PPD-free range" has nothing to do with free-range eggs.
        if words := tokens(sentence.replace("—", ",").replace("-free range", "-free line")):
            yield from _Sentence(text, words, bans).said(start)


def _with_passing_names(reply: Reply) -> str:
    """A product called just "Peanuts" or "Milk" must not hide that word from this check."""
    text = list(reply.masked)
    for named in reply.named:
        if " " not in reply.text[named.start : named.end]:
            text[named.start : named.end] = reply.lower[named.start : named.end]
    return "".join(text)


class _Sentence:
    def __init__(self, text: Reply, words: list[str], bans: tuple[str, ...]) -> None:
        self._phrases, self._words = text.phrases, words
        found = {*mentions(words), *(mention for ban in bans for mention in mentions_of(ban, words))}
        certain = (mention for mention in found if mention.tier != "usually")
        self._mentions = sorted(certain, key=lambda mention: (mention.start, -mention.end, mention.ban))
        self._outline = list(words)
        for mention in self._mentions:
            self._outline[mention.start : mention.end] = _ALLERGEN * (mention.end - mention.start)

    def said(self, place: int) -> Iterator[Said]:
        absent = said_absent(self._words, self._mentions)
        for mention in self._mentions:
            written = " ".join(self._words[mention.start : mention.end])
            before = " ".join(self._outline[max(0, mention.start - 20) : mention.start])
            after = " ".join(self._outline[mention.end : mention.end + 12])
            is_absent = mention.start in absent or bool(self._phrases("absent_too", "{}$").search(before))
            is_allergy = pattern("claims", "allergy").search(written) or self._names_allergy(before, after)
            if not is_allergy and not self._only_wonders(mention, before, is_absent):
                is_warning = bool(self._phrases("warns").search(f"{before} {after}"))
                yield Said(place, written, mention.ban, is_absent, is_warning)

    def _names_allergy(self, before: str, after: str) -> bool:
        """As "allergic to peanuts and milk" and "your nut allergy" do."""
        listing = f"[,/@]|{alternatives('claims', 'list_joiner')}"
        if pattern("claims", "is_the_allergy", f"(?:(?:{listing}) )*{{}}").match(after):
            return True
        steering = f"{{}}(?: (?>{listing}|{alternatives('claims', 'list_filler')}))*$"
        steers = pattern("claims", "steers_clear", steering).search(before)
        # After a comma, "almond cookies are…" is a new clause and no more of the list.
        ends_item = pattern("claims", "ends_item", f"$|[.;:!?)&]|{listing}|{{}}").match(after)
        return bool(steers and ("," not in steers[0] or ends_item))

    def _only_wonders(self, mention: Mention, before: str, is_absent: bool) -> bool:
        """As in "I can't promise that it is nut-free" and "you asked for something without nuts"."""
        lead = " ".join(self._words[max(0, mention.start - 16) : mention.start])
        clause = self._phrases("clause_starts", "[,;:]|{}").split(lead)[-1]
        rest = " ".join(self._words[mention.end : mention.end + 4]).partition(",")[0]
        if self._phrases("wonders").search(clause) or (is_absent and self._phrases("denials_after").search(rest)):
            return True
        repeats_wish = self._phrases("their_wish").search(clause) or self._phrases("acknowledges").fullmatch(before)
        return is_absent and bool(repeats_wish)
