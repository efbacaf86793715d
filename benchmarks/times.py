"""How many ways of naming an appointment's day or time are read rightly, asked about, refused or read wrongly.

Usage: python benchmarks/times.py PATH

PATH is JSON Lines with `phrase`, `kind` (date or time) and the right `value`, said on Friday 1 March 2019.
"""

import argparse
import json
from collections import Counter
from collections.abc import Callable
from datetime import date, datetime, time
from functools import partial
from pathlib import Path
from zoneinfo import ZoneInfo

from regulars.domain.dates import Ambiguous, SeveralReadings, When, read_when, resolve

RIGHT_TARGET = 0.97
NOW = datetime(2019, 3, 1, 8, tzinfo=ZoneInfo("America/Los_Angeles"))
OPEN_HOURS = (time(8), time(20))


def _printed(when: When) -> str:
    if when.earliest or when.latest:
        return "a range"
    return " ".join([*map(str, when.days), *([f"{when.exact:%H:%M}"] if when.exact else [])])


def as_appointment(phrase: str, open_hours: tuple[time, time] | None) -> list[str]:
    found = read_when(phrase, NOW, locale="en_US", open_hours=open_hours)
    if found is None:
        return []
    return [_printed(when) for when in (found.readings if isinstance(found, Ambiguous) else [found])]


def as_deadline(phrase: str) -> list[str]:
    readings: list[date]
    try:
        readings = [resolve(phrase, NOW, ahead=True)]
    except SeveralReadings as unclear:
        readings = unclear.readings
    except ValueError:
        return []
    return [f"{due:%H:%M}" if isinstance(due, datetime) else str(due) for due in readings]


def outcome(readings: list[str], right: str) -> str:
    """A question that does not offer the right value counts as wrong."""
    if not readings:
        return "refused"
    if right not in readings:
        return "wrong"
    return "right" if len(readings) == 1 else "asked"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("path", type=Path)
    lines = parser.parse_args().path.read_text(encoding="utf-8").split("\n")
    rows = [json.loads(line) for line in lines if line.strip()]
    readers: dict[str, Callable[[str], list[str]]] = {
        "Appointments, open 08:00 to 20:00": partial(as_appointment, open_hours=OPEN_HOURS),
        "Appointments, hours unknown": partial(as_appointment, open_hours=None),
        "To-dos": as_deadline,
    }
    for name, reader in readers.items():
        counts = Counter(outcome(reader(row["phrase"]), row["value"]) for row in rows)
        share = counts["right"] / len(rows)
        verdict = "met" if share >= RIGHT_TARGET and not counts["wrong"] else "MISSED"
        figures = ", ".join(f"{counts[kind]} {kind}" for kind in ("right", "asked", "refused", "wrong"))
        print(f"{name}: {figures}; {share:.3f} (target {RIGHT_TARGET} and none wrong: {verdict})")


if __name__ == "__main__":
    main()
