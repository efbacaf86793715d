"""Times of day and durations."""

import re
from dataclasses import replace
from decimal import Decimal

from regulars.domain.values.numbers import HALF, Number
from regulars.domain.values.passage import Passage
from regulars.domain.values.value import Meaning, Value, meaning

NOON, DAY = 720, 1440
_UNITS = {
    "minute": (1, "minutes"),
    "hour": (60, "minutes"),
    "day": (DAY, "minutes"),
    "week": (7 * DAY, "minutes"),
    "month": (1, "months"),
    "year": (12, "months"),
}
_CLOCK = re.compile(r"(\d\d?)(?:(?P<mark>[:.]| ?h ?)([0-5]\d)(?::00)?(?!\d|[.,]\d\d\b(?![:.]))(?:min\b)?)?")
_MERIDIEM = re.compile(r" ?([ap])(?:m\b|\. ?m\b\.?)")
_HOUR_SIGN = re.compile(r" ?(?:h|hs|hrs)\b")
_AFTER_A_QUANTITY = re.compile(r"\d[^\s,.;]{0,6}(?: [a-z]{1,10})? $")


def length_of(count: Decimal, unit: str) -> Meaning:
    size, base = _UNITS[unit]
    return Meaning("duration", count * size, base)


def times_of(hour: Decimal, minute: Decimal = Decimal(0), half: str = "") -> frozenset[Meaning]:
    """`half` is "a" or "p" where the text says which half of the day, and "24" where its clock has 24 hours."""
    if hour > 24 or hour % 1 or minute > 59:
        return frozenset()
    if hour > 12 or not hour or half == "24":
        return meaning("time", [(hour * 60 + minute + DAY) % DAY])
    morning = hour % 12 * 60 + minute
    options = {"a": [morning], "p": [morning + NOON]}.get(half, [morning, morning + NOON])
    return meaning("time", [(option + DAY) % DAY for option in options])


def time_at(passage: Passage, number: Number) -> Value | None:
    """Only where something marks it as one: a colon, "pm", "o'clock" or the like."""
    text, words = passage.text, passage.words
    if number.value > 25 or (number.is_article and not words["clock_before"].before(text, number.start)):
        return None
    hour, minute, end, mark = _clock_face(passage, number)
    lead = words["minutes_before_hour"].before(text, number.start)
    oclock = words["oclock"].after(text, end) or _HOUR_SIGN.match(text, end)
    is_announced = bool(words["clock_before"].before(text, number.start))
    end = oclock.end() if oclock else end
    if lead:
        minute = Decimal(words["minutes_before_hour"][lead[1]])
    elif (oclock or is_announced) and not minute:
        minute, end = _minutes_after(passage, end, may_be_bare=bool(oclock))
    half, end = _half_of_day(passage, number, end)
    is_counted = not oclock and words["units"].after(text, end)
    if is_counted or not (mark in (":", "h") or oclock or half or lead or is_announced):
        return None
    may_be_length = mark == "h" or bool(oclock and (oclock.re is _HOUR_SIGN or oclock[0].strip(" -") in words["units"]))
    lengths = {length_of(hour * 60 + minute, "minute")} if may_be_length and not half else set()
    is_24_hour = text[number.start] == "0" or (may_be_length and not number.is_spelled and not is_announced)
    times = times_of(hour, minute, half or ("24" if is_24_hour else ""))
    if not times:
        return None
    start = lead.start() if lead else number.start
    return Value(start, end, "duration" if lengths and hour < 7 else "time", hour, times | lengths)


def _clock_face(passage: Passage, number: Number) -> tuple[Decimal, Decimal, int, str]:
    """The hour, the minute, their end, and the mark between them."""
    face = None if number.is_spelled else _CLOCK.match(passage.text, number.start)
    if face and face["mark"]:
        return Decimal(face[1]), Decimal(face[3]), face.end(), face["mark"].strip()
    minutes = passage.number_after(number.end + passage.text.startswith("-", number.end))
    if number.is_spelled and minutes and minutes.is_spelled and minutes.value in (15, 30, 45):
        return number.value, minutes.value, minutes.end, ":"
    return number.value, Decimal(0), number.end, ""


def _minutes_after(passage: Passage, end: int, *, may_be_bare: bool) -> tuple[Decimal, int]:
    text, words = passage.text, passage.words
    if named := words["minutes_after_hour"].after(text, end):
        return Decimal(words["minutes_after_hour"][named[1]]), named.end()
    minutes = passage.number_after(words["and"].skip(text, end))
    if may_be_bare and minutes and 5 <= minutes.value < 60:
        unit = words["units"].after(text, minutes.end)
        if unit and words["units"][unit[1]] == "minute":
            return minutes.value, unit.end()
        if not unit and minutes.start <= end + 1 and not _CLOCK.match(text, minutes.start + 2):
            return minutes.value, minutes.end
    return Decimal(0), end


def _half_of_day(passage: Passage, number: Number, end: int) -> tuple[str, int]:
    text, words = passage.text, passage.words
    meridiem = _MERIDIEM.match(text, end)
    if meridiem and not words["not_meridiem"].after(text, end):
        return meridiem[1], meridiem.end()
    if part := words["half_of_day"].after(text, end):
        return words["half_of_day"][part[1]], part.end()
    part = words["half_of_day_before"].before(text, number.start)
    return words["half_of_day_before"][part[1]] if part and end > number.end else "", end


def duration_at(passage: Passage, number: Number) -> Value | None:
    text, words = passage.text, passage.words
    count, place = number.value, number.end
    if half := words["and_a_half"].after(text, place):
        count, place = count + HALF, half.end()
    place = place if number.is_article else words["before_unit"].skip(text, place)
    named = words["units"].after(text, place) or _HOUR_SIGN.match(text, place)
    if not named:
        return None
    unit, end = "hour" if named.re is _HOUR_SIGN else words["units"][named[1]], named.end()
    if half := words["and_a_half"].after(text, end):
        count, end = count + HALF, half.end()
    if number.is_spelled and count == 1 and _is_a_manner_of_speech(passage, number, unit, end):
        return None
    length = length_of(count, unit)
    if unit == "hour":
        minutes, end = _minutes_after(passage, end, may_be_bare=True)
        length = length._replace(amount=length.amount + minutes)
    lengths = [length, length_of(Decimal(30), "day")] if count == 1 and unit == "month" else [length]
    return Value(number.start, end, "duration", count, frozenset(lengths))


def _is_a_manner_of_speech(passage: Passage, number: Number, unit: str, end: int) -> bool:
    """As "one day", "give me a minute" and "£60 an hour" are."""
    text, words = passage.text, passage.words
    if unit == "minute" and number.is_article:
        return True
    if words["lasts"].before(text, number.start) or words["ahead"].after(text, end):
        return False
    follows_quantity = _AFTER_A_QUANTITY.search(text, max(0, number.start - 20), number.start)
    is_rate = number.is_article and (follows_quantity or words["rate_before"].before(text, number.start))
    return unit in ("minute", "day") or bool(is_rate)


def in_order(first: Value, second: Value) -> tuple[Value, Value]:
    """The ends of a range, without the times that would make it run backwards: 9 to 5 ends at 17:00."""
    opens, closes = first.amounts("time"), second.amounts("time")
    if not (opens and closes) or min(opens) >= max(closes):
        return first, second
    too_late = meaning("time", (time for time in opens if time >= max(closes)))
    too_early = meaning("time", (time for time in closes if time <= min(opens)))
    return replace(first, meanings=first.meanings - too_late), replace(second, meanings=second.meanings - too_early)
