"""Where a clause names a diet, or a thing that a diet leaves out, by each language's diets.toml."""

import re
from functools import cache
from typing import NamedTuple

from regulars.domain.diets import DIETS, Diet
from regulars.domain.languages import by_language

_ARTICLE = r"(?:\w{1,4} )?"
_AND_OTHERS = r"(?: (?:,|and|&|/|or)(?: and)? \w+){0,3}"


class Named(NamedTuple):
    start: int
    end: int
    diet: Diet
    is_by_absence: bool
    """As "pork free" is, and "halal" is not."""


@cache
def _patterns(table: str, form: str) -> list[tuple[Diet, re.Pattern[str]]]:
    listed = [language.get(table, {}) for language in by_language("diets").values()]
    return [
        (diet, re.compile(form.replace("WORD", words[diet]))) for words in listed for diet in DIETS if diet in words
    ]


def diets_named(text: str) -> list[Named]:
    """In order. Where two names overlap, the longer stands."""
    absent = rf"\b(?:(?:without|no) {_ARTICLE}(?:\w+ (?:or|and) )?(?:WORD)|(?:WORD)(?: free|(?={_AND_OTHERS} free)))\b"
    found = {
        Named(*match.span(), diet, is_by_absence)
        for table, form, is_by_absence in (("names", r"\b(?:WORD)\b", False), ("left_out", absent, True))
        for diet, pattern in _patterns(table, form)
        for match in pattern.finditer(text)
    }
    names = [one for one in found if not one.is_by_absence]
    inner = {
        one
        for one in names
        for other in names[:50]
        if other.start <= one.start and one.end <= other.end and other.end - other.start > one.end - one.start
    }
    return sorted(found - inner)


def diets_without(thing: str) -> list[Diet]:
    """The diets of someone who does not eat this thing."""
    return list(dict.fromkeys(diet for diet, pattern in _patterns("left_out", "WORD") if pattern.fullmatch(thing)))


def diets_of_people(text: str) -> list[Diet]:
    """The diets that the people named in a text commonly keep: halal for "Muslims"."""
    return [diet for diet, pattern in _patterns("kept_by", r"\b(?:WORD)\b") if pattern.search(text)]
