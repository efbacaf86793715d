"""A calendar on a CalDAV server, such as iCloud, Fastmail or Nextcloud."""

from datetime import UTC, datetime
from urllib.parse import unquote, urlsplit
from zoneinfo import ZoneInfo

from regulars.adapters.calendars.copies import copy_id
from regulars.adapters.calendars.discovery import find_calendar
from regulars.adapters.calendars.ical import busy_in, document_of, version_in
from regulars.adapters.calendars.requests import new_deadline
from regulars.adapters.calendars.spans import MARGIN
from regulars.adapters.calendars.webdav import XMLNS, Account, Resource
from regulars.domain.errors import Refused, Unavailable
from regulars.ports import Busy, Copy

# Series come whole and are expanded here, since servers differ in whether and how they do it.
_EVENTS = f"""<c:calendar-query {XMLNS}><d:prop><c:calendar-data/></d:prop>
<c:filter><c:comp-filter name="VCALENDAR"><c:comp-filter name="VEVENT">
<c:time-range start="{{start:%Y%m%dT%H%M%SZ}}" end="{{end:%Y%m%dT%H%M%SZ}}"/>
</c:comp-filter></c:comp-filter></c:filter></c:calendar-query>"""
_PRIVILEGES = f"<d:propfind {XMLNS}><d:prop><d:current-user-privilege-set/></d:prop></d:propfind>"
_WRITING = {"{DAV:}all", "{DAV:}write", "{DAV:}bind"}


class CalDav:
    def __init__(self, account: Account, calendar_name: str, zone: ZoneInfo) -> None:
        self._account = account
        self._calendar_name = calendar_name
        self._zone = zone
        self._name = account.service.name
        self._found = ""

    def busy(self, window: Busy) -> list[Busy]:
        deadline = new_deadline()
        query = _EVENTS.format(start=window.start.astimezone(UTC) - MARGIN, end=window.end.astimezone(UTC) + MARGIN)
        url = self._url(deadline)
        try:
            resources = self._account.query("REPORT", url, query, 1, deadline)
        except Refused:
            self._found = ""  # It may have moved.
            raise
        documents = [self._document(each) for each in resources if not _is_the_calendar(each, url)]
        return busy_in(self._name, documents, window, self._zone, deadline)

    def put(self, copy: Copy) -> None:
        deadline = new_deadline()
        url = self._url_of(copy.appointment_id, deadline)
        held = self._account.send("GET", url, deadline)
        if held.status in (404, 410):
            condition = {"If-None-Match": "*"}
        elif not held.ok:
            raise self._account.fault(held)
        elif version_in(held.content) > copy.version:
            return
        else:
            condition = _unchanged(held.headers.get("etag", ""))
        headers = {"Content-Type": "text/calendar; charset=utf-8"} | condition
        written = self._account.send(
            "PUT", url, deadline, headers=headers, content=document_of(copy, datetime.now(UTC))
        )
        if written.status == 412:
            raise Unavailable(self._name, "the copy changed while it was being written")
        if not written.ok:
            raise self._account.fault(written)

    def remove(self, appointment_id: str) -> None:
        deadline = new_deadline()
        response = self._account.send("DELETE", self._url_of(appointment_id, deadline), deadline)
        if not response.ok and response.status not in (404, 410):
            raise self._account.fault(response)

    def may_write(self) -> bool:
        deadline = new_deadline()
        found = self._account.query("PROPFIND", self._url(deadline), _PRIVILEGES, 0, deadline)
        granted = {right.tag for each in found for right in each.all("d:current-user-privilege-set/d:privilege/*")}
        return not granted or bool(granted & _WRITING)

    def _url(self, deadline: float) -> str:
        self._found = self._found or find_calendar(self._account, self._calendar_name, deadline)
        return self._found

    def _url_of(self, appointment_id: str, deadline: float) -> str:
        return f"{self._url(deadline)}{copy_id(appointment_id)}.ics"

    def _document(self, resource: Resource) -> bytes:
        if not (text := resource.text("c:calendar-data")):
            raise Refused(self._name, "it left some events out of its answer")
        return text.encode()


def _is_the_calendar(resource: Resource, url: str) -> bool:
    """A server may list the calendar among its events. With the status 507, that says the list was cut short."""
    paths = {unquote(urlsplit(each).path).rstrip("/") for each in (resource.url, url)}
    return len(paths) == 1 and " 507" not in resource.status


def _unchanged(etag: str) -> dict[str, str]:
    """A proxy that compresses the answer weakens its tag, and a weak tag never matches."""
    return {"If-Match": etag.removeprefix("W/").replace('-gzip"', '"')} if etag else {}
