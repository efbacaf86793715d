"""Which proposed changes to a customer's memory their own words support."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from datetime import datetime

from regulars.domain.allergens import bans_for, familiar_things, is_regulated, read_statements
from regulars.domain.answers import has_doubt
from regulars.domain.customers import Customer
from regulars.domain.facts import ON_FILE, ONE_AT_A_TIME, UNNAMED, Fact, Kind, active
from regulars.domain.messages import Message
from regulars.domain.words import COMMON_WORDS, holds_phrase, terms, words

MAX_FACTS = 200
MAX_INSTRUCTIONS = 20
MAX_ALLERGIES = 200
MAX_VALUE = 300
_OPPOSITE = {"like": "dislike", "dislike": "like"}
_FOND = re.compile(r"\b(love|like|adore|enjoy|favou?rite)", re.IGNORECASE)
_BUT = re.compile(r"allerg|intoleran|n['’]?t\b|\b(but|not?|never|cannot|though|except|sadly|makes?|gives?)\b", re.I)
_SHORTHAND = {"gf": "gluten", "df": "milk", "nf": "nuts"}
_VAGUE = re.compile(
    r"^\W*(y|yes|true|x|allerg\w*|severe|several|multiple|many)\W*$|\bsee\b|anaphyla|epi.?pen", re.IGNORECASE
)
_OWN_ALLERGY = re.compile(r"\b(i|my|he|she|we|his|her)\b[^.?]*\bal+erg", re.IGNORECASE)
_FORGET = re.compile(r"\b(forget|remove|delete|erase|drop|oubli|olvid|vergiss|losch|lösch)|忘|删", re.IGNORECASE)
_NOT = r"(?:n['’]t|\b(?:(?:do|does|did|is|are|was|were|ai)nt|not|never|no longer))(?: (?:\w+ly|even|much|ever)){0,2}"
_IS_SO = (
    r"liv(?:ed?|ing) (?:in|near)|work(?:ed|ing)? (?:as|at|in|for)|(?:lik|lov)ed?|enjoy(?:ed)?|interested in|keen on"
    r"|a (?:big )?fan of|into|from|in|called|named|an?"
)
_NEXT_THOUGHT = r"(?:i|we|but|and|so|as|since|because|though|although|except|unless|other|more|only|just|without)\b"
_DOES = r"have(?: got)?|got|own|eat|drink|play|wear|use|drive|ride|watch|read|speak"
_CLAUSE_ENDS = r"(?=\s*(?:$|[.,;!])| (?:but|and|so|either|anymore|at all)\b)"
_DENIAL = re.compile(
    rf"{_NOT} (?:{_IS_SO})((?: (?!{_NEXT_THOUGHT})\w+){{1,5}})"
    rf"|(?:{_NOT} (?:{_DOES})|\b(?:have|has|got) no)(?! (?:enough|my)\b)((?: \w+){{1,2}}){_CLAUSE_ENDS}"
    rf"|{_NOT} (\w+)",
    re.IGNORECASE,
)
_IS_NEGATIVE = re.compile(rf"(?:{_NOT}|\b(?:no|cannot|avoids?)) ", re.IGNORECASE)
_SELF = {"", "me", "i", "self", "myself", "customer", "user", "the customer", "none"}


def with_profile(stored: Sequence[Fact], customers: Sequence[Customer]) -> list[Fact]:
    """The stored facts, after the allergies that the business's own data names. One that was lifted stays lifted."""
    found: dict[str, Fact] = {}
    for customer in customers:
        for ban, subject, quote in _allergies_on_file(customer):
            fact = Fact.new("allergy", ban, subject=subject, quote=quote, source=ON_FILE, at=None)
            found.setdefault(fact.id, fact)
    return list((found | {fact.id: fact for fact in stored}).values())


def bans_on_file(said: str) -> tuple[str, ...]:
    """Staff write "GF" and "NO NUTS", and in doubt it binds."""
    named = bans_for(_SHORTHAND.get(said.strip().lower(), said))
    return (UNNAMED,) if _VAGUE.search(said) and not any(map(is_regulated, named)) else named


