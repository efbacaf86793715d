"""A time zone's name, however it was typed."""

from functools import cache
from zoneinfo import available_timezones


def zone_named(text: str) -> str:
    """As the time zone database spells it, or "" when it has none such."""
    return _zones().get(text.strip().lower().replace(" ", "_"), "")


@cache
def _zones() -> dict[str, str]:
    return {name.lower(): name for name in available_timezones()}
