"""What a customer says that they want to spend, by the patterns in each language's budget.toml."""

import re
from dataclasses import dataclass
from decimal import Decimal

from regulars.domain.language_patterns import alternatives, pattern
from regulars.domain.values import Value, amounts_in, lowered

LEEWAY = Decimal("1.2")


@dataclass(frozen=True, slots=True)
class Budget:
    low: Decimal | None = None
    high: Decimal | None = None


def read_budget(text: str) -> Budget:
    """A rough sum, as in "around $50", allows a fifth more. Of two limits of one kind, the later stands."""
    text = re.sub(r"<3\b(?![.,]\d)", "", lowered(text))
    low = high = None
    amounts = amounts_in(text)
    for at, amount in enumerate(amounts):
        before, after = text[max(0, amount.start - 60) : amount.start], text[amount.end : amount.end + 20]
        has_currency = _has_currency(text, amount)
        if _ends("past", before, "{}[^.,;!?]{0,16}$") or not (has_currency or _is_bare_money(before, after)):
            continue
        if at and _is_range(text, amounts[at - 1], amount):
            low, high = sorted([amounts[at - 1].figure, amount.figure])
        elif _ends("at_most", before, "(?:{}|<=?)[ :.]{0,3}$") or _starts("at_most_after", after):
            high = amount.figure
        elif _ends("at_least", before, "(?:{}|>=?)[ :.]{0,3}$") or _starts("at_least_after", after, r" ?(?:{}|\+)"):
            low = amount.figure
        elif has_currency and (_ends("about", before, "(?:{}|~) ?$") or _starts("about_after", after)):
            high = amount.figure * LEEWAY
        elif has_currency and _ends("all_they_have", before, "{} $"):
            high = amount.figure
    return Budget(None if low is not None and high is not None and low > high else low, high)


def _ends(key: str, before: str, form: str) -> bool:
    return bool(pattern("budget", key, form).search(before))


def _starts(key: str, after: str, form: str = " ?{}") -> bool:
    return bool(pattern("budget", key, form).match(after))


def _has_currency(text: str, amount: Value) -> bool:
    return amount.kind == "money" and not re.fullmatch(r"[\d.,]+", text[amount.start : amount.end])


def _is_bare_money(before: str, after: str) -> bool:
    """Without a currency, a number is money only where no unit follows and nothing speaks of age, time or size."""
    return _starts("after_bare_amount", after, r" ?(?:$|[.,;!?)](?!\d)|-|{})") and not _is_of_other_things(before)


def _is_of_other_things(before: str) -> bool:
    return _ends("not_money", before, "{}(?:(?!" + alternatives("budget", "money_again") + ")[^.,;!?]){0,16}$")


def _is_range(text: str, first: Value, second: Value) -> bool:
    link, before = text[first.end : second.start], text[max(0, first.start - 60) : first.start]
    if not _starts("range_link", link, " ?(?:[-~]|{}) ?$"):
        return False
    opened = _ends("range_opens", before, "{}[ :]{1,2}$")
    if _has_currency(text, first) or _has_currency(text, second):
        return opened or not _starts("loose_link", link)
    # "Between 2 and 4" is more often an afternoon than a price.
    may_be_hours = second.figure <= 12 and _ends("may_open_hours", before, "{}")
    return opened and not _is_of_other_things(before) and not may_be_hours
