"""Reads a request to stop writing, or to start again, from the parts that each language's requests.toml lists."""

import re
from collections.abc import Iterator, Set
from enum import StrEnum, auto
from functools import cache
from itertools import dropwhile, groupby, pairwise

from regulars.domain.consent import Change
from regulars.domain.languages import by_language
from regulars.domain.phrase_lists import Mark, Tagger, Tags, pieces, stands_at
from regulars.domain.words import words


class Part(StrEnum):
    """The lists under [opt_out], which the English file explains. A phrase in two lists is the later part."""

    FILLER = auto()
    LINK = auto()
    POLITE = auto()
    PLEASE = auto()
    CONJUNCTION = auto()
    AGAIN = auto()
    HOW = auto()
    REPORT = auto()
    LIMIT = auto()
    SUBJECT = auto()
    WANT = auto()
    NOT = auto()
    NO = auto()
    KEYWORD = auto()
    STOP = auto()
    CANCEL = auto()
    UNSUBSCRIBE = auto()
    REMOVE = auto()
    LIST = auto()
    CONTACT = auto()
    SEND = auto()
    RECEIVE = auto()
    MESSAGES = auto()
    OFFERS = auto()
    PROMOTIONAL = auto()
    THESE = auto()
    ANYTHING = auto()


_COURTESIES = (Part.POLITE, Part.PLEASE)
_OFF_TOPIC = {Mark.UNKNOWN, Part.REPORT, Part.LIMIT}
_ASKS_NOTHING = {*Mark, *_COURTESIES, *_OFF_TOPIC, Part.FILLER, Part.LINK, Part.CONJUNCTION, Part.AGAIN, Part.HOW}
_NOUNS = {Part.MESSAGES, Part.OFFERS}
_MARKETING = {Part.OFFERS, Part.PROMOTIONAL}
_BEFORE_NOUN = {Part.FILLER, Part.LINK, Part.PROMOTIONAL}
_ENDING_VERBS = {Part.KEYWORD, Part.STOP, Part.CANCEL, Part.UNSUBSCRIBE, Part.REMOVE}
_OPENERS = {Part.KEYWORD, Part.STOP, Part.UNSUBSCRIBE, Part.REMOVE, Part.NOT, Part.SUBJECT}
_CLOSERS = {*_NOUNS, Part.CONTACT, Part.UNSUBSCRIBE, Part.LIST}

_PLAYFUL = re.compile("[😂🤣😆😅😍🥰😋🤤😜😉😭]")
_START = {"start", "unstop"}
_LONGEST_WHOLE = 300
_LONGEST_RUN = 40
_LOOK_BACK = 6


def _lists() -> dict[str, dict[str, str]]:
    return {code: data.get("opt_out", {}) for code, data in by_language("requests").items()}


@cache
def _taggers() -> dict[str, Tagger]:
    """One for each language, which also knows the others' courtesies: "Unsubscribe, gracias"."""
    courtesies = [{"polite": lists.get("polite", "")} for lists in _lists().values()]
    return {code: Tagger([*courtesies, lists], Part) for code, lists in _lists().items()}


@cache
def _courtesies() -> Tagger:
    return Tagger(_lists().values(), _COURTESIES)


def read_change(text: str, stop_words: frozenset[str] = frozenset()) -> Change | None:
    """A whole message that opts out or back in. "Can I stop by?" is neither. `stop_words` are the carriers' own."""
    if len(text) > _LONGEST_WHOLE:
        return None
    keyword = _keyword(words(text), stop_words)
    if keyword in _START:
        return "start"
    if keyword in stop_words:
        return "stop"
    said = pieces(text)
    changes = {_whole(tagger.tags(said), is_playful=bool(_PLAYFUL.search(text))) for tagger in _taggers().values()}
    return "no_marketing" if "no_marketing" in changes else "stop" if "stop" in changes else None


def asks_to_stop_outreach(text: str) -> bool:
    """Whether any part of a message asks for no more messages or offers."""
    said = pieces(text)
    is_in_a_clause = any(_holds_request(tagger.tags(said)) for tagger in _taggers().values())
    return is_in_a_clause or read_change(text) in ("stop", "no_marketing")


