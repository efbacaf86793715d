"""Which of our languages know a word of a label."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence, Set
from functools import cache, lru_cache

from regulars.domain.allergens.lexicon import Mention, lexicon, phrases_in, spellings, tables, tokens
from regulars.domain.languages import by_language

LISTS = ("allergens", "foods", "things")
_SHORTEST_PART, _LONGEST_WORD = 3, 48
_SHORTEST_TECHNICAL = 6


def _spelled(listed: str) -> Iterator[str]:
    return (word for phrase in spellings(",".join(listed.split())) for word in phrase)


def _known_elsewhere(language: str) -> Iterator[str]:
    """The words that the language's other label files hold."""
    for name in LISTS:
        for entry in tables(name).get(language, {}).values():
            lists = (entry.get(key, "") for key in ("names", "words", "usually", "unlike", "on_labels"))
            yield from (word for phrase in spellings(",".join(lists)) for word in phrase)
    labels = by_language("labels").get(language, {})
    lists = (listed for listed in (*labels.values(), *labels.get("diets", {}).values()) if isinstance(listed, str))
    yield from (word for phrase in phrases_in(",".join(lists)) for word in phrase)


class _Vocabulary:
    def __init__(self) -> None:
        files = by_language("ingredients")
        self.small = {word for table in files.values() for word in tokens(table.get("small", ""))}
        self.languages: dict[str, set[str]] = defaultdict(set)
        for language, table in files.items():
            for word in (
                *_spelled(table.get("words", "")),
                *tokens(table.get("small", "")),
                *_known_elsewhere(language),
            ):
                self.languages[word].add(language)
        self.ordinary = {code: set(tokens(table.get("words", ""))) for code, table in files.items()}
        """No allergen's word is among them, so a longer word that hides one stays unread."""
        self.parts = {code: self.ordinary[code] for code, table in files.items() if table.get("compounds")}
        self.joints = {code: ["", *table.get("joints", "").split()] for code, table in files.items()}
        self.prefixes = {code: table.get("prefixes", "").split() for code, table in files.items()}
        self.inflections = {code: table.get("inflections", "").split() for code, table in files.items()}
        self.endings = {code: tuple(table.get("endings", "").split()) for code, table in files.items()}


_vocabulary = cache(_Vocabulary)


def is_small(word: str) -> bool:
    """A number, a letter, or a word such as "and", which shows nothing of what a list holds."""
    return word.isdigit() or (len(word) == 1 and word.isascii()) or word in _vocabulary().small


def listed_words() -> Set[str]:
    """Every word that a language's label files hold, with its plurals."""
    return _vocabulary().languages.keys()


def is_spelled_as_in(word: str, language: str) -> bool:
    """Whether every three letters in a row of it also occur in that language's listed words."""
    return _triples(word) <= _triples_of(language)


def _triples(word: str) -> set[str]:
    padded = f" {word} "
    return {padded[at : at + 3] for at in range(len(word))}


@cache
def _triples_of(language: str) -> set[str]:
    own = (word for word, languages in _vocabulary().languages.items() if language in languages)
    return {triple for word in own for triple in _triples(word)}


def is_spelled_right(word: str) -> bool:
    """Whether it is a listed word, or one with an inflection."""
    return word in listed_words() or is_small(word) or any(_inflected_in(word))


@lru_cache(maxsize=50_000)
def languages_of(word: str) -> frozenset[str]:
    vocabulary = _vocabulary()
    known = {*vocabulary.languages.get(word, ()), *_inflected_in(word)}
    if known or len(word) > _LONGEST_WORD:
        return frozenset(known)
    compounds = (code for code, parts in vocabulary.parts.items() if _is_compound(word, parts, vocabulary.joints[code]))
    return frozenset((*compounds, *_technical_in(word)))


def is_technical(word: str) -> bool:
    """Whether it ends as a chemical's name or a Latin one does."""
    return bool(_technical_in(word))


def _technical_in(word: str) -> list[str]:
    endings = _vocabulary().endings
    return [code for code in endings if len(word) >= _SHORTEST_TECHNICAL and word.endswith(endings[code])]


def _inflected_in(word: str) -> Iterator[str]:
    vocabulary = _vocabulary()
    for code, inflections in vocabulary.inflections.items():
        stems = [word.removesuffix(ending) for ending in inflections]
        # "Whipping" is known by "whipped".
        stems += [stem + ending for stem in stems if _SHORTEST_PART < len(stem) < len(word) for ending in inflections]
        stems += [word.removeprefix(prefix) for prefix in vocabulary.prefixes[code]]
        if any(stem in vocabulary.ordinary[code] for stem in stems if len(stem) > _SHORTEST_PART):
            yield code


def _is_compound(word: str, parts: set[str], joints: list[str]) -> bool:
    starts = {0}
    for start in range(len(word)):
        if start in starts:
            ends = (end for end in range(start + 2, len(word) + 1) if word[start:end] in parts)
            long_enough = (end for end in ends if end - start >= _SHORTEST_PART or (start and end == len(word)))
            starts.update(end + len(joint) for end in long_enough for joint in joints if word.startswith(joint, end))
    return len(word) in starts


def label_mentions(lists: str, words: Sequence[str]) -> Iterable[Mention]:
    """The `on_labels` words of a list, except where it is rather in a language that has its own use for the word."""
    label_words = lexicon(lists).label_words
    if label_words.keys().isdisjoint(words):
        return ()
    votes = Counter(language for word in words for language in languages_of(word))
    return [
        Mention(at, at + 1, ban, "words")
        for at, word in enumerate(words)
        for language, ban in label_words.get(word, ())
        if votes[language] >= max((votes[other] for other in languages_of(word)), default=0)
    ]
