"""Turns a phrase into the few symbols that the grammar reads: "on the fifth of May" is "#5 m5"."""

import re
from functools import cache

from regulars.domain.languages import by_language

MOST_CHARACTERS = 200
MOST_SYMBOLS = 24
_LONGEST_SPELLING = 6
_NUMERIC_DATE = r"\d{1,4}([-/.])\d\d?\1\d{1,4}(?![\d:])|\d{4}-\d\d(?![\d:])|\d\d?/\d\d?(?!\d)"
_TOKEN = re.compile(rf"{_NUMERIC_DATE}|\d+(?:[:.]\d+)?|o'clock|'s|[^\W\d_]+|[^\s,.?!;'()]")
_UNIT = r"(?:minute|hour|day|week|month|year)\b"
_DAY = r"w\d|today|tomorrow"
_REWRITES = [
    (re.compile(pattern), replacement)
    for pattern, replacement in (
        (r"\b(\d\d?) th\b", r"#\1"),
        (rf"\bthe (\d\d?)(?= |$)(?! (?:am|pm|oclock|{_UNIT}))", r"#\1"),
        (r"\bthe\b ?", ""),
        (rf"\ba (?={_UNIT})", "1 "),
        (r"\ba (?=w\d)", ""),
        (r"\bin (?!(?:\d{1,4}|few) " + _UNIT + ")", ""),
        (r"\bat (?!\d|quarter|half|noon|midnight)", ""),
        (r"\bdash ish\b", "ish"),
        (r"\b(early|mid|late) dash ", r"\1 "),
        (r"\bthis (?=(?:early|mid|late)?(?:morning|afternoon|evening|lunch))", "today "),
        (r"\blate (?=today )", ""),
        (r"\bevery every\b", "every"),
        (r"\b(?:or|and) after$", "onwards"),
        (r"\bor before$", "earlier"),
        (r"\bbut (?=(?:not|before|after|from|until)\b)", ""),
        # Only after "any" does a bare "but" make an exception: "next week, but Tuesday is best" does not.
        (r"^(anyday|anytime|every weekday) but ", r"\1 not "),
        (rf"\b({_DAY}) (?:am|early)$", r"\1 morning"),
        (rf"\b({_DAY}) pm$", r"\1 afternoon"),
        (rf"^early ({_DAY})$", r"\1 morning"),
        (rf"^(early|late) ({_DAY}) (morning|afternoon)$", r"\2 \1\3"),
    )
]


def symbols_of(phrase: str) -> str | None:
    """None if any word is unknown, so that nothing which was said is dropped."""
    if len(phrase) > MOST_CHARACTERS:
        return None
    tokens = _tokens(phrase)
    for spellings in _vocabularies():
        if (found := _translated(tokens, spellings)) is not None:
            said = " ".join(filter(None, found))
            for pattern, replacement in _REWRITES:
                said = pattern.sub(replacement, said)
            return said.strip() if 0 < len(said.split()) <= MOST_SYMBOLS else None
    return None


def _tokens(phrase: str) -> list[str]:
    plain = re.sub(r"[’‘`\"”]", "'", re.sub(r"[–—]", "-", " ".join(phrase.lower().split())))
    return [token[0] for token in _TOKEN.finditer(plain)]


def _translated(tokens: list[str], spellings: dict[str, str]) -> list[str] | None:
    """Takes the longest spelling at each place. A hyphen within one counts as a space."""
    found, start = [], 0
    while start < len(tokens):
        for end in range(min(len(tokens), start + _LONGEST_SPELLING), start, -1):
            spelling = " ".join(tokens[start:end]).replace(" - ", " ")
            if spelling in spellings:
                found.append(spellings[spelling])
                break
        else:
            if not (tokens[start].isascii() and tokens[start][0].isdigit()):
                return None
            found.append(tokens[start])
        start = end
    return found


@cache
def _vocabularies() -> list[dict[str, str]]:
    """One for each language, so that no phrase is read in a mix of them."""
    vocabularies = []
    for words in by_language("when").values():
        lists = [("", words["filler"]), *words["symbols"].items()]
        shapes = {"weekdays": "w{}", "every_weekday": "every w{}", "months": "m{}", "numbers": "{}", "ordinals": "#{}"}
        for name, shape in shapes.items():
            lists += [(shape.format(number), said) for number, said in enumerate(words[name], 1)]
        for tens, word in enumerate(words["tens"], 1):
            lists.append((f"{tens}0", word))
            for unit in range(1, 10) if tens > 1 else ():
                lists.append((f"{tens}{unit}", f"{word} {words['numbers'][unit - 1]}"))
                lists.append((f"#{tens}{unit}", f"{word} {words['ordinals'][unit - 1]}"))
        vocabularies.append({" ".join(one.split()): symbol for symbol, said in lists for one in said.split(",")})
    return vocabularies
