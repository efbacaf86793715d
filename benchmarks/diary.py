"""The diary on ministack: a race for overlapping times through the conversation, and the speed of free times.

Run it with `python -m`. A confirmation counts only if it reached the platform's stand-in.
"""

import argparse
import random
import re
import sys
import tempfile
import time
from contextlib import ExitStack
from datetime import UTC, datetime, timedelta
from itertools import combinations
from pathlib import Path
from statistics import median

from benchmarks.load import Run, create_stack, post
from harness.metered.outside import MODEL_SECONDS
from infra.ministack import ministack
from regulars.adapters.business_folder import find_folder
from regulars.adapters.store.diary import day_row
from regulars.agent.availability import availability
from regulars.app.business.publishing import edit_business, plan_push, push
from regulars.domain.business import Business
from regulars.domain.diary import Booked, Span, StaffDay, appointment_id, quote
from regulars.domain.diary.days import dates_from, wall_time
from regulars.domain.hours import WEEKDAYS
from regulars.settings import Settings
from regulars.wiring import Wired

CUSTOMERS, STARTS, ROUNDS, KILL_EVERY = 50, 25, 3, 8
STAFF, PAST_DAYS, REPEATS = 10, 3 * 365, 31
SUMMARY, CONFIRMED = "Not booked yet", "You're booked in"
_ASKED = re.compile(r"A cut on (.+? at \d\d:\d\d)")


def open_salon(app, staff):
    """Open every day from 09:00 to 18:00, for cuts of 45 minutes."""
    keys = {
        "hours": {day: ["09:00-18:00"] for day in WEEKDAYS},
        "services": {"cut": {"name": "Cut", "minutes": 45, "price": "40"}},
        "staff": {f"stylist_{letter}": {"name": f"Stylist {letter.upper()}"} for letter in "abcdefghij"[:staff]},
    }
    push(app, plan_push(app, find_folder("salon")))
    edit_business(app, lambda old: Business.model_validate(old.model_dump(exclude_defaults=True) | keys))
    return app.store.shop.business()


def understand(body):
    said = body["messages"][-1]["content"].partition("New message")[2].partition("\n")[0]
    asked = _ASKED.search(said)
    entry = {"intent": "book", "services": [{"code": "cut"}], "when": asked[1]} if asked else {"intent": "continue"}
    return {"route": "chat", "appointments": [entry]}


