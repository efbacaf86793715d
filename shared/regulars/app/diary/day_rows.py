"""The days that one transaction reads and writes."""

from collections.abc import Callable
from datetime import date

from regulars.adapters.store.conversations import Change
from regulars.adapters.store.diary import Diary, day_key, day_row
from regulars.adapters.store.table import ABSENT, Item, Key
from regulars.domain.diary import Block, Booked, Span, StaffDay


class DayRows:
    """A date is read once, so each write is conditional on the very row that was checked."""

    def __init__(self, diary: Diary, change: Change) -> None:
        self._diary = diary
        self._change = change
        self._items: dict[Key, Item] = {}
        self._dates: set[date] = set()

    def during(self, span: Span) -> list[StaffDay]:
        """With what this transaction has done to them so far."""
        self._read(span)
        days = {key: item.read(StaffDay) for key, item in self._items.items()}
        days |= {key: put.value for key, put in self._change.puts.items() if isinstance(put.value, StaffDay)}
        return list(days.values())

    def add(self, staff: str, span: Span, entry: Booked | Block) -> None:
        self._edit(staff, span, lambda day: day.adding(entry))

    def remove(self, staff: str, span: Span, entry_id: str) -> None:
        self._edit(staff, span, lambda day: day.without(entry_id))

    def _edit(self, staff: str, span: Span, edit: Callable[[StaffDay], StaffDay]) -> None:
        change = self._change
        days = {day.day: day for day in self.during(span) if day.staff == staff}
        for each in span.utc_dates:
            key, before = day_key(each, staff), days.get(each) or StaffDay(day=each, staff=staff)
            read_as = self._items[key].rev if key in self._items else ABSENT
            expect = change.puts[key].expect if key in change.puts else read_as
            if (after := edit(before)) != before:
                lapsed = [block.id for block in after.blocks if not block.stands(change.now)]
                change.put_shared(day_row(after.without(*lapsed), change.now, expect))

    def _read(self, span: Span) -> None:
        if unread := set(span.utc_dates) - self._dates:
            self._items |= {item.key: item for item in self._diary.day_items(span) if item.read(StaffDay).day in unread}
            self._dates |= unread
