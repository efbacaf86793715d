"""The spellings of small things in a cell: yes and no, lists, links and HTML."""

import html
import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache

from regulars.adapters.importers.vocabulary import cell_words
from regulars.domain.words import words


class Number(str):
    """A workbook's number cell. Its point is a decimal point, whatever the text cells around it use."""


_ITEM = re.compile(r"(?:\([^()]{0,300}\)|\\,|[^;,|\n、，；])+")
_HIDDEN = re.compile(r"<(script|style)\b.*?(?:</\1\s*>|\Z)|<!--.*?(?:-->|\Z)", re.DOTALL | re.IGNORECASE)
_BREAK = re.compile(r"</?(?:p|br|hr|div|li|ul|ol|tr|td|th|dt|dd|h[1-6]|blockquote|section)\b[^<>]*>", re.IGNORECASE)
_TAG = re.compile(r"</?[a-zA-Z][\w:-]{0,30}(?:\s[^<>]*|/)?>")
_CONTROL = re.compile("\x1b\\[[0-9;]*m|[\x00-\x08\x0e-\x1f\x7f\ud800-\udfff\ufeff]")


@lru_cache(maxsize=4096)
def _short_key(text: str) -> str:
    return "".join(words(text))


def key(text: str) -> str:
    """What is left of a heading or keyword without its case, accents, spaces and punctuation."""
    return _short_key(text[:300])


def yes_or_no(cell: str) -> bool | None:
    word = key(re.sub(r"(?<=^[01])[.,]0+$", "", cell))
    if word in ("1", "x") or word in cell_words("yes") or cell[:1] in ("✓", "✔", "✅", "☑"):
        return True
    return False if word == "0" or word in cell_words("no") else None


def is_placeholder(cell: str) -> bool:
    """Typed, or left by a formula, where there is no value: "n/a", "-", "?", "#REF!"."""
    return not key(cell) or key(cell) in cell_words("placeholder")


def one_line(text: str) -> str:
    return " ".join(unicodedata.normalize("NFC", _CONTROL.sub("", text)).split())


def unique(items: Iterable[str]) -> tuple[str, ...]:
    """In order, without blanks, and with the first spelling of each."""
    first: dict[str, str] = {}
    for item in items:
        if item:
            first.setdefault(item.casefold(), item)
    return tuple(first.values())


def items(cell: str) -> tuple[str, ...]:
    """A list within a cell. Commas within brackets, and WooCommerce's escaped ones, do not separate."""
    return unique(one_line(item.replace("\\,", ",")).strip('"') for item in _ITEM.findall(cell))


def prose(cell: str) -> str:
    """HTML or plain text as plain text, a line for each paragraph."""
    bare = _TAG.sub("", _BREAK.sub("\n", _HIDDEN.sub("", cell)))
    return "\n".join(filter(None, map(one_line, unescaped(bare).splitlines())))


def unescaped(text: str) -> str:
    return html.unescape(re.sub(r"&#\d{8,}", "", text))  # Python refuses to read a number of thousands of digits.


def is_link(text: str) -> bool:
    return bool(re.fullmatch(r"https?://[^\s/?#@<>\"\\]+(?:[/?#][^\s<>\"]*)?", text, re.IGNORECASE)) and (
        text.isprintable()
    )


def is_rounded(code: str) -> bool:
    """A spreadsheet saves a long number as 7.00123E+12, after which different ids look the same."""
    return bool(re.fullmatch(r"\d(?:[.,]\d+)?E\+\d+", code, re.IGNORECASE))
