"""Another party's JSON, read without trusting its shape. Vendors add fields and change types without notice."""

import json
import re
from collections.abc import Iterator
from datetime import UTC, datetime
from typing import Any, Self

_UNSTORABLE = re.compile("[\ud800-\udfff]")
_CODE = re.compile(r"[A-Za-z0-9_.]{1,60}")
_YEAR_5000_IN_SECONDS = 10**11


def storable(text: str) -> str:
    """Without NUL or half of a surrogate pair, which UTF-8 cannot hold."""
    return _UNSTORABLE.sub("\ufffd", text).replace("\0", "")


class Payload:
    """Any path can be followed. What is missing, or of another type, reads as empty."""

    def __init__(self, value: Any = None) -> None:
        self.value = value

    @classmethod
    def parse(cls, body: bytes) -> Self:
        """Raises ValueError for what is not JSON."""
        try:
            return cls(json.loads(body))
        except RecursionError:
            raise ValueError("nested too deeply") from None

    def __getitem__(self, key: str) -> "Payload":
        return Payload(self.value.get(key) if isinstance(self.value, dict) else None)

    def __contains__(self, key: str) -> bool:
        return self[key].value is not None

    def __iter__(self) -> Iterator["Payload"]:
        """A list's items. A lone value counts as a list of one."""
        if isinstance(self.value, list):
            return map(Payload, self.value)
        return iter([self] if self else [])

    def __bool__(self) -> bool:
        return bool(self.value)

    @property
    def first(self) -> "Payload":
        return next(iter(self), Payload())

    @property
    def text(self) -> str:
        return storable(str(self.value)) if type(self.value) in (str, int, float) else ""

    @property
    def code(self) -> str:
        """An error code or type name. Anything longer could quote a customer, so it may not reach a log."""
        return self.text if _CODE.fullmatch(self.text) else ""

    @property
    def number(self) -> int:
        whole = re.fullmatch(r"([0-9]{1,18})(\.[0-9]*)?", self.text)
        return int(whole[1]) if whole else 0

    @property
    def time(self) -> datetime | None:
        """From Unix seconds, Unix milliseconds or ISO 8601."""
        try:
            if number := self.number:
                return datetime.fromtimestamp(number if number < _YEAR_5000_IN_SECONDS else number / 1000, UTC)
            moment = datetime.fromisoformat(self.text)
            return moment.astimezone(UTC) if moment.tzinfo else moment.replace(tzinfo=UTC)
        except (ValueError, OverflowError, OSError):
            return None

    @property
    def raw(self) -> str:
        """As JSON in ASCII, which is storable whatever it holds."""
        try:
            return json.dumps(self.value, separators=(",", ":"))
        except RecursionError:
            return ""
