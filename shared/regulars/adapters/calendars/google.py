"""A Google calendar that is shared with the business's service account.

Its events are listed, because Google's free-or-busy query cannot tell our own copies from the owner's events.
"""

import html
from collections.abc import Iterator
from datetime import UTC, date, datetime
from typing import Any
from urllib.parse import quote
from zoneinfo import ZoneInfo

from regulars.adapters.calendars.copies import copy_id, is_copy
from regulars.adapters.calendars.google_account import GoogleAccount
from regulars.adapters.calendars.requests import ask, new_deadline
from regulars.adapters.calendars.spans import MARGIN, moment_of, overlapping
from regulars.adapters.http import HttpResponse, Service, bearer
from regulars.adapters.payload import Payload
from regulars.domain.errors import Refused, ServiceError, Unavailable
from regulars.ports import Busy, Copy

_BASE_URL = "https://www.googleapis.com"
_FIELDS = "accessRole,nextPageToken,items(id,status,transparency,start,end,attendees(self,responseStatus))"
_PAGE_SIZE, _MOST_PAGES = 2500, 10
_WRITERS = ("writerWithoutPrivateAccess", "writer", "owner")
_RATE_LIMITS = ("rateLimitExceeded", "userRateLimitExceeded", "quotaExceeded")
_GONE = (404, 410)
_VERSION = "regularsVersion"


class GoogleCalendar:
    def __init__(
        self, service: Service, account: GoogleAccount, calendar_id: str, zone: ZoneInfo, base_url: str = ""
    ) -> None:
        self._service = service
        self._account = account
        self._zone = zone
        self._events = f"{base_url.rstrip('/') or _BASE_URL}/calendar/v3/calendars/{quote(calendar_id, safe='')}/events"

    def busy(self, window: Busy) -> list[Busy]:
        blocking = filter(_blocks, self._events_near(window))
        return overlapping((Busy(self._moment(each["start"]), self._moment(each["end"])) for each in blocking), window)

    def put(self, copy: Copy) -> None:
        deadline, event_id = new_deadline(), copy_id(copy.appointment_id)
        held = self._held(event_id, deadline)
        if held is None:
            self._require(self._send("POST", "", deadline, json=_event_of(copy) | {"id": event_id}))
        elif held["extendedProperties"]["private"][_VERSION].number <= copy.version:
            self._replace(held, _event_of(copy), deadline)  # A deleted event keeps its id, and this brings it back.

    def remove(self, appointment_id: str) -> None:
        deadline, event_id = new_deadline(), copy_id(appointment_id)
        if (held := self._held(event_id, deadline)) is None:
            self._page({"maxResults": 1}, deadline)  # A calendar that is not shared answers "not found" too.
            return
        if held["summary"] or held["description"]:  # Google keeps a deleted event's words, so they go first.
            kept = ("start", "end", "status", "extendedProperties")
            self._replace(held, {name: held[name].value for name in kept if name in held}, deadline)
        if (response := self._send("DELETE", f"/{event_id}", deadline)).status not in _GONE:
            self._require(response)

    def may_write(self) -> bool:
        return self._page({"maxResults": 1}, new_deadline())["accessRole"].text in _WRITERS

    def _events_near(self, window: Busy) -> Iterator[Payload]:
        deadline = new_deadline()
        query = {
            "timeMin": _stamp(window.start - MARGIN),
            "timeMax": _stamp(window.end + MARGIN),
            "singleEvents": "true",
            "maxResults": _PAGE_SIZE,
        }
        for _ in range(_MOST_PAGES):
            page = self._page(query, deadline)
            yield from page["items"]
            if not page["nextPageToken"]:
                return
            query["pageToken"] = page["nextPageToken"].text
        raise Refused(self._service.name, "it has too many events to read")

    def _page(self, query: dict[str, Any], deadline: float) -> Payload:
        page = self._require(self._send("GET", "", deadline, params=query | {"fields": _FIELDS}))
        if page["accessRole"].text not in ("reader", *_WRITERS):
            raise Refused(self._service.name, "the service account may not see its events", cause="account")
        return page

    def _held(self, event_id: str, deadline: float) -> Payload | None:
        response = self._send("GET", f"/{event_id}", deadline)
        return None if response.status in _GONE else self._require(response)

    def _replace(self, held: Payload, event: dict[str, Any], deadline: float) -> None:
        headers = {"If-Match": held["etag"].text} if held["etag"] else {}
        body = event | {"sequence": held["sequence"].number}
        self._require(self._send("PUT", f"/{held['id'].text}", deadline, headers, json=body))

    def _send(
        self, method: str, path: str, deadline: float, headers: dict[str, str] | None = None, **parts: Any
    ) -> HttpResponse:
        def send() -> HttpResponse:
            signed = bearer(self._account.token(self._service, deadline)) | (headers or {})
            return ask(self._service, method, self._events + path, deadline, headers=signed, **parts)

        if (response := send()).status != 401:
            return response
        self._account.forget_token()
        return send()

    def _require(self, response: HttpResponse) -> Payload:
        if not response.ok:
            raise _fault(response)
        return response.json

    def _moment(self, time: Payload) -> datetime:
        try:
            if time["date"]:
                return moment_of(date.fromisoformat(time["date"].text), self._zone)
            moment = datetime.fromisoformat(time["dateTime"].text)
            return moment_of(moment, self._zone if moment.tzinfo else ZoneInfo(time["timeZone"].text))
        except (ValueError, KeyError, OverflowError, OSError):
            raise Refused(self._service.name, "it holds an event that cannot be read") from None


def _blocks(event: Payload) -> bool:
    is_declined = any(guest["self"] and guest["responseStatus"].text == "declined" for guest in event["attendees"])
    is_free = event["status"].text == "cancelled" or event["transparency"].text == "transparent"
    return not (is_free or is_declined or is_copy(event["id"].text))


def _event_of(copy: Copy) -> dict[str, Any]:
    return {
        "status": "confirmed",
        "summary": copy.title,
        "description": html.escape(copy.note, quote=False),
        "start": {"dateTime": _stamp(copy.start)},
        "end": {"dateTime": _stamp(copy.end)},
        "extendedProperties": {"private": {_VERSION: str(copy.version)}},
    }


def _stamp(moment: datetime) -> str:
    return f"{moment.astimezone(UTC):%Y-%m-%dT%H:%M:%SZ}"


def _fault(response: HttpResponse) -> ServiceError:
    code = response.json["error"]["errors"].first["reason"].code
    if code in _RATE_LIMITS or response.status == 412:
        return Unavailable(response.service, response.reason(code))
    if response.status == 404:
        return response.account_fault(code, "its id is wrong, or it is not shared with the service account")
    if response.status == 403:
        return response.account_fault(code, "the service account may not do this, or the Calendar API is off")
    return response.fault(code)