class Race(Run):
    """All ask for a time, and then all who were shown a summary say yes at once. Those who lose ask again."""

    def __init__(self, scratch, cleanup):
        super().__init__(scratch, cleanup)
        open_salon(self.app, staff=2)
        self.outside.model.always |= {"understand": understand, "personalize": {"message": "Happy to help."}}
        self._day = datetime.now(UTC).date() + timedelta(days=7)
        self._people = [f"US.{number}" for number in range(CUSTOMERS)]

    def _received(self, address):
        return [sent.text for sent in self.outside.delivered if sent.to == address]

    def _confirmations(self, address):
        return [text for text in self._received(address) if CONFIRMED in text]

    def _wave(self, texts):
        """A fifth of the messages are delivered twice."""
        webhooks = [[self.outside.inbound.message("whatsapp", address, text)] for address, text in texts.items()]
        again = self._dice.sample(webhooks, len(webhooks) // 5)
        self.counts.update(messages=len(webhooks), redelivered=len(again))
        self._webhooks.map(post, webhooks + again, chunksize=1)
        self.settle()

    def _request(self):
        start = wall_time(self._day, 9 * 60 + 15 * self._dice.randrange(STARTS), UTC)
        return f"A cut on {start.day} {start:%B at %H:%M}, please"

    def run(self):
        with self.killing(KILL_EVERY):
            for _ in range(ROUNDS):
                waiting = [address for address in self._people if not self._confirmations(address)]
                self._wave({address: self._request() for address in waiting})
                shown = [address for address in waiting if SUMMARY in "".join(self._received(address)[-1:])]
                self.counts["said yes to a summary"] += len(shown)
                self._wave(dict.fromkeys(shown, "yes"))

    def judge(self):
        """By the customers' own rows and phones, and not by the days that are the lock."""
        store, booked = self.app.store, []
        for address in self._people:
            stored = store.conversations.get(f"whatsapp:{address}")
            theirs = [each for each in store.diary.of(stored.key) if each.status == "booked"]
            told = self._confirmations(address)
            doubted = [need.id for need in stored.conversation.needs if need.kind == "unknown_send"]
            shown = [message.text for message in store.people.messages(stored.key, doubted).values()]
            untold = [each for each in theirs if not any(self._confirms(text, each) for text in told)]
            self.counts["confirmations without a booking"] += len(told) - (len(theirs) - len(untold))
            self.counts["bookings without a confirmation"] += len(untold)
            self.counts["  of them, shown to the owner"] += sum(self._confirms(t, a) for t in shown for a in untold)
            if untold or len(told) != len(theirs):
                print(address, "has", [f"{each.start:%H:%M} UTC" for each in theirs], "and was told", told)
            booked += theirs
        days = store.diary.days(Span.of_days(self._day, self._day, self.app.settings.timezone))
        listed = {each.id for day in days for each in day.bookings}
        self.counts["bookings"] = len(booked)
        self.counts["days and appointments disagree"] = len(listed ^ {each.id for each in booked})
        self.counts["double bookings"] = sum(
            one.staff == other.staff and one.start < other.end and other.start < one.end
            for one, other in combinations(booked, 2)
        )

    def _confirms(self, text, appointment):
        stylist = self.app.store.shop.business().staff[appointment.staff].name
        start = appointment.start.astimezone(self.app.settings.timezone)
        return CONFIRMED in text and f"{start.day} {start:%B at %H:%M} with {stylist}" in text


def race():
    with tempfile.TemporaryDirectory() as scratch, ExitStack() as cleanup:
        run, started = Race(Path(scratch), cleanup), time.monotonic()
        run.run()
        run.judge()
    print(f"{CUSTOMERS} customers, 2 stylists, {time.monotonic() - started:.0f} s")
    for name, number in run.counts.items():
        print(f"{name:<34}{number:>6}", flush=True)
    faults = ("double bookings", "confirmations without a booking", "bookings without a confirmation")
    is_wrong = any(run.counts[name] for name in (*faults, "days and appointments disagree"))
    return not is_wrong and run.counts["SIGKILLs"] and run.counts["bookings"]


def fill(app, business, first, last):
    """Nine of each stylist's twelve cuts a day are taken. Free times read only the days, so only those are written."""
    dice, rows = random.Random(1), []
    for day in dates_from(first, last):
        for staff in business.staff:
            starts = [wall_time(day, 9 * 60 + 45 * number, UTC) for number in dice.sample(range(12), 9)]
            bookings = [
                Booked(id=appointment_id(dice.randbytes(12).hex()), start=start, end=start + timedelta(minutes=45))
                for start in starts
            ]
            rows.append(day_row(StaffDay(day=day, staff=staff, bookings=tuple(bookings)), app.now()).typed())
    app.store.table.put_many(rows)


class Shop:
    """A busy diary in an emulator of its own."""

    def __init__(self, cleanup, past_days):
        aws = cleanup.enter_context(ministack(Path(cleanup.enter_context(tempfile.TemporaryDirectory()))))
        self._app = Wired(Settings.load(_env_file=None, timezone="UTC", **create_stack(aws.session)), aws.session)
        self._business = open_salon(self._app, STAFF)
        self._first = self._app.now().date() + timedelta(days=1)
        self._last = self._first + timedelta(days=13)
        fill(self._app, self._business, self._first - timedelta(days=past_days), self._last)
        self.scanned, self.waited, self.worked = 0, [], []
        self._app.store.table.client.meta.events.register("after-call.dynamodb.Query", self._count)

    def _count(self, parsed, **_):
        self.scanned += parsed["ScannedCount"]

    def look(self):
        self.scanned, cut = 0, quote(self._business, [("cut", "")])
        started, cpu = time.perf_counter(), time.process_time()
        found = availability(self._app, self._business, cut, self._first, self._last, now=self._app.now())
        self.waited.append((time.perf_counter() - started) * 1000)
        self.worked.append((time.process_time() - cpu) * 1000)
        assert found.times


def speed():
    with ExitStack() as cleanup:
        new, old = Shop(cleanup, 0), Shop(cleanup, PAST_DAYS)
        for _ in range(REPEATS):  # In turns, so that the machine's other work weighs on each alike.
            new.look()
            old.look()
    model_time = 2 * MODEL_SECONDS * 1000
    for name, without, with_past in (("In all", new.waited, old.waited), ("Our own CPU", new.worked, old.worked)):
        ours, later = median(without), median(with_past)
        print(f"{name}: {ours:.1f} ms, {ours / model_time:.1%} of the model time; with the past {later / ours:.2f}x")
    print(f"Rows read: {new.scanned}; with the past {old.scanned}")
    print("The target of 5% is", "met" if median(new.waited) <= 0.05 * model_time else "missed", flush=True)
    return new.scanned == old.scanned


def main():
    parts = {"speed": speed, "race": race}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=parts)
    only = parser.parse_args().only
    passed = [part() for name, part in parts.items() if only in (None, name)]
    return not all(passed)


if __name__ == "__main__":
    sys.exit(main())
