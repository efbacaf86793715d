"""How people speak of allergies, as data."""

import tomllib
from functools import cache
from importlib.resources import files
from typing import Any

from regulars.domain.words import fold


@cache
def phrases() -> dict[str, Any]:
    return tomllib.loads(files(__package__).joinpath("phrases.toml").read_text(encoding="utf-8"))


@cache
def word_set(name: str) -> frozenset[str]:
    """One of the lists of single words in phrases.toml."""
    return frozenset(fold(phrases()["words"][name]).split())
