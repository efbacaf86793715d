"""A calendar's private iCal address, which can only be read."""

from dataclasses import dataclass, field
from zoneinfo import ZoneInfo

from regulars.adapters.calendars.ical import busy_in
from regulars.adapters.calendars.requests import ask, follow, new_deadline
from regulars.adapters.http import Service
from regulars.domain.calendar_settings import is_private
from regulars.ports import Busy


@dataclass(frozen=True)
class ICalAddress:
    service: Service
    url: str = field(repr=False)
    zone: ZoneInfo

    def busy(self, window: Busy) -> list[Busy]:
        deadline = new_deadline()
        _, response = follow(lambda url: ask(self.service, "GET", url, deadline), self.url, self._may_go)
        if response.status in (401, 403, 404, 410):
            raise response.account_fault("", "the address is wrong or was reset")
        if not response.ok:
            raise response.fault()
        return busy_in(self.service.name, [response.content], window, self.zone, deadline)

    def _may_go(self, url: str) -> bool:
        return is_private(url) and url.startswith(("https:", self.url.partition(":")[0] + ":"))
