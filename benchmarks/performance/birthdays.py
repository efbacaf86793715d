"""The daily scan among many customers, and a day with 5,000 birthdays on a simulated clock."""

import heapq
import json
import time
from bisect import bisect_left
from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from itertools import chain, cycle, islice
from types import SimpleNamespace
from typing import Any

import boto3

from benchmarks.performance.report import Row, growth
from harness.metered import seeds
from harness.metered.harness import Harness, empty_stack
from harness.metered.outside import Outside
from regulars.app.customers.birthdays import scan
from regulars.app.ops.sweep import sweep

_MORNING = datetime(datetime.now(UTC).year + 1, 3, 15, 9, tzinfo=UTC)
_TODAY = (_MORNING.month, _MORNING.day)
_OTHER_DAYS = [(month, day) for month in range(1, 13) if month != _MORNING.month for day in range(1, 29)]
_FEW, _MANY = 50, 5000
_MINUTE = timedelta(minutes=1)


def _items_read(session: boto3.Session, customers: int) -> int:
    harness = Harness(session, empty_stack(session), Outside(now=lambda: _MORNING), "gift-shop")
    seeds.customers(harness.app, islice(chain([_TODAY] * _FEW, cycle(_OTHER_DAYS)), customers))
    harness.ledger.take()
    assert len(scan(harness.app).queued) == _FEW
    return harness.ledger.take().items_read


def scan_rows(session: boto3.Session) -> Iterator[Row]:
    many, few = _items_read(session, 100_000), _items_read(session, 10_000)
    measure = f"Items read by the scan, 100,000 customers against 10,000, {_FEW} birthdays"
    yield Row(measure, "≤ 1.2×", growth(many, few), met=many <= 1.2 * few)


class _Day:
    """A clock, and a queue that keeps to it. Turns take no time on it, so nothing but the schedule spaces the sends."""

    def __init__(self) -> None:
        self.now = _MORNING
        self.wakes: list[tuple[datetime, str]] = []

    def hold_wake(self, params: dict[str, Any], **_: Any) -> tuple[Any, dict[str, Any]]:
        sent = json.loads(params["body"])
        heapq.heappush(self.wakes, (self.now + timedelta(seconds=sent["DelaySeconds"]), sent["MessageBody"]))
        return SimpleNamespace(status_code=200), {}


def day_rows(session: boto3.Session) -> Iterator[Row]:
    day, times = _Day(), []
    outside = Outside(now=lambda: day.now)
    session.events.register("before-call.sqs.SendMessage", day.hold_wake)
    harness = Harness(session, empty_stack(session), outside, "gift-shop")
    session.events.unregister("before-call.sqs.SendMessage", day.hold_wake)  # The stand's client keeps it.
    seeds.customers(harness.app, [_TODAY] * _MANY)
    started = time.perf_counter()
    scan(harness.app)
    scan_seconds = time.perf_counter() - started
    while day.wakes:
        next_sweep = day.now + _MINUTE
        while day.wakes and day.wakes[0][0] < next_sweep:
            day.now, wake = heapq.heappop(day.wakes)
            harness.run(wake)
            times += [day.now] * (len(outside.delivered) - len(times))
        day.now = next_sweep
        sweep(harness.app, ahead=_MINUTE)
        harness.ledger.take()
    greeted, limit = len({sent.to for sent in outside.delivered}), outside.resend_per_second
    peak = max(bisect_left(times, at + timedelta(seconds=1)) - place for place, at in enumerate(times))
    yield Row(
        f"{_MANY:,} birthdays in one day, by email",
        f"all go out, at ≤ {limit} a second",
        f"{greeted:,} in {(times[-1] - _MORNING) / _MINUTE:.0f} minutes, at most {peak} a second, "
        f"{outside.refusals} refused; the scan took {scan_seconds:.0f} s",
        met=greeted == len(times) == _MANY and peak <= limit and not outside.refusals,
    )
