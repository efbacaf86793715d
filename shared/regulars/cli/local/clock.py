"""REGULARS_NOW, across the several commands of one trial."""

import json
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from pathlib import Path

_ONE_SITTING = timedelta(hours=1)


def clock_start(wanted: datetime, data: Path) -> datetime:
    """Runs that name the same instant within an hour share one clock, so that time never goes back between them."""
    path, now = data / "clock.json", datetime.now(UTC)
    with suppress(OSError, ValueError, KeyError):
        last = json.loads(path.read_text())
        elapsed = now - datetime.fromisoformat(last["started"])
        if last["format"] == 1 and last["wanted"] == wanted.isoformat() and timedelta() <= elapsed < _ONE_SITTING:
            return wanted + elapsed
    path.write_text(json.dumps({"format": 1, "wanted": wanted.isoformat(), "started": now.isoformat()}))
    return wanted
