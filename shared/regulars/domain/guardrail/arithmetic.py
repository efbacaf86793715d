"""Works out a declared sum. Each term keeps its kind, so that minutes are never added to pounds."""

from collections.abc import Callable, Iterator, Sequence
from decimal import Decimal
from typing import NamedTuple

from regulars.domain.values import Meaning
from regulars.domain.values.times import DAY


class Unworkable(Exception):
    """Says why, in words for the writer and the owner."""


class Term(NamedTuple):
    meaning: Meaning
    is_theirs: bool = False
    """It rests on an amount of money that only the customer named."""
    is_threshold: bool = False
    """As the £60 of "free over £60" is, from which a customer's basket may be taken."""
    is_remainder: bool = False
    """As the 85% that is left to pay after 15% off is, which may only multiply."""


Options = frozenset[Term]
"""What an operand may be: a bare 25 may be £25 or 25 minutes."""
Token = str | Options
_MOST_OPTIONS = 64


def work_out(tokens: Sequence[Token]) -> Options:
    """The tokens are operands, brackets, and + - * /."""
    rest = list(reversed(tokens))
    result = _total(rest)
    if rest:
        raise Unworkable("It cannot be read as a sum.")
    return result


def _total(rest: list[Token]) -> Options:
    result = _product(rest)
    while rest and rest[-1] in ("+", "-"):
        result = _combined(_added if rest.pop() == "+" else _subtracted, result, _product(rest))
    return result


def _product(rest: list[Token]) -> Options:
    result = _operand(rest)
    while rest and rest[-1] in ("*", "/"):
        result = _combined(_multiplied if rest.pop() == "*" else _divided, result, _operand(rest))
    return result


def _operand(rest: list[Token]) -> Options:
    token = rest.pop() if rest else ""
    if not isinstance(token, str):
        return token
    if token == "(":
        inner = _total(rest)
        if rest and rest.pop() == ")":
            return inner
    raise Unworkable("It cannot be read as a sum.")


def _combined(step: Callable[[Term, Term], Iterator[Meaning]], left: Options, right: Options) -> Options:
    results = {
        Term(meaning, first.is_theirs or second.is_theirs)
        for first in left
        for second in right
        for meaning in step(first, second)
    }
    if not results:
        raise Unworkable("It mixes things of different kinds, or takes off what the data does not give.")
    return frozenset(sorted(results)[:_MOST_OPTIONS])


def _added(first: Term, second: Term, sign: int = 1) -> Iterator[Meaning]:
    left, right = first.meaning, second.meaning
    if left.kind == "money" and right.kind == "percent" and not second.is_remainder:
        yield left._replace(amount=left.amount * (1 + sign * right.amount / 100))
    elif left.kind == "time" and right.unit == "minutes":
        yield left._replace(amount=(left.amount + sign * right.amount % DAY + DAY) % DAY)
    elif (left.kind, left.unit) == (right.kind, right.unit) and left.kind not in ("time", "percent"):
        yield left._replace(amount=left.amount + sign * right.amount)


def _subtracted(first: Term, second: Term) -> Iterator[Meaning]:
    if first.meaning.kind == second.meaning.kind == "time":
        yield Meaning("duration", first.meaning.amount - second.meaning.amount, "minutes")
    elif not second.is_theirs or first.is_theirs or first.is_threshold:
        yield from _added(first, second, -1)


def _multiplied(first: Term, second: Term) -> Iterator[Meaning]:
    for factor, other in ((first.meaning, second.meaning), (second.meaning, first.meaning)):
        if factor.kind == "number" and other.kind != "time":
            yield other._replace(amount=other.amount * factor.amount)
        elif factor.kind == "percent" and other.kind == "money":
            yield other._replace(amount=other.amount * factor.amount / Decimal(100))


def _divided(first: Term, second: Term) -> Iterator[Meaning]:
    left, right = first.meaning, second.meaning
    if right.kind == "number" and right.amount and left.kind not in ("time", "percent"):
        yield left._replace(amount=left.amount / right.amount)
