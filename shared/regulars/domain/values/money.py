"""Amounts of money and percentages."""

import re
from decimal import Decimal

from regulars.domain.values.numbers import Number
from regulars.domain.values.passage import Passage
from regulars.domain.values.value import Meaning, Value, meaning
from regulars.domain.values.vocabulary import Phrases

_DOLLARS = "USD CAD AUD NZD SGD HKD TWD MXN ARS CLP COP BRL"
_SYMBOLS = {"$": _DOLLARS, "us$": "USD", "us $": "USD", "c$": "CAD", "ca$": "CAD", "a$": "AUD", "au$": "AUD"}
_SYMBOLS |= {"nz$": "NZD", "hk$": "HKD", "s$": "SGD", "r$": "BRL", "mx$": "MXN", "€": "EUR", "£": "GBP", "cn¥": "CNY"}
_SYMBOLS |= {"¥": "CNY JPY", "rmb": "CNY", "₹": "INR", "rs": "INR PKR LKR NPR", "rs.": "INR PKR LKR NPR", "円": "JPY"}
_SYMBOLS |= {"ksh": "KES", "kshs": "KES", "kr": "SEK NOK DKK", "zł": "PLN", "₩": "KRW", "₺": "TRY", "₽": "RUB"}
_SYMBOLS |= {"₦": "NGN", "₱": "PHP", "฿": "THB"}
_CODES = {*" ".join(_SYMBOLS.values()).split(), *"CHF AED ZAR SAR CZK HUF ILS IDR MYR VND EGP BTC".split()}  # noqa: SIM905
_ALSO_WORDS = {"TRY", "COP", "PHP", "RUB"}
SIGNS = Phrases(_SYMBOLS | {code.lower(): code for code in _CODES - _ALSO_WORDS})
THOUSANDS = re.compile(r"k\b")
_SMALL_SIGN = re.compile(r"p\b|¢")
_PERCENT_SIGN = re.compile(" ?%")


def money_at(passage: Passage, number: Number) -> Value | None:
    return _after_sign(passage, number) or _before_currency(passage, number) or _in_cents(passage, number)


def _money(start: int, end: int, amount: Decimal, currencies: str) -> Value:
    meanings = frozenset(Meaning("money", amount, code) for code in currencies.split() or [""])
    return Value(start, end, "money", amount, meanings)


def _after_sign(passage: Passage, number: Number) -> Value | None:
    text = passage.text
    sign = None if number.is_spelled else SIGNS.before(text, number.start)
    # In "24 € 3 days" the sign is the earlier number's.
    if not sign or (sign[0] != sign[1] and text[max(0, sign.start() - 2) : sign.start()].strip()[-1:].isdigit()):
        return None
    amount, end, currencies = number.value, number.end, SIGNS[sign[1]]
    if thousands := THOUSANDS.match(text, end):
        amount, end = amount * 1000, thousands.end()
    code = SIGNS.after(text, end)
    if code and code[1].isalpha() and not passage.number_after(code.end()):
        currencies, end = SIGNS[code[1]], code.end()
    return _money(sign.start(), end, amount, currencies)


def _before_currency(passage: Passage, number: Number) -> Value | None:
    text, words = passage.text, passage.words
    if sign := SIGNS.after(text, number.end):
        opens_next = sign[0] != sign[1] and text[sign.end() : sign.end() + 1].isdigit()
        if opens_next or number.is_spelled:
            return None
        currencies, end = SIGNS[sign[1]], sign.end()
    elif (name := words["currencies"].after(text, number.end)) and not _is_a_measure(passage, number, name):
        currencies, end = words["currencies"][name[1]], name.end()
    else:
        return None
    cents, end = _cents_after(passage, end, is_named=not sign)
    return _money(number.start, end, number.value + cents / 100, currencies)


def _is_a_measure(passage: Passage, number: Number, name: re.Match[str]) -> bool:
    """As in "two pounds of fudge"."""
    text, words = passage.text, passage.words
    is_measuring = words["measured"].after(text, name.end()) or words["weighs"].before(text, number.start)
    return name[1] in words["also_measures"] and bool(is_measuring or number.is_article or name[0][0] == "-")


def _cents_after(passage: Passage, end: int, *, is_named: bool) -> tuple[Decimal, int]:
    """Of "6€50", "six pounds fifty" and "six dollars and fifty cents"."""
    text, words = passage.text, passage.words
    joined = words["and"].skip(text, end)
    cents = passage.number_after(joined)
    if cents and cents.value < 100:
        if unit := words["cents"].after(text, cents.end):
            return cents.value, unit.end()
        ends_clause = text[cents.end : cents.end + 2].strip() in ("", ".", ",", "!")
        if cents.value >= 10 and (cents.start == end or (is_named and joined == end and ends_clause)):
            return cents.value, cents.end
    return Decimal(0), end


def _in_cents(passage: Passage, number: Number) -> Value | None:
    unit = passage.words["cents"].after(passage.text, number.end) or _SMALL_SIGN.match(passage.text, number.end)
    return _money(number.start, unit.end(), number.value / 100, "") if unit and not number.is_article else None


def percent_at(passage: Passage, number: Number) -> Value | None:
    text, words = passage.text, passage.words
    amount, end = number.value, number.end
    second_digit = passage.number_after(end) if number.is_spelled else None
    if second_digit and words["tenths_paid"].after(text, second_digit.end):  # 八五折 is 85% to pay.
        amount, end = amount * 10 + second_digit.value, second_digit.end
    if unit := _PERCENT_SIGN.match(text, end) or words["percent"].after(text, end):
        end = unit.end()
    elif words["percent_before"].before(text, number.start):
        end = number.end
    elif paid := words["tenths_paid"].after(text, end):
        amount, end = 100 - (amount * 10 if amount < 10 else amount), paid.end()
    else:
        return None
    return Value(number.start, end, "percent", amount, meaning("percent", [amount]))