def _allergies_on_file(customer: Customer) -> Iterator[tuple[str, str, str]]:
    """Ban, subject and quote."""
    for said in customer.allergies:
        yield from ((ban, "", said) for ban in bans_on_file(said))
    for text in (customer.note, *customer.preferences):
        statements = read_statements(text)
        yield from ((stated.ban, stated.subject, stated.quote) for stated in statements.allergies)
        yield from ((ban, "", text[:MAX_VALUE]) for ban in statements.avoid if is_regulated(ban))
        if statements.unclear:
            yield UNNAMED, "", text[:MAX_VALUE]


def is_supported(value: str, text: str, *, wholly: bool = False) -> bool:
    """Whether the text says this: every number in it, and at least half of its words."""
    wanted, said = set(terms(value)) or set(words(value)), {*terms(text), *words(text)}
    numbers = {word for word in wanted if word.isdigit()}
    return bool(wanted) and numbers <= said and (1 if wholly else 2) * len(wanted & said) >= len(wanted)


def _is_denied(value: str, text: str) -> bool:
    """Whether its words are there only as in "I don't live in Leeds". English only."""
    denied = {term for found in _DENIAL.finditer(text) for term in terms("".join(found.groups("")))}
    only_denied = denied - set(terms(_DENIAL.sub(" ", text)))
    return not only_denied.isdisjoint(terms(value)) and not _IS_NEGATIVE.search(value)


