"""A customer's message as clauses of plain English cue words, each with the person that it is about."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from regulars.domain.allergens.lexicon import tokens
from regulars.domain.allergens.lists import person
from regulars.domain.allergens.phrasebook import in_plain_english, word_set

_SENTENCE = re.compile(r"(?:[^.!?。！？\n]|\.(?=\w)|(?<=[:,])\s*\n|\n(?=\s{0,8}[-*•]))+[.!?。！？]*")
_CLAUSE = re.compile(
    r" (?:but|however|although|though|whereas|because)\b"
    r"|(?<=[,;:]) (?=(?:i|im|ive|id|he|hes|she|shes|we|they|my|is|are|does|do|can|could|what|which|so)\b)"
    r"| (?:and|so) (?=(?:i|im|ive|id|he|hes|she|shes|we|they|my|not|is|does)\b)"
)
_QUESTION = re.compile(r"(?:(?:hi|hello|hey|and|also|so|,) )*(?:is|are|does|do|can|could|would|will|what|which|any)\b")


@dataclass(frozen=True)
class Clause:
    text: str
    """Tokens, separated by spaces."""
    sentence: str
    """As the customer wrote it."""
    is_question: bool
    subject: str
    """Whom the clause before was about, for a clause that names nobody."""
    last_other: str
    """Whom "he" or "she" would mean."""

    def subjects(self, end: int) -> list[str]:
        """Whom the words before `end` are about: "" is the speaker, and "my son and I" are two."""
        words = self.text[max(0, end - 300) : end].split()
        named = [(at, label) for at, word in enumerate(words) if (label := self._label(words, at)) is not None]
        if not named:
            after = re.match(r"[^,;]{0,40}?\b(?:for|in) (?:my|our) (\w+)", self.text[end:])
            return [(person(after[1]) if after else "") or self.subject]
        (at, label), earlier = named[-1], named[-2:-1]
        joined = earlier and {"and", "&"} & set(words[earlier[0][0] : at]) and at - earlier[0][0] <= 3
        return list(dict.fromkeys([earlier[0][1], label])) if joined else [label]

    def _label(self, words: list[str], at: int) -> str | None:
        word = words[at]
        if word in word_set("speaker") or word == "my":
            owns_person = word == "my" and any(map(person, words[at + 1 : at + 4]))
            return None if owns_person else ""
        if word in word_set("pronouns"):
            return next(filter(None, map(person, reversed(words[:at]))), self.last_other or "someone else")
        return person(word) or None


def clauses(text: str) -> Iterator[Clause]:
    subject = last_other = ""
    for match in _SENTENCE.finditer(text):
        sentence = match[0].strip()
        plain = in_plain_english(" ".join(tokens(sentence)).replace("\n", ","))
        # "My son and I" is one subject, not two clauses.
        plain = re.sub(r"\band (i|my \w+) (?=(?:are|be|both|have|cant|dont|keep|only)\b)", _keep_together, plain)
        for part in filter(None, map(str.strip, _CLAUSE.split(plain))):
            asks = "?" in part or bool(_QUESTION.match(part))
            clause = Clause(part, sentence, asks, subject, last_other)
            yield clause
            subject = clause.subjects(len(part))[-1]
            last_other = next(filter(None, map(person, reversed(part.split()))), last_other)
        subject = subject if subject and sentence.endswith(":") else ""


def _keep_together(match: re.Match[str]) -> str:
    before = match.string[max(0, match.start() - 20) : match.start()].split()[-1:]
    return f"& {match[1]} " if before and (person(before[0]) or before[0] in ("me", "i")) else match[0]