def language_of(text: str) -> str:
    """The code of the one language in which a message opts out, or "" if it does so in several or in none."""
    said = pieces(text)
    readings = {code: tagger.tags(said) for code, tagger in _taggers().items()}
    codes = [code for code, tags in readings.items() if _whole(tags, is_playful=False) or _holds_request(tags)]
    return codes[0] if len(codes) == 1 else ""


def _keyword(said: list[str], stop_words: frozenset[str]) -> str:
    """The one word of a message that is otherwise only polite."""
    for at, word in enumerate(said):
        rest = said[:at] + said[at + 1 :]
        if word in _START | stop_words and Mark.UNKNOWN not in _courtesies().tags(rest):
            return word
    return ""


def _clauses(tags: Tags) -> Iterator[Tags]:
    """A question keeps its mark."""
    start = 0
    for at, tag in enumerate((*tags, Mark.BREAK)):
        if tag in (Mark.BREAK, Mark.QUESTION, Part.CONJUNCTION):
            if at > start:
                yield tags[start : at + 1] if tag == Mark.QUESTION else tags[start:at]
            start = at + 1


def _essentials(tags: Tags) -> Tags:
    return tuple(tag for tag in tags if tag not in _ASKS_NOTHING)


def _whole(tags: Tags, *, is_playful: bool) -> Change | None:
    """Every clause must be a request or a courtesy. "Stop. No more offers" says what is to stop."""
    if Part.HOW in tags or _OFF_TOPIC.intersection(tags):
        return None
    clauses = [clause for clause in _clauses(tags) if _essentials(clause)]
    spelled_out = [_request(clause) for clause in clauses if not _is_keyword(clause)]
    if not spelled_out:
        return "stop" if clauses and not is_playful else None
    if None in spelled_out:
        return None
    return "stop" if "stop" in spelled_out else "no_marketing"


def _is_keyword(clause: Tags) -> bool:
    """As "stop" and "I want it to stop" are, but not "the stop"."""
    parts = _essentials(clause)
    lead = next((lead for lead in ((Part.SUBJECT, Part.WANT), (Part.WANT,)) if stands_at(parts, 0, lead)), ())
    return set(parts[len(lead) :]) == {Part.KEYWORD} and (Part.LINK, Part.KEYWORD) not in pairwise(clause)


def _holds_request(tags: Tags) -> bool:
    """Whether any run of known parts is a request, whatever else the message says."""
    clauses = map(_without_adjectives, _clauses(tags))
    return any(_is_request_in(clause, start, end) for clause in clauses for start, end in _known_runs(clause))


def _without_adjectives(clause: Tags) -> Tags:
    """Without the unknown word in "your weekly offers"."""
    adjectives = {
        at
        for at in range(1, len(clause) - 1)
        if clause[at] == Mark.UNKNOWN
        and clause[at - 1] in (Part.LINK, Part.THESE)
        and clause[at + 1] in _NOUNS | _MARKETING
    }
    return tuple(tag for at, tag in enumerate(clause) if at not in adjectives)


def _known_runs(clause: Tags) -> Iterator[tuple[int, int]]:
    start = 0
    for is_off_topic, run in groupby(clause, key=lambda tag: tag in _OFF_TOPIC or tag == Mark.QUESTION):
        end = start + len(list(run))
        if not is_off_topic:
            yield start, end
        start = end


def _is_request_in(clause: Tags, start: int, end: int) -> bool:
    run = clause[start:end]
    following = clause[end] if end < len(clause) else None
    if following == Mark.QUESTION:
        run += (Mark.QUESTION,)
    elif following and (first := _before_next_thought(run)):
        run = first
    elif following == Part.LIMIT or (following and run[-1] == Part.LINK):
        return False  # "Don't text me before nine" and "opt out of the gift wrap" are about something narrower.
    if _request(run) and not _is_reported(run, before=clause[max(0, start - _LOOK_BACK) : start]):
        return True
    from_please_on = tuple(dropwhile(lambda tag: tag not in (Part.PLEASE, Part.HOW), run))
    return bool(_request(from_please_on))


