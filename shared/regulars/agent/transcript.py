"""The conversation so far and the time, as a prompt shows them."""

import re
from collections.abc import Sequence
from datetime import datetime
from zoneinfo import ZoneInfo

from regulars.domain.messages import Message

HISTORY_CHARACTERS = 800


def today(now: datetime, zone: ZoneInfo) -> str:
    return f"{now.astimezone(zone):%A %Y-%m-%d %H:%M}"


def transcript(history: Sequence[Message]) -> list[tuple[str, str]]:
    """The latest messages that fit the budget, oldest first."""
    lines: list[tuple[str, str]] = []
    room = HISTORY_CHARACTERS
    for message in reversed(history):
        text = re.sub(r"\s*https?://\S+", " (link)" if "link" in message.marks else "", message.in_full)
        text = text if len(text) <= 400 else f"{text[:200]} … {text[-200:]}"
        if (room := room - len(text) - 10) < 0:
            break
        lines.append(("Customer" if message.direction == "in" else "Us", text))
    return lines[::-1]