@dataclass
class Learning:
    """One turn's changes to a customer's facts."""

    known: Sequence[Fact]
    now: datetime
    added: list[Fact] = field(default_factory=list)
    retired: list[Fact] = field(default_factory=list)
    forgotten: list[Fact] = field(default_factory=list)
    to_lift: list[Fact] = field(default_factory=list)
    """Allergies that the customer seems to take back. Only their confirmation retires one."""
    repeated: list[Fact] = field(default_factory=list)
    refused: list[str] = field(default_factory=list)
    full: bool = False

    @property
    def facts(self) -> list[Fact]:
        return list({fact.id: fact for fact in (*self.known, *self.added, *self.retired)}.values())

    def read_allergies(self, message: Message) -> None:
        statements = read_statements(message.text)
        for stated in statements.allergies:
            self._add("allergy", stated.ban, stated.subject, stated.quote, message)
        stated_now = {(stated.ban, stated.subject) for stated in statements.allergies}
        denied = {(denial.ban, denial.subject) for denial in statements.denials} - stated_now
        self.to_lift += [fact for fact in active(self.known, "allergy") if (fact.value, fact.subject) in denied]

    def take_as_allergy(self, message: Message) -> None:
        """The answer to "what is the allergy to?". A thing that code does not know is left to the model."""
        if has_doubt(message.text) or words(message.text) in (["nothing"], ["none"]):
            self.to_lift += [fact for fact in active(self.known, "allergy") if fact.value == UNNAMED]
        elif "?" not in message.text:
            for ban in familiar_things(re.sub(r"(?i)^\W*(it['’]?s|it is)\b", "", message.text)):
                self._add("allergy", ban, "", message.text, message)

    def close_allergies(self, messages: Sequence[Message]) -> None:
        """Once code and model have both read them: an allergy that is still unnamed blocks food until it is named."""
        if named := [fact for fact in (*self.added, *self.repeated) if fact.kind == "allergy"]:
            unnamed = [fact for fact in active(self.known, "allergy") if fact.value == UNNAMED]
            self.retired += [fact.retired(named[0].source, self.now) for fact in unnamed]
            return
        for message in messages:
            is_unnamed = _OWN_ALLERGY.search(message.text) and read_statements(message.text).unclear
            if is_unnamed and not active(self.facts, "allergy"):
                self._add("allergy", UNNAMED, "", message.text, message)

    def propose(
        self, kind: Kind, value: str, *, subject: str, quote: str, replaces: Fact | None, among: Sequence[Message]
    ) -> None:
        value, subject = " ".join(value.split()), " ".join(words(subject)).removeprefix("my ")[:40]
        message = _quoted(quote, among)
        subject = "" if subject in _SELF else subject
        if message is None or len(value) > MAX_VALUE:
            self.refused.append(f"{kind}: the quote is not in their message")
        elif kind == "allergy":
            self._propose_allergy(value, subject, quote, message)
        elif not is_supported(f"{subject} {value}", message.text, wholly=kind in ("name", "location")):
            self.refused.append(f"{kind}: their words do not support it")
        elif kind not in ("dislike", "instruction") and _is_denied(value, message.text):
            self.refused.append(f"{kind}: their words deny it")
        elif earlier := [fact for fact in self.known if _same_remark(fact, kind, quote, message)]:
            self.repeated += active(earlier)  # An earlier try at this very message has saved it in other words.
        elif added := self._add(kind, value, subject, quote, message):
            for old in active(self.facts):
                if old.id != added.id and (_contradicts(added, old) or (old == replaces and old.kind != "allergy")):
                    self.retired.append(old.retired(message.id, self.now))

    def forget(self, fact: Fact, *, quote: str, among: Sequence[Message]) -> None:
        message = _quoted(quote, among)
        if message is None:
            self.refused.append("forget: the quote is not in their message")
        elif not (_FORGET.search(message.text) or has_doubt(message.text) or _gist(fact) & set(terms(message.text))):
            self.refused.append("forget: their words do not ask for it")
        elif fact.kind == "allergy":
            self.to_lift.append(fact)
        elif fact.id not in {gone.id for gone in self.retired}:
            self.retired.append(fact.retired(message.id, self.now))
            self.forgotten.append(fact)

    def _propose_allergy(self, thing: str, subject: str, quote: str, message: Message) -> None:
        statements = read_statements(message.text)
        # Code's reading of whose it is, or that it is no allergy, stands. But it may have missed someone else's.
        read = (*statements.allergies, *statements.denials)
        is_anothers = subject and is_supported(subject, message.text)
        settled = {stated.ban for stated in read if not is_anothers or stated.subject}
        named = {ban for word in (*words(quote), quote) for ban in bans_for(word)}
        # In doubt it binds: where they speak of an allergy at all, or in a language that code cannot judge.
        is_foreign = not "".join(words(quote)).isascii() or (
            len(words(quote)) > 2 and COMMON_WORDS.isdisjoint(words(quote))
        )
        is_plausible = statements.unclear or read or is_foreign or is_supported(thing, message.text)
        for ban in bans_for(thing):
            if ban in settled:
                continue
            is_fond = _FOND.search(quote) and not _BUT.search(message.text)
            if is_fond or not (ban in named or is_plausible):
                self.refused.append("allergy: their words do not support it")
            else:
                self._add("allergy", ban, subject, quote, message)

    def _add(self, kind: Kind, value: str, subject: str, quote: str, message: Message) -> Fact | None:
        fact = Fact.new(kind, value, subject=subject, quote=quote[:MAX_VALUE], source=message.id, at=self.now)
        facts = self.facts
        same = [old for old in active(facts, kind) if (_gist(old), old.subject) == (_gist(fact), subject)]
        if same or any(old.id == fact.id for old in facts):
            self.repeated += [old for old in same if old not in self.added]
            return None
        if kind == "allergy":
            room = len(active(facts, kind)) < MAX_ALLERGIES
        elif kind == "instruction":
            room = len(active(facts, kind)) < MAX_INSTRUCTIONS
        else:
            room = len(active(facts)) < MAX_FACTS or any(_contradicts(fact, old) for old in active(facts))
        if not room:
            self.full = True
            return None
        self.added.append(fact)
        return fact


def _gist(fact: Fact) -> frozenset[str]:
    return frozenset(terms(fact.value) or words(fact.value))


def _contradicts(new: Fact, old: Fact) -> bool:
    if new.subject != old.subject:
        return False
    if new.kind in ONE_AT_A_TIME:
        return old.kind == new.kind
    return old.kind == _OPPOSITE.get(new.kind) and _gist(old) == _gist(new)


def _quoted(quote: str, among: Sequence[Message]) -> Message | None:
    return next((message for message in among if holds_phrase(message.text, quote)), None)


def _same_remark(fact: Fact, kind: Kind, quote: str, message: Message) -> bool:
    overlaps = holds_phrase(fact.quote, quote) or holds_phrase(quote, fact.quote)
    return fact.source == message.id and fact.kind == kind and overlaps
