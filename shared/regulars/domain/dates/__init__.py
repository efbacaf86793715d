"""Days and times as people say them, read against the speaker's own now."""

from regulars.domain.dates.moments import AlreadyPassed, SeveralReadings, resolve
from regulars.domain.dates.periods import period
from regulars.domain.dates.when import Ambiguous, When, read_when

__all__ = ["AlreadyPassed", "Ambiguous", "SeveralReadings", "When", "period", "read_when", "resolve"]
