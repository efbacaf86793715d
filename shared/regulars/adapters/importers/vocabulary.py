"""The words of a sheet, from each language's columns.toml. A file may be in any of them."""

import re
from functools import cache

from regulars.domain.languages import by_language

_FIRST = "en"


def _listed(table: str, name: str) -> list[str]:
    languages = by_language("columns")
    codes = sorted(languages, key=lambda code: code != _FIRST)
    return list(dict.fromkeys(entry for code in codes for entry in languages[code].get(table, {}).get(name, ())))


@cache
def columns(table: str, name: str) -> str:
    """A column's headings, as `Header.places` takes them."""
    return " ".join(_listed(table, name))


@cache
def cell_words(name: str) -> frozenset[str]:
    return frozenset(_listed("cells", name))


@cache
def patterns(name: str, table: str = "patterns") -> tuple[re.Pattern[str], ...]:
    return tuple(re.compile(pattern, re.IGNORECASE) for pattern in _listed(table, name))


def mentions(text: str, name: str, table: str = "patterns") -> bool:
    return any(pattern.search(text) for pattern in patterns(name, table))
