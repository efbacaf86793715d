"""The ends of a range share a unit: "3 to 5 days", "£45-60", "9-5pm", "24, 25 and 26 December"."""

from dataclasses import replace
from decimal import Decimal

from regulars.domain.values.passage import Passage
from regulars.domain.values.times import in_order, times_of
from regulars.domain.values.value import Day, Meaning, Value


def with_shared_units(values: list[Value], passage: Passage) -> list[Value]:
    shared = list(values)
    for at in reversed(range(len(shared) - 1)):
        shared[at] = _with_later_unit(shared[at], shared[at + 1], passage)
    for at in range(len(shared) - 1):
        shared[at + 1] = _with_earlier_unit(shared[at], shared[at + 1], passage)
        if _link(shared[at], shared[at + 1], passage) in ("range", "dash"):
            shared[at], shared[at + 1] = in_order(*_as_hours(shared[at], shared[at + 1], passage))
            shared[at + 1] = replace(shared[at + 1], ends_range=True)
    return shared


def _link(first: Value, second: Value, passage: Passage) -> str:
    """ "range" where they surely are one, "dash" or "list" where they may be, and empty otherwise."""
    gap = passage.text[first.end : second.start].removeprefix(".")
    word = gap.strip()
    if gap in ("-", "/", "~") or word in passage.words["to"]:
        return "range"
    if word in ("-", "—", "~"):
        return "dash"
    return "list" if word in (",", "&", "、") or word.lstrip(", ") in passage.words["and"] else ""


def _with_later_unit(first: Value, second: Value, passage: Passage) -> Value:
    link = _link(first, second, passage)
    if link and second.kind == "date" and first.figure < second.figure:
        return _in_month_of(first, second, is_sure=link == "range")
    has_unit_first = second.kind == "money" and not passage.text[second.start].isalnum()
    is_count_at_a_price = second.kind == "money" and first.is_spelled and not second.is_spelled  # "quatre à 6,80 €"
    if not link or first.kind != "number" or has_unit_first or is_count_at_a_price:
        return first
    return _in_unit_of(first, second, is_sure=link == "range")


def _with_earlier_unit(first: Value, second: Value, passage: Passage) -> Value:
    link = _link(first, second, passage)
    if link and first.kind == "date" and first.figure < second.figure:
        return _in_month_of(second, first, is_sure=link == "range")
    if link not in ("range", "dash") or second.kind != "number" or first.kind not in ("money", "time"):
        return second
    return _in_unit_of(second, first, is_sure=second.start - first.end == 1 or first.kind == "time")


def _in_month_of(value: Value, date: Value, *, is_sure: bool) -> Value:
    lacks_month = value.kind == "number" or (value.kind == "date" and not any(day.month for day in value.days))
    if not lacks_month or value.figure > 31 or value.figure % 1:
        return value
    days = frozenset(Day(int(value.figure), day.month, day.year) for day in date.days)
    return replace(value, kind="date" if is_sure else value.kind, days=days)


def _in_unit_of(value: Value, other: Value, *, is_sure: bool) -> Value:
    meanings: set[Meaning] = set()
    for known in other.meanings:
        if known.kind == "time":
            meanings |= as_time(value.figure)
        elif known.kind != "number" and other.figure:
            meanings.add(known._replace(amount=known.amount / other.figure * value.figure))
    if other.kind == "number" or not meanings:
        return value
    if is_sure:
        return replace(value, kind=other.kind, meanings=frozenset(meanings))
    return replace(value, meanings=value.meanings | meanings)


def as_time(figure: Decimal) -> frozenset[Meaning]:
    """The times that a bare 9 or 17.30 may be."""
    if figure > 24 or figure.as_tuple().exponent not in (0, -2):
        return frozenset()
    hour, rest = divmod(figure, 1)
    return times_of(hour, rest * 100)


def _as_hours(first: Value, second: Value, passage: Passage) -> tuple[Value, Value]:
    """A bare "9-5" may be opening hours, unless something is counted: "8-10 people"."""
    is_counted = passage.words["measures"].after(passage.text, second.end)
    is_counted = is_counted or passage.words["count_before"].before(passage.text, first.start)
    opens, closes = as_time(first.figure), as_time(second.figure)
    if is_counted or {first.kind, second.kind} != {"number"} or not (opens and closes):
        return first, second
    return replace(first, meanings=first.meanings | opens), replace(second, meanings=second.meanings | closes)
