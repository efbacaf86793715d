"""Replies that the owner has flagged. Each is a row of its customer, so erasing and linking carry it along."""

from datetime import datetime, timedelta

from regulars.adapters.store.layout import FETCHED, HEAD, IMPORTED, Rows
from regulars.adapters.store.lists import newest
from regulars.adapters.store.table import Key, Put, Table, sortable
from regulars.domain.base import Value
from regulars.domain.business import Example
from regulars.domain.business_state import BusinessState
from regulars.domain.conversation import Conversation
from regulars.domain.customers import Customer
from regulars.domain.personal import personal_in, without_personal

FLAGS = "F#"
MOST_EXAMPLES = 100
_LIST = "FLAGS"
_INDEX_LAG = timedelta(seconds=5)
_KEPT_WARM = timedelta(hours=1)  # A flag also ends with its retention, which no counter tells of.


class Flag(Value):
    id: str
    """Of the flagged reply."""
    asked: str
    reply: str
    better: str = ""
    note: str = ""
    at: datetime

    def as_example(self, names: list[str]) -> Example:
        """For other customers' prompts, so without this one's names, numbers and addresses."""
        finds = [find for text in (self.asked, self.reply, self.better) for find in personal_in(text)]
        everyone = [*names, *(find.text for find in finds if find.kind == "name")]
        asked, better = (without_personal(text, everyone, also=finds) for text in (self.asked, self.better))
        return Example(customer=asked, owner=better)


def flag_row(rows: Rows, flag: Flag) -> Put:
    index = {"list_pk": _LIST, "list_sk": sortable(flag.at)}
    return Put(rows.key(FLAGS + flag.id), flag, index, flag.at + rows.retention)


class Flags:
    def __init__(self, table: Table) -> None:
        self._table = table
        self._warm: tuple[int, datetime, list[Example]] | None = None

    def of(self, customer: str) -> list[Flag]:
        return sorted((item.read(Flag) for item in self._table.query(customer, FLAGS)), key=lambda flag: flag.at)

    def page(self, cursor: str, limit: int) -> tuple[list[tuple[str, Flag]], str]:
        """Newest first, each with its customer's key; and the cursor of the next page."""
        rows, following = newest(self._table, [_LIST], cursor, limit)
        return [(row.key.pk, row.read(Flag)) for row in rows], following

    def examples(self, shop: BusinessState) -> list[Example]:
        """The better replies, newest last."""
        if not shop.flags_changed:
            return []
        now, warm = self._table.now(), self._warm
        is_same = warm is not None and warm[0] == shop.flags_changed
        if warm and is_same and now < warm[1]:
            return warm[2]
        flags = [(key, flag) for key, flag in reversed(self.page("", MOST_EXAMPLES)[0]) if flag.better]
        names = self._names({key for key, _ in flags})
        examples = [flag.as_example(names[key]) for key, flag in flags]
        # The first read after a change may have come before the index had it, so it is soon made again.
        self._warm = shop.flags_changed, now + (_KEPT_WARM if is_same else _INDEX_LAG), examples
        return examples

    def _names(self, customers: set[str]) -> dict[str, list[str]]:
        kinds: dict[str, type[Conversation | Customer]] = {HEAD: Conversation, IMPORTED: Customer, FETCHED: Customer}
        names: dict[str, list[str]] = {customer: [] for customer in customers}
        for key, item in self._table.get_many(Key(customer, sk) for customer in customers for sk in kinds).items():
            row: Conversation | Customer = item.read(kinds[key.sk])
            names[key.pk].append(row.name)
        return names
