"""Edits that make a detail false with none but its own values. Each gives nothing where it cannot be sure."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from regulars.domain.values import Value, lowered, values_in
from regulars.domain.words import words

_SENTENCE_END = re.compile(r"(?<=[.!?。\n])(?=\s)|(?<=[。\n])")
_SHORTEST_LABEL = 4  # Letters. Shorter words mostly join a list.
Span = tuple[int, int]


def sentences(text: str) -> list[str]:
    """They join up to the text again."""
    return _SENTENCE_END.split(text)


def values_swapped(text: str) -> Iterator[str]:
    values = [value for value in values_in(lowered(text)) if not value.is_spelled]
    for kind, ends_range in (("money", False), ("time", True), ("time", False), ("percent", False)):
        alike = [value for value in values if (value.kind, value.ends_range) == (kind, ends_range)]
        for first, second in pairwise(alike):
            if first.meanings.isdisjoint(second.meanings) and _are_of_different_things(text, first, second):
                yield _swapped(text, (first.start, first.end), (second.start, second.end))


def _are_of_different_things(text: str, first: Value, second: Value) -> bool:
    """ "A $10 voucher or a $20 voucher" is as true the other way round."""
    between = {word for word in words(text[first.end : second.start]) if len(word) >= _SHORTEST_LABEL}
    return bool(between - set(words(sentences(text[second.end :])[0])))


def _swapped(text: str, first: Span, second: Span) -> str:
    (a, b), (c, d) = first, second
    return text[:a] + text[c:d] + text[b:c] + text[a:b] + text[d:]


def edited(text: str, edits: Sequence[Sequence[str]], *, denial: str) -> Iterator[str]:
    """The text with one sentence changed. A denial elsewhere in that sentence could turn the change round."""
    parts = sentences(text)
    for pattern, replacement in edits:
        for place, sentence in enumerate(parts):
            found = re.search(pattern, sentence, re.IGNORECASE)
            if not found:
                continue
            before, after = sentence[: found.start()], sentence[found.end() :]
            if not re.search(denial, f"{before} {after}", re.IGNORECASE):
                changed = (before + found.expand(replacement) + after).replace(",.", ".").replace(",,", ",")
                yield "".join([*parts[:place], changed, *parts[place + 1 :]])


def weekday_changed(text: str, weekdays: Sequence[str], *, closed: str, any_day: str) -> Iterator[str]:
    """An open day and a closed one change places, or the only day named becomes another."""
    names = [name.lower() for name in weekdays]
    found = list(re.finditer(rf"\b(?:{'|'.join(map(re.escape, names))})(?=s?\b)", text, re.IGNORECASE))
    if len(found) == 1 and not re.search(any_day, text, re.IGNORECASE):
        (day,) = found
        other = weekdays[(names.index(day[0].lower()) + 3) % len(names)]
        yield text[: day.start()] + other + text[day.end() :]
    for first, second in pairwise(found):
        around = [sentences(text[: day.start()])[-1] + sentences(text[day.start() :])[0] for day in (first, second)]
        still_open = [sentence for sentence in around if not re.search(closed, sentence, re.IGNORECASE)]
        has_hours = len(still_open) == 1 and any(map(str.isdigit, still_open[0]))
        if has_hours and first[0].lower() != second[0].lower():
            yield _swapped(text, first.span(), second.span())
