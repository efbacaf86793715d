"""The same ten turns at the gift shop, for a new customer and an old one, and with a small catalog and a large one."""

from collections.abc import Iterator
from statistics import mean, median

import boto3

from benchmarks.performance.baseline import Baseline
from benchmarks.performance.report import Row, dynamodb_rows, growth, median_tokens
from harness.metered import seeds
from harness.metered.harness import Harness, Turn, empty_stack
from harness.metered.outside import Outside
from harness.metered.script import GIFT_SHOP

_Sides = dict[str, list[Turn]]


def rows(session: boto3.Session) -> Iterator[Row]:
    outside = Outside()  # Only counts and our own time are compared, so the model need not wait.

    def open_stand(turns: int, products: int = 0) -> tuple[Harness, Baseline]:
        harness, before = Harness(session, empty_stack(session), outside, "gift-shop"), turns - len(GIFT_SHOP) // 2
        if products:
            harness.app.store.shop.replace_catalog(seeds.products(products), "import")
        seeds.regular(harness.app, "messenger", "7001", before)
        baseline = Baseline(harness)
        baseline.remember("7002", *seeds.past(before))
        harness.says("messenger", "7003", GIFT_SHOP[0])  # Warms it.
        return harness, baseline

    with outside.serve():
        cases = {"new": (20,), "old": (1000,), "small": (20, 100), "large": (20, 10_000)}
        stands = {name: open_stand(*case) for name, case in cases.items()}
        ours: _Sides = {name: [] for name in cases}
        theirs: _Sides = {name: [] for name in cases}
        for line in GIFT_SHOP:
            ahead = outside.ahead
            for name, (harness, baseline) in stands.items():
                outside.ahead = ahead  # They share a clock, and one's turn must not add to another's wait.
                ours[name].append(harness.says("messenger", "7001", line))
                theirs[name].append(baseline.says("messenger", "7002", line))

    for measure, large, small in (
        ("Input tokens, turn 1,000 against turn 20", "old", "new"),
        ("Input tokens, 10,000 products against 100", "large", "small"),
    ):
        counts, their_counts = ([median_tokens(side[large]), median_tokens(side[small])] for side in (ours, theirs))
        yield Row(measure, "≤ 1.25×", growth(*counts), growth(*their_counts), counts[0] <= 1.25 * counts[1])
    reads, their_reads = ([mean(t.units.reads for t in side[age]) for age in ("old", "new")] for side in (ours, theirs))
    measure = "Read units, turn 1,000 against turn 20, mean"
    yield Row(measure, "≤ 3×", growth(*reads), growth(*their_reads), reads[0] <= 3 * reads[1])
    for name, which in (("new", "around turn 20"), ("old", "around turn 1,000")):
        yield from dynamodb_rows(which, ours[name], theirs[name])

    def own_time(side: _Sides) -> str:
        return "; ".join(f"{median(t.cpu_seconds for t in side[name]) * 1000:,.0f}" for name in ("new", "old", "large"))

    measure = "Milliseconds of CPU in a warm turn: turn 20; turn 1,000; 10,000 products"
    yield Row(measure, "", own_time(ours), own_time(theirs))
