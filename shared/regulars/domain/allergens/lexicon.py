"""Where a text mentions an allergen, by the word list in allergens.toml."""

import re
import tomllib
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache, lru_cache
from importlib.resources import files
from itertools import product
from typing import Any, NamedTuple

from regulars.domain.words import fold, terms

HAN = "\u3040-\u30ff\u3400-\u9fff"
# Punctuation is kept, since "cocoa, butter" is not "cocoa butter".
_TOKEN = re.compile(rf"[^\W\d_{HAN}]+|\d+|[{HAN},;:.!?()\[\]/&+|\n]")
_APOSTROPHE = re.compile(r"['’‘`´](?=(?:s|t|m|d|re|ve|ll)\b|atar)")
_PLAINER = str.maketrans({"、": ",", "。": ".", "œ": "oe", "•": ",", "—": ","})


class Mention(NamedTuple):
    start: int
    end: int
    ban: str
    tier: str
    """The list that it is in: names, words or usually."""


def tokens(text: str) -> list[str]:
    """Folded words, numbers and punctuation. "Can't" is one word, and each Chinese character is one."""
    folded = text.lower() if text.isascii() else fold(text).translate(_PLAINER)
    return _TOKEN.findall(_APOSTROPHE.sub("", folded))


@cache
def data(name: str) -> dict[str, Any]:
    return tomllib.loads(files(__package__).joinpath(f"{name}.toml").read_text(encoding="utf-8"))


def is_listed(ban: str) -> bool:
    """Whether the word list has it. Any other ban is sought by its own name alone."""
    return ban in data("allergens")


def allergen_names() -> list[str]:
    """What people call the listed allergens, as lists for `spellings`."""
    return [entry["names"] for entry in data("allergens").values()]


def regulated() -> list[str]:
    return [ban for ban in data("allergens") if is_regulated(ban)]


def is_regulated(ban: str) -> bool:
    """Whether it is one of the 14 EU and 9 US allergens, which a business must declare."""
    entry = data("allergens").get(ban)
    return entry is not None and bool(entry.get("regulated", True))


def spellings(entries: str) -> Iterator[tuple[str, ...]]:
    """Every phrase that a list stands for, in the singular and the plurals."""
    for entry in filter(str.strip, entries.split(",")):
        for choice in product(*(word.split("|") for word in entry.split())):
            *first, last = tokens(" ".join(choice))
            yield (*first, last)
            if last.isascii() and len(last) > 2:
                plural = last[:-1] + "ies" if last.endswith("y") else last + "es"
                yield from ((*first, form) for form in (last + "s", plural))
                if last.endswith(("e", "el", "er", "kt")):
                    yield (*first, last + ("e" if last.endswith("kt") else "n"))


class _Lexicon:
    def __init__(self) -> None:
        self.phrases: dict[tuple[str, ...], dict[str, str]] = defaultdict(dict)
        self.inside: dict[str, list[str]] = defaultdict(list)
        self.unlike_inside: dict[str, list[str]] = defaultdict(list)
        table = data("allergens")
        for ban, entry in table.items():
            if "includes" in entry:
                self._add(ban, table[entry["includes"]], names_as="words")
            self._add(ban, entry, names_as="names")
        self.lengths: dict[str, set[int]] = defaultdict(set)
        for phrase in self.phrases:
            self.lengths[phrase[0]].add(len(phrase))
        self.any_inside = re.compile("|".join(part for parts in self.inside.values() for part in parts))

    def _add(self, ban: str, entry: dict[str, str], *, names_as: str) -> None:
        for key, tier in (("usually", "usually"), ("words", "words"), ("names", names_as), ("unlike", "unlike")):
            for phrase in spellings(entry.get(key, "")):
                self.phrases[phrase][ban] = tier
        self.inside[ban] += fold(entry.get("inside", "")).replace(",", " ").split()
        self.unlike_inside[ban] += [one for part in entry.get("unlike", "").split(",") if (one := fold(part).strip())]


_lexicon = cache(_Lexicon)


@lru_cache(maxsize=20_000)
def _within(word: str) -> tuple[str, ...]:
    lexicon = _lexicon()
    if not lexicon.any_inside.search(word):
        return ()
    found = []
    for ban, parts in lexicon.inside.items():
        rest = word
        for lookalike in lexicon.unlike_inside[ban]:
            rest = rest.replace(lookalike, " ")
        if any(part in rest for part in parts):
            found.append(ban)
    return tuple(found)


def mentions(text: Sequence[str]) -> list[Mention]:
    """Every listed allergen in these tokens, in order, whether affirmed or denied."""
    lexicon = _lexicon()
    found = []
    lookalikes: set[tuple[int, str]] = set()
    for start, word in enumerate(text):
        for length in lexicon.lengths.get(word, ()):
            phrase = tuple(text[start : start + length])
            for ban, tier in lexicon.phrases.get(phrase, {}).items():
                if tier == "unlike":
                    lookalikes.update((place, ban) for place in range(start, start + len(phrase)))
                else:
                    found.append(Mention(start, start + len(phrase), ban, tier))
        if len(word) > 4:
            found += [Mention(start, start + 1, ban, "words") for ban in _within(word)]
    found.sort(key=lambda mention: (mention.start, -mention.end))
    kept = []
    reach: dict[str, Mention] = {}
    for mention in found:
        last = reach.get(mention.ban)
        repeats = last is not None and mention.end <= last.end and last.tier != "usually"
        if not repeats and (mention.end - 1, mention.ban) not in lookalikes:
            kept.append(mention)
            reach[mention.ban] = mention
    return kept


@lru_cache(maxsize=20_000)
def _stem(word: str) -> str:
    return next(iter(terms(word)), "")


def mentions_of(ban: str, text: Sequence[str]) -> list[Mention]:
    """A listed allergen by all its words; any other thing where each of its own words is present."""
    if ban in data("allergens"):
        return [mention for mention in mentions(text) if mention.ban == ban]
    wanted = [stem for word in tokens(ban) if (stem := _stem(word))]
    stems = [_stem(word) for word in text]
    if not wanted or not set(wanted) <= set(stems):
        return []
    return [
        Mention(at, at + (len(wanted) if stems[at : at + len(wanted)] == wanted else 1), ban, "names")
        for at, stem in enumerate(stems)
        if stem == wanted[0]
    ]
