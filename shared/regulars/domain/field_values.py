"""Turns what someone said for a record's field into its stored value."""

import re
from datetime import date, datetime

from babel.numbers import get_currency_symbol, is_currency
from price_parser import parse_price

from regulars.domain import dates
from regulars.domain.business import Business, RecordField
from regulars.domain.dates.days import Order
from regulars.domain.money import plain
from regulars.domain.records import shown
from regulars.domain.words import words

MAX_FIELD = 500
MAX_LIST = 10
_SCALED = re.compile(r"\d ?[kmh]\b|hundred|thousand|[mb]illion|grand\b|lakh|crore", re.IGNORECASE)
_SIGNS = {
    "$": "USD",
    "DOLLAR": "USD",
    "€": "EUR",
    "EURO": "EUR",
    "£": "GBP",
    "POUND": "GBP",
    "₹": "INR",
    "RUPEE": "INR",
}


def read_value(
    field: RecordField, said: str, business: Business, now: datetime, *, may_ask: bool = True
) -> str | list[str]:
    """`now` is in the speaker's time zone. Raises ValueError with a reason that they can be told.

    Without `may_ask`, as for a business's own default, a date with several readings takes the first.
    """
    said = " ".join(said.split())
    if len(said) > MAX_FIELD:
        raise ValueError(business.phrase("too_long", most=MAX_FIELD))
    match field.type:
        case "text":
            return said
        case "list":
            return [item.strip() for item in said.split(";") if item.strip()][:MAX_LIST]
        case "choice":
            for choice in field.choices:
                if words(choice) == words(said):
                    return choice
            raise ValueError(business.phrase("one_of", choices=", ".join(field.choices)))
        case "number" | "money":
            return _number(field, said, business)
        case "currency":
            return _currency(said, business)
        case "date" | "deadline":
            return _date(said, business, now, is_deadline=field.type == "deadline", may_ask=may_ask)


def _date(said: str, business: Business, now: datetime, *, is_deadline: bool, may_ask: bool) -> str:
    order: Order | None = ("mdy" if business.country == "US" else "dmy") if business.country else None
    try:
        when = dates.resolve(said, now, ahead=is_deadline, order=order)
    except dates.SeveralReadings as unclear:
        if not may_ask:
            return _stored(unclear.readings[0])
        *others, last = (shown(_stored(reading)) for reading in unclear.readings)
        raise ValueError(business.phrase("which_date", first=", ".join(others), second=last)) from None
    except dates.AlreadyPassed:
        raise ValueError(business.phrase("date_passed")) from None
    except (ValueError, OverflowError):
        raise ValueError(business.phrase("unreadable_date")) from None
    if not 1900 < when.year < 2200:
        raise ValueError(business.phrase("unreadable_date"))
    return _stored(when)


def _stored(when: date) -> str:
    return when.isoformat(timespec="minutes") if isinstance(when, datetime) else when.isoformat()


def _number(field: RecordField, said: str, business: Business) -> str:
    amount = parse_price(said).amount
    if amount is None or amount.adjusted() > 14 or _SCALED.search(said):
        raise ValueError(business.phrase("plain_number"))
    if field.description == "minutes" and re.fullmatch(r"[\d.,]+ (?:hours?|hrs?)", said):
        amount = (amount * 60).quantize(1)
    elif field.description == "minutes" and re.search(r"hour|hr|day|week", said):
        raise ValueError(business.phrase("in_minutes"))
    amount = -amount if said.startswith("-") else amount
    return plain(amount) if field.type == "money" else f"{amount:f}"


def _currency(said: str, business: Business) -> str:
    if said == get_currency_symbol(business.currency, business.locale):
        return business.currency
    code = _SIGNS.get(said.upper().removesuffix("S"), said.upper())
    if not is_currency(code):
        raise ValueError(business.phrase("currency_code"))
    return code