def _before_next_thought(run: Tags) -> Tags:
    """The "stop texting me" of "stop texting me I moved". Empty if no new subject follows."""
    ends = (at for at in range(1, len(run)) if run[at] == Part.SUBJECT and run[at - 1] in _CLOSERS)
    return run[: next(ends, 0)]


def _is_reported(run: Tags, *, before: Tags) -> bool:
    """Whether the words before it make it something told or asked about: "why did you stop texting me"."""
    if not before:
        return False
    has_another_subject = before[-2:] in ((Part.LINK, Mark.UNKNOWN), (Part.REMOVE, Mark.UNKNOWN))
    opens_afresh = next(iter(_essentials(run)), None) in _OPENERS | {Part.WANT}
    return has_another_subject or not opens_afresh or bool({Part.REPORT, Part.NOT, Part.LIMIT}.intersection(before))


def _request(tags: Tags) -> Change | None:
    """What a run of known parts asks for."""
    if len(tags) > _LONGEST_RUN or not (_asks(tags) or _is_two_requests(tags)):
        return None
    return "no_marketing" if _MARKETING.intersection(tags) else "stop"


def _is_two_requests(tags: Tags) -> bool:
    """With no comma between them: "I don't want these texts stop sending them"."""
    halves = ((tags[:at], tags[at:]) for at in range(1, len(tags)) if tags[at] in _OPENERS or tags[at] == Part.NO)
    return any(_asks(first) and (_asks(second) or _is_keyword(second)) for first, second in halves)


def _asks(tags: Tags) -> bool:
    has = set(tags)
    if has & _ENDING_VERBS:
        is_negated = Part.NOT in has or Part.NO in has
        return not is_negated and (Part.UNSUBSCRIBE in has or (not _only_describes(has) and _stops_something(has)))
    if _only_describes(has):
        return False
    if Part.NOT in has:
        return (Mark.QUESTION not in has or Part.PLEASE in has) and _refuses(tags)
    return Mark.QUESTION not in has and _wants_none(tags)


def _only_describes(has: Set[StrEnum]) -> bool:
    """As "you never text me" and "I stop the texts" do."""
    return Part.SUBJECT in has and not has & {Part.WANT, Part.HOW}


def _stops_something(has: Set[StrEnum]) -> bool:
    if has & _NOUNS or {Part.REMOVE, Part.LIST} <= has:
        return True
    sends_things = Part.SEND in has and bool(has & {Part.THESE, Part.ANYTHING, Part.PROMOTIONAL})
    return bool(has & {Part.KEYWORD, Part.STOP}) and (Part.CONTACT in has or sends_things)


def _refuses(tags: Tags) -> bool:
    """As "don't text me" and "I don't want your texts" do, but not "I don't get your texts"."""
    has = set(tags)
    if Part.CONTACT in has or (Part.WANT in has and has & _NOUNS):
        return True
    if Part.SEND in has or {Part.WANT, Part.RECEIVE} <= has:
        return bool(has & _NOUNS) or {Part.ANYTHING, Part.AGAIN} <= has
    return Part.RECEIVE not in has and _leads_to_noun(tags, (Part.NOT, Part.AGAIN), over=_BEFORE_NOUN)


def _wants_none(tags: Tags) -> bool:
    """As "no offers" and "no more texts" do, but not "no texts" alone, which may be a complaint."""
    has = set(tags)
    is_a_wish = bool(has & {*_MARKETING, Part.AGAIN, Part.WANT, Part.SEND})
    is_about_getting = Part.RECEIVE in has and Part.WANT not in has
    says_none = _leads_to_noun(tags, (Part.NO,), over={*_BEFORE_NOUN, Part.AGAIN, Part.THESE})
    return says_none and is_a_wish and not is_about_getting


def _leads_to_noun(tags: Tags, lead: Tags, *, over: Set[StrEnum]) -> bool:
    """Whether messages or offers follow `lead`, with only parts of `over` between."""
    rests = (tags[at + len(lead) :] for at in range(len(tags)) if stands_at(tags, at, lead))
    return any(next((tag for tag in rest if tag not in over), None) in _NOUNS for rest in rests)
