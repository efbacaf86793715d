"""Reads a customer's request to erase their data, or for a copy of it."""

from collections.abc import Callable, Iterable
from enum import StrEnum, auto
from functools import cache
from typing import Literal

from regulars.domain.languages import by_language
from regulars.domain.phrase_lists import Mark, Tagger, Tags, pieces, stands_at

DataRequest = Literal["erase", "export"]


class Part(StrEnum):
    """The lists under [data], which the English requests.toml explains."""

    FILLER = auto()
    CONJUNCTION = auto()
    NOT = auto()
    LIMIT = auto()
    IT = auto()
    ERASE = auto()
    EXPORT = auto()
    KEEP = auto()
    DATA = auto()
    ACCOUNT = auto()
    ERASURE = auto()
    ACCESS = auto()


_CLAUSE_ENDS = (Mark.BREAK, Mark.QUESTION, Part.CONJUNCTION)
_ERASABLE = (Part.DATA, Part.ACCOUNT)
_ONE_WORD_OR_NONE: tuple[Tags, ...] = ((), (Mark.UNKNOWN,))
_REACH_OF_NOT = 4
_REACH_OF_IT = 6


def _verb_first(verb: Part, other_verb: Part, things: Iterable[Part]) -> list[Tags]:
    """Such as "delete my data", "delete literally my data" and "delete and export my data"."""
    verbs = ((verb,), (verb, Part.CONJUNCTION, other_verb))
    return [(*lead, *gap, thing) for thing in things for lead in verbs for gap in _ONE_WORD_OR_NONE]


# The verb stands before its object in some languages and after it in others.
_ERASING = [*_verb_first(Part.ERASE, Part.EXPORT, _ERASABLE), *((thing, Part.ERASE) for thing in _ERASABLE)]
_EXPORTING = _verb_first(Part.EXPORT, Part.ERASE, [Part.DATA])
_NOT_KEEPING: list[Tags] = [(Part.NOT, *gap, Part.KEEP, thing) for gap in _ONE_WORD_OR_NONE for thing in _ERASABLE]
_NOT_KEPT: list[Tags] = [(Part.NOT, thing, Part.KEEP) for thing in _ERASABLE]


@cache
def _taggers() -> list[Tagger]:
    return [Tagger([data.get("data", {})], Part) for data in by_language("requests").values()]


def data_requests(text: str) -> tuple[DataRequest, ...]:
    """What a message asks about everything that is stored of its sender. One fact or one order is not that."""
    said = pieces(text)
    in_each_language = (tagger.tags(said) for tagger in _taggers())
    readings = [_simplified(tags) for tags in in_each_language if any(isinstance(tag, Part) for tag in tags)]
    finders: dict[DataRequest, Callable[[Tags, int], int]] = {"erase": _erasure_length, "export": _export_length}
    return tuple(request for request, find in finders.items() if any(_is_asked(find, tags) for tags in readings))


def _simplified(tags: Tags) -> Tags:
    """Without fillers, and with "don't keep my data" as the erasure that it asks for."""
    tags = tuple(tag for tag in tags if tag != Part.FILLER)
    simple, at = [], 0
    while at < len(tags):
        length = _length(tags, at, _NOT_KEEPING) or _length(tags, at, _NOT_KEPT, unless_before=())
        simple.append(Part.ERASURE if length else tags[at])
        at += length or 1
    return tuple(simple)


def _length(tags: Tags, at: int, shapes: Iterable[Tags], *, unless_before: Tags = (Part.LIMIT,)) -> int:
    """How many parts one of these shapes takes up from that place, or 0 if none stands there."""
    lengths = (len(shape) for shape in shapes if stands_at(tags, at, shape))
    return next((length for length in lengths if _tag_at(tags, at + length) not in unless_before), 0)


def _tag_at(tags: Tags, at: int) -> StrEnum | None:
    return tags[at] if at < len(tags) else None


def _erasure_length(tags: Tags, at: int) -> int:
    if tags[at] == Part.ERASURE:
        return 1
    return _length(tags, at, _ERASING) or _erase_it_length(tags, at)


def _erase_it_length(tags: Tags, at: int) -> int:
    """The data is named in one clause, and a later one says "delete it"."""
    if tags[at] != Part.DATA:
        return 0
    for clause_end in range(at + 1, min(at + _REACH_OF_IT + 2, len(tags))):
        if tags[clause_end] == Part.ERASE:
            break
        if tags[clause_end] in _CLAUSE_ENDS and (length := _bare_erase_length(tags, clause_end + 1)):
            return clause_end + 1 + length - at
    return 0


def _bare_erase_length(tags: Tags, at: int) -> int:
    """Such as "delete it", or "delete" as the message's last word."""
    verbs = ((Part.ERASE, Part.IT), (Part.IT, Part.ERASE))
    with_it = [(*gap, *verb) for gap in _ONE_WORD_OR_NONE for verb in verbs]
    last_word = [(*gap, Part.ERASE) for gap in _ONE_WORD_OR_NONE if at + len(gap) + 1 == len(tags)]
    return _length(tags, at, [*with_it, *last_word])


def _export_length(tags: Tags, at: int) -> int:
    if tags[at] == Part.ACCESS:
        return 1
    verb_last = _length(tags, at, [(Part.DATA, Part.EXPORT)], unless_before=(Part.LIMIT, Mark.UNKNOWN))
    return _length(tags, at, _EXPORTING) or verb_last


def _is_asked(request_length: Callable[[Tags, int], int], tags: Tags) -> bool:
    at = 0
    while at < len(tags):
        length = request_length(tags, at)
        if length and not _is_negated(tags, at, at + length):
            return True
        at += length or 1
    return False


def _is_negated(tags: Tags, start: int, end: int) -> bool:
    """By a "not" within it, shortly before it in its clause, or as the last word of its clause."""
    before = reversed(tags[max(0, start - _REACH_OF_NOT) : start])
    nearest = next((tag for tag in before if tag == Part.NOT or tag in _CLAUSE_ENDS), None)
    ends_with_not = _tag_at(tags, end) == Part.NOT and _tag_at(tags, end + 1) in (None, Mark.BREAK, Mark.QUESTION)
    return Part.NOT in tags[start:end] or nearest == Part.NOT or ends_with_not
