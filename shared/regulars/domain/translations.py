"""The built-in texts in other languages. A text that a business has reworded is said as they wrote it."""

from functools import cache

from regulars.domain.languages import by_language
from regulars.domain.texts import Texts

LANGUAGES = ("en", "fr", "es", "de", "zh")


def translated(english: str, language: str) -> str:
    return _phrases(language).get(english, english)


@cache
def _phrases(language: str) -> dict[str, str]:
    if language not in LANGUAGES[1:]:
        return {}
    data = by_language("texts")[language]
    return {Texts.model_fields[name].default: text for name, text in data["texts"].items()} | dict(data["words"])
