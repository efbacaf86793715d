"""Reads of what is kept about a person, by their key."""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass
from datetime import datetime, timedelta
from itertools import islice

from regulars.adapters.store import layout
from regulars.adapters.store.layout import Rows
from regulars.adapters.store.table import Item, Key, Put, Table, cursor_for, cursor_parts, sortable
from regulars.domain.birthdays import Greeting
from regulars.domain.customers import Customer
from regulars.domain.event_outcomes import EventOutcome
from regulars.domain.events import RawEvent
from regulars.domain.facts import Fact
from regulars.domain.messages import Message, Turn
from regulars.domain.records import Record


@dataclass(frozen=True)
class Known:
    """What every turn loads."""

    imported: Customer | None
    fetched: Customer | None
    """What the user API last said of them."""
    facts: list[Fact]

    @property
    def profiles(self) -> list[Customer]:
        return [customer for customer in (self.fetched, self.imported) if customer]

    @property
    def customer(self) -> Customer | None:
        return self.fetched or self.imported


class People:
    def __init__(self, table: Table, retention: timedelta) -> None:
        self._table = table
        self._retention = retention

    def known(self, customer: str) -> Known:
        items = {item.key.sk: item for item in self._table.query(customer, layout.KNOWN)}
        imported, fetched = items.pop(layout.IMPORTED, None), items.pop(layout.FETCHED, None)
        return Known(
            imported.read(Customer) if imported else None,
            fetched.read(Customer) if fetched else None,
            _oldest_first(item.read(Fact) for item in items.values()),
        )

    def retired_facts(self, customer: str) -> list[Fact]:
        return _oldest_first(item.read(Fact) for item in self._table.query(customer, layout.RETIRED))

    def born_on(self, days: Collection[tuple[int, int]]) -> Iterator[Customer]:
        for month, day in days:
            keys = [item.key for item in self._table.query(layout.born(month, day), index="lists")]
            yield from (item.read(Customer) for item in self._table.get_many(keys).values())

    def message(self, customer: str, message_id: str) -> Message | None:
        return self.message_and_row(customer, message_id)[0]

    def message_and_row(
        self, customer: str, message_id: str, just_written: Mapping[Key, Put] | None = None
    ) -> tuple[Message | None, Item | None]:
        key = Key(customer, layout.MESSAGES + message_id)
        item = Item(just_written[key].typed()) if just_written and key in just_written else self._table.get(key)
        return next(self._kept([item] if item else []), None), item

    def messages(self, customer: str, ids: Iterable[str]) -> dict[str, Message]:
        items = self._table.get_many(Key(customer, layout.MESSAGES + message_id) for message_id in ids)
        return {message.id: message for message in self._kept(items.values())}

    def change_message(
        self, customer: str, message_id: str, to: Callable[[Message], Message], seen: Item | None = None
    ) -> Message | None:
        """For changes that the conversation row has no part in. Gives the message as it then is."""
        changed: list[Message] = []

        def row(message: Message | None) -> Put | None:
            changed[:] = [to(message)] if message else []
            return Rows(customer, self._retention).message(changed[0]) if changed and changed[0] != message else None

        self._table.change(Key(customer, layout.MESSAGES + message_id), Message, row, seen)
        return next(iter(changed), None)

    def latest(self, customer: str, limit: int) -> list[Message]:
        """The last few interactions, oldest first."""
        items = self._table.query(customer, index="timeline", newest_first=True, page=limit)
        return list(self._kept(islice(items, limit)))[::-1]

    def since(self, customer: str, moment: datetime | None) -> Iterator[Message]:
        start = sortable(moment) if moment else "0"
        return self._kept(self._table.query(customer, index="timeline", between=(start, "~")))

    def page(
        self, customer: str, *, cursor: str = "", limit: int = 100, newest_first: bool = False
    ) -> tuple[list[Message], str | None]:
        after = None
        if cursor:
            sk, at = cursor_parts(cursor, 2)
            after = Key(customer, sk).typed() | {"at": {"S": at}}
        query = self._table.query(customer, index="timeline", newest_first=newest_first, page=limit + 1, after=after)
        items = list(islice(query, limit + 1))
        last = items[limit - 1] if len(items) > limit else None
        return list(self._kept(items[:limit])), cursor_for(last.key.sk, last.text("at")) if last else None

    def turn(self, customer: str, job_id: str) -> Turn | None:
        return self.turns(customer, [job_id]).get(job_id)

    def turns(self, customer: str, job_ids: Iterable[str]) -> dict[str, Turn]:
        items = self._table.get_many(Key(customer, layout.TURNS + job_id) for job_id in job_ids)
        turns = {key.sk.removeprefix(layout.TURNS): item.read(Turn) for key, item in items.items()}
        return {job_id: turn for job_id, turn in turns.items() if self._is_kept(turn.at)}

    def all_turns(self, customer: str) -> list[Turn]:
        turns = (item.read(Turn) for item in self._table.query(customer, layout.TURNS))
        return sorted((turn for turn in turns if self._is_kept(turn.at)), key=lambda turn: turn.at)

    def all_messages(self, customer: str) -> list[Message]:
        """Notices to the owner and dashboard events included."""
        messages = self._kept(self._table.query(customer, layout.MESSAGES))
        return sorted(messages, key=lambda message: (message.at, message.stored_at))

    def records(self, customer: str, kind: str = "") -> list[Record]:
        items = self._table.query(customer, f"{layout.RECORDS}{kind}#" if kind else layout.RECORDS)
        return sorted((item.read(Record) for item in items), key=lambda record: record.created_at)

    def greetings(self, customer: str) -> list[Greeting]:
        return [item.read(Greeting) for item in self._table.query(customer, layout.GREETINGS)]

    def events(self, customer: str) -> list[RawEvent]:
        return [item.read(RawEvent) for item in self._table.query(customer, layout.EVENTS)]

    def drop_events(self, customer: str, *, about: str) -> None:
        """The raw events that may hold a message's words. That of its unsend holds none."""
        events = ((item.key, item.read(RawEvent)) for item in self._table.query(customer, layout.EVENTS))
        self._table.delete_many(
            [key for key, event in events if event.about == about and event.outcome != EventOutcome.UNSENT]
        )

    def _kept(self, items: Iterable[Item]) -> Iterator[Message]:
        return (message for item in items if self._is_kept((message := item.read(Message)).stored_at))

    def _is_kept(self, stored_at: datetime) -> bool:
        # A row's TTL was set under the retention of its day, which may have been longer.
        return self._table.now() < stored_at + self._retention


def _oldest_first(facts: Iterable[Fact]) -> list[Fact]:
    return sorted(facts, key=lambda fact: fact.created_at.timestamp() if fact.created_at else 0)
