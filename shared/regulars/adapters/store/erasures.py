"""The marks of erasures. Like opt-outs they are kept by digest, apart from the person, and for good."""

from collections.abc import Iterable

from regulars.adapters.store.table import Key, Put, Table
from regulars.domain.base import digest
from regulars.domain.erasure import Erasure

ERASED = "ERASED"


def erasure_key(customer: str) -> Key:
    return Key(f"CONSENT#{digest('erased', customer)}", ERASED)


class Erasures:
    def __init__(self, table: Table) -> None:
        self._table = table

    def of(self, customers: Iterable[str]) -> dict[str, Erasure]:
        """By key, for those that have one."""
        keys = {erasure_key(customer): customer for customer in customers}
        return {keys[key]: item.read(Erasure) for key, item in self._table.get_many(keys).items()}

    def record(self, key: Key, erasure: Erasure) -> None:
        def merged(before: Erasure | None) -> Put | None:
            after = before.merged(erasure) if before else erasure
            return None if after == before else Put(key, after)

        self._table.change(key, Erasure, merged)
