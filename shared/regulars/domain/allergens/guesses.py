"""What a label's word may stand for when no list has it: a slip, words run together, or a word cut short."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cache, lru_cache
from itertools import groupby, islice, takewhile
from string import ascii_lowercase

from regulars.domain.allergens.lexicon import Mention, lexicon
from regulars.domain.allergens.vocabulary import is_spelled_right, is_technical, languages_of, listed_words

Phrase = tuple[str, ...]

_SHORTEST, _LONGEST = 3, 30
_SHORTEST_SLIP = 6
"""Most short words, of any language, are one slip from some listed word."""
_SHORTEST_PART = 4
_ROOT = 6
"""Words that share so many first letters are taken to be kin, as "enriched" and "enrichment" are."""


@lru_cache(maxsize=20_000)
def is_guessable(word: str) -> bool:
    """Whether it is near enough to listed words to be taken for them."""
    if not _is_in_doubt(word):
        return False
    is_slip = bool(_slips(word)) and (len(word) >= _SHORTEST_SLIP or _has_one_letter_wrong(word))
    return is_slip or bool(_run_together(word) or _kin(word))


def _has_one_letter_wrong(word: str) -> bool:
    """The one slip that a short word may have, as "sait" has for "salt"."""
    return len(word) >= _SHORTEST_PART and any(len(right) == len(word) for right in _slips(word))


def guessed_mentions(lists: str, words: Sequence[str]) -> Iterator[Mention]:
    """Each listed thing that a word may stand for: "hazlenuts" may be hazelnuts."""
    for at, word in enumerate(words):
        yield from (Mention(at, at + 1, ban, tier) for ban, tier in _guessed_bans(lists, word))
    for whole in cut_off(words):
        tiers = {(one.ban, _tier(one)) for one in lexicon(lists).mentions([whole])}
        yield from (Mention(len(words) - 1, len(words), ban, tier) for ban, tier in sorted(tiers))


def cut_off(words: Sequence[str]) -> Phrase:
    """What a text's last word may have been, in the text's language, if it stops in the middle of one."""
    if not words or not _is_in_doubt(words[-1]):
        return ()
    votes = Counter(language for word in words for language in sorted(languages_of(word)))
    own = {language for language, _ in votes.most_common(1)}
    return tuple(whole for whole in _beginning_with(words[-1]) if own & languages_of(whole))


def _tier(found: Mention) -> str:
    return "usually" if found.tier == "usually" else "guessed"


@lru_cache(maxsize=50_000)
def _guessed_bans(lists: str, word: str) -> tuple[tuple[str, str], ...]:
    if not _is_in_doubt(word):
        return ()
    phrases = [*((whole,) for whole in (*_slips(word), *_kin(word))), _run_together(word)]
    found = [mention for phrase in phrases for mention in lexicon(lists).mentions(phrase)]
    # A short word is near many others, and a chemical's name is likely right, so only a thing's own names count.
    if len(word) <= _SHORTEST_PART or is_technical(word):
        found = [mention for mention in found if mention.tier == "names"]
    plain = {mention.ban for mention in lexicon(lists).mentions([word])}
    return tuple(sorted({(one.ban, _tier(one)) for one in found if one.ban not in plain}))


def _is_in_doubt(word: str) -> bool:
    return _SHORTEST <= len(word) <= _LONGEST and word.isascii() and word.isalpha() and not is_spelled_right(word)


@lru_cache(maxsize=20_000)
def _slips(word: str) -> Phrase:
    """The listed words that are one letter or one swap away, whichever letters are doubled."""
    near = {*_one_edit_from(word), *_one_edit_from(word.removesuffix("s"))} if len(word) > _SHORTEST else set()
    near.update(*(_by_single_letters().get(_single_letters(form), ()) for form in (word, *_longer_edits(word))))
    return tuple(sorted(one for one in near if one in listed_words() and len(one) >= _SHORTEST))


def _longer_edits(word: str) -> Iterator[str]:
    """Only a long word may have a wrongly doubled letter as well as another slip."""
    return _one_edit_from(_single_letters(word)) if len(word) > _SHORTEST_SLIP + 1 else iter(())


def _one_edit_from(word: str) -> Iterator[str]:
    for at in range(len(word) + 1):
        head, tail = word[:at], word[at:]
        yield head + tail[1:]
        yield head + tail[:2][::-1] + tail[2:]
        for letter in ascii_lowercase:
            yield from (head + letter + tail, head + letter + tail[1:])


def _single_letters(word: str) -> str:
    return "".join(letter for letter, _ in groupby(word))


@cache
def _by_single_letters() -> dict[str, list[str]]:
    found: dict[str, list[str]] = {}
    for word in listed_words():
        found.setdefault(_single_letters(word), []).append(word)
    return found


@lru_cache(maxsize=20_000)
def _run_together(word: str) -> Phrase:
    """The listed words that make it up, as "whey" and "powder" do "wheypowder". Empty if there are none."""
    for end in range(len(word) - _SHORTEST, _SHORTEST - 1, -1):
        first, rest = word[:end], word[end:]
        if first not in listed_words():
            continue
        parts = (first, rest) if rest in listed_words() else (first, *_run_together(rest))
        if len(parts) > 1 and (min(map(len, parts)) >= _SHORTEST_PART or _share_a_language(parts)):
            return parts
    return ()


def _share_a_language(words: Phrase) -> bool:
    return bool(frozenset.intersection(*map(languages_of, words)))


@cache
def _in_order() -> list[str]:
    return sorted(listed_words())


def _kin(word: str) -> Phrase:
    """The listed words that it is short for, as "artif" is for "artificial", or else those with its root."""
    return _beginning_with(word) or _beginning_with(word[:_ROOT]) if len(word) >= _SHORTEST_PART else ()


def _beginning_with(start: str) -> Phrase:
    following = islice(_in_order(), bisect_left(_in_order(), start), None)
    return tuple(takewhile(lambda whole: whole.startswith(start), following))
