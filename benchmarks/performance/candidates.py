"""Choosing candidates from a warm catalog."""

import time
from collections.abc import Callable, Iterator
from decimal import Decimal
from functools import partial
from statistics import median

from benchmarks.performance.baseline import search
from benchmarks.performance.report import Row, growth
from harness.metered import seeds
from harness.metered.outside import MODEL_SECONDS
from harness.metered.script import GIFT_SHOP
from regulars.domain.candidates import Safety, Wish, choose, read_budget
from regulars.domain.catalog import Catalog

_REPEATS = 7
_SAFETY = Safety(bans=("peanuts", "milk"), no_concern=("Stationery", "Home"))
_HABITS = {"likes": ("green tea", "candles"), "categories_bought": ("Tea",), "usual_price": Decimal(20)}
_WISHES = [
    Wish(request=line.understood["wants"], budget=read_budget(line.text), dislikes=("lavender",), **_HABITS)
    for line in GIFT_SHOP
    if "wants" in line.understood
]


def _milliseconds(work: Callable[[], object]) -> float:
    started = time.perf_counter()
    work()
    return (time.perf_counter() - started) * 1000


def rows() -> Iterator[Row]:
    large, small = Catalog(seeds.products(10_000)), Catalog(seeds.products(1000))
    first = _milliseconds(partial(choose, large, _WISHES[0], _SAFETY))
    typical = []
    for wish in _WISHES:
        works = [partial(choose, catalog, wish, _SAFETY) for catalog in (large, small)]
        works.append(partial(search, large.products, wish.request))
        rounds = [[_milliseconds(work) for work in works] for _ in range(_REPEATS)]
        typical.append(list(map(median, zip(*rounds, strict=True))))
    ours, fewer, theirs = map(median, zip(*typical, strict=True))
    share = ours / (2 * MODEL_SECONDS * 1000)
    measure, figure = "Choosing from 10,000 products, of the model time", f"{share:.1%} ({ours:.1f} ms)"
    yield Row(measure, "≤ 5%", figure, f"{theirs:.1f} ms, with no safety check", share <= 0.05)
    yield Row("The same against 1,000 products", "≤ 12×", growth(ours, fewer, " ms", 1), met=ours <= 12 * fewer)
    yield Row("The first choice after a cold start, which builds the index", "", f"{first:,.0f} ms")
