"""Reads a customer's request to erase their data, or for a copy of it."""

import re
from functools import cache
from typing import Literal

from regulars.domain.languages import by_language
from regulars.domain.phrase_lists import Tagger, pieces

DataRequest = Literal["erase", "export"]

# The English requests.toml says what each part is.
_LETTERS = {
    "filler": "f",
    "conjunction": "c",
    "not": "N",
    "limit": "l",
    "it": "i",
    "erase": "E",
    "export": "C",
    "keep": "K",
    "data": "D",
    "account": "A",
    "erasure": "R",
    "access": "S",
}
# The verb stands before its object in some languages and after it in others.
_ASKS: dict[DataRequest, re.Pattern[str]] = {
    "erase": re.compile("R|E(?:cC)?x?[DA](?!l)|[DA]E(?!l)|D[^E]{0,6}[c;?]x?(?:Ei|iE|E$)(?!l)"),
    "export": re.compile("S|C(?:cE)?x?D(?!l)|DC(?![xl])"),
}
_NOT_TO_KEEP = re.compile("Nx?K[DA](?!l)|N[DA]K")
_NEGATED = re.compile("N[^;?c]{0,3}$")


@cache
def _taggers() -> list[Tagger]:
    return [Tagger([data["data"]], _LETTERS) for data in by_language("requests").values()]


def data_requests(text: str) -> tuple[DataRequest, ...]:
    """What a message asks about everything that is stored of its sender. One fact or one order is not that."""
    said = pieces(text)
    readings = [_NOT_TO_KEEP.sub("R", tagger.tags(said).replace("f", "")) for tagger in _taggers()]
    return tuple(request for request, asks in _ASKS.items() if any(_is_asked(asks, tags) for tags in readings))


def _is_asked(asks: re.Pattern[str], tags: str) -> bool:
    return any(
        "N" not in found[0]
        and not _NEGATED.search(tags[max(0, found.start() - 4) : found.start()])
        and not re.match("N(?:[;?]|$)", tags[found.end() : found.end() + 2])
        for found in asks.finditer(tags)
    )
