"""Tries at the console's key, and sessions that were signed out. In the table, they hold across Lambda instances."""

from datetime import datetime, timedelta

from regulars.adapters.store.table import Key, Put, Table
from regulars.domain.base import Value, digest
from regulars.domain.errors import TooMuch

MOST_TRIES = 5
_MINUTES = 5


class _Tries(Value):
    count: int
    until: datetime


class _SignedOut(Value):
    at: datetime


class SignIns:
    """By network, so that a stranger's guesses lock out only the stranger."""

    def __init__(self, table: Table) -> None:
        self._table = table

    def count_try(self, network: str) -> None:
        """Called before the key is compared, so that guesses sent all at once are counted too. Raises TooMuch."""

        def counted(tries: _Tries | None) -> Put:
            tries = tries or _Tries(count=0, until=self._table.now() + timedelta(minutes=_MINUTES))
            if tries.count >= MOST_TRIES:
                raise TooMuch(f"Too many wrong keys. Try again in {_MINUTES} minutes.")
            return Put(_key(network), tries.replace(count=tries.count + 1), expires=tries.until)

        self._table.change(_key(network), _Tries, counted)

    def forget(self, network: str) -> None:
        self._table.delete_many([_key(network)])

    def end(self, session: str, *, until: datetime) -> None:
        """The row lasts until the session would have run out by itself."""
        self._table.write([Put(_session_key(session), _SignedOut(at=self._table.now()), expires=until)])

    def has_ended(self, session: str) -> bool:
        return self._table.get(_session_key(session)) is not None


def _session_key(session: str) -> Key:
    return Key(f"SIGN_IN#{digest(session)}", "SIGNED_OUT")


def _key(network: str) -> Key:
    return Key(f"SIGN_IN#{digest(network)}", "TRIES")
