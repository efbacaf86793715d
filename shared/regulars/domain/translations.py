"""Code's own lines in each language whose folder has a texts.toml."""

from functools import cache

from regulars.domain.languages import by_language, spoken_languages

LANGUAGES = spoken_languages()


def translated(english: str, language: str) -> str:
    """A built-in text, or the word for an allergen, a diet or a person. Anything else stays as it is."""
    return _by_english(language).get(english, english)


def phrase(name: str, language: str = "en") -> str:
    tables = by_language("texts")
    return str(tables[language].get("phrases", {}).get(name) or tables["en"]["phrases"][name])


@cache
def _by_english(language: str) -> dict[str, str]:
    tables = by_language("texts")
    english, own = tables["en"]["texts"], tables.get(language, {})
    return {english[name]: text for name, text in own.get("texts", {}).items()} | dict(own.get("words", {}))
