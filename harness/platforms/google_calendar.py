"""Google's token endpoint and the Calendar API's events, after its reference and its guides to errors and versions.

It holds single events only: that is how Google gives a series to a client that asks for `singleEvents`.
"""

import json
import re
from base64 import urlsafe_b64decode
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from functools import cache
from urllib.parse import parse_qsl

import httpx
from cryptography.exceptions import InvalidSignature
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import padding, rsa

from harness.platforms.world import Error, token_of

EMAIL = "diary@shop.iam.gserviceaccount.com"
_SCOPES = {"https://www.googleapis.com/auth/calendar", "https://www.googleapis.com/auth/calendar.events"}
_HOUR = 3600


@cache
def _private_key(name):
    return rsa.generate_private_key(public_exponent=65537, key_size=2048)


def key_file(name="known"):
    """The key that an owner downloads. Google knows none by another name."""
    encoding, form = serialization.Encoding.PEM, serialization.PrivateFormat.PKCS8
    pem = _private_key(name).private_bytes(encoding, form, serialization.NoEncryption()).decode()
    return json.dumps({"type": "service_account", "client_email": EMAIL, "private_key": pem}, indent=2)


@dataclass
class SharedCalendar:
    role: str = "writer"
    events: dict = field(default_factory=dict)
    """By id. A deleted one stays, with all its words, as `cancelled`."""

    def add(self, start, end, **more):
        """Dates make an all-day event."""
        key = "dateTime" if "T" in start else "date"
        event = {"id": f"event{len(self.events)}", "status": "confirmed", "start": {key: start}, "end": {key: end}}
        self.events[event["id"]] = event | more

    @property
    def shown(self):
        return [event for event in self.events.values() if event["status"] != "cancelled"]


@dataclass
class Google:
    calendars: dict = field(default_factory=dict)
    """Those shared with the service account, by id."""
    tokens: dict = field(default_factory=dict)
    """When each expires."""
    page_size: int = 2500
    """Google may give fewer events than were asked for."""

    def share(self, calendar_id, role="writer"):
        self.calendars[calendar_id] = SharedCalendar(role)
        return self.calendars[calendar_id]


def token(world, request):
    form = dict(parse_qsl(request.content.decode()))
    if form.get("grant_type") != "urn:ietf:params:oauth:grant-type:jwt-bearer":
        return httpx.Response(400, json={"error": "unsupported_grant_type"})
    if not _is_valid(form["assertion"], world.now().timestamp()):
        return httpx.Response(400, json={"error": "invalid_grant", "error_description": "Invalid JWT Signature."})
    issued = world.new_id("ya29.")
    world.google.tokens[issued] = world.now() + timedelta(seconds=_HOUR)
    return {"access_token": issued, "token_type": "Bearer", "expires_in": _HOUR}


def _is_valid(assertion, now):
    header, claim, signature = (urlsafe_b64decode(part + "==") for part in assertion.split("."))
    signed = assertion.rpartition(".")[0].encode()
    try:
        _private_key("known").public_key().verify(signature, signed, padding.PKCS1v15(), hashes.SHA256())
    except InvalidSignature:
        return False
    claim = json.loads(claim)
    is_addressed = (claim["iss"], claim["aud"]) == (EMAIL, "https://oauth2.googleapis.com/token")
    is_current = claim["iat"] - 300 <= now < claim["exp"] <= claim["iat"] + _HOUR
    return json.loads(header)["alg"] == "RS256" and is_addressed and is_current and claim["scope"] in _SCOPES


def events(world, request):
    if world.google.tokens.get(token_of(request), world.now()) <= world.now():
        raise Error(401, "authError")
    calendar_id, _, event_id = request.url.path.removeprefix("/calendar/v3/calendars/").partition("/events")
    if not (calendar := world.google.calendars.get(calendar_id)):
        raise Error(404, "notFound")
    if request.method != "GET" and calendar.role not in ("writer", "owner"):
        raise Error(403, "requiredAccessLevel")
    if event_id:
        return _one_event(world, calendar, event_id[1:], request)
    if request.method == "GET":
        return _list(calendar, request.url.params, world.google.page_size)
    event = json.loads(request.content)
    if not re.fullmatch("[a-v0-9]{5,1024}", event["id"]):
        raise Error(400, "invalid")
    if event["id"] in calendar.events:
        raise Error(409, "duplicate")
    return _store(world, calendar, event)


def _one_event(world, calendar, event_id, request):
    if not (held := calendar.events.get(event_id)):
        raise Error(404, "notFound")
    if request.method == "GET":
        return held
    if request.headers.get("if-match", held["etag"]) != held["etag"]:
        raise Error(412, "conditionNotMet")
    if request.method == "PUT":
        return _store(world, calendar, json.loads(request.content) | {"id": event_id})
    if held["status"] == "cancelled":
        raise Error(410, "deleted")
    _store(world, calendar, held | {"status": "cancelled"})
    return httpx.Response(204)


def _store(world, calendar, event):
    if "attendees" in event:
        raise Error(403, "forbiddenForServiceAccounts")
    if _moment(event["end"]) < _moment(event["start"]):
        raise Error(400, "timeRangeEmpty")
    calendar.events[event["id"]] = {"status": "confirmed", "sequence": 0} | event | {"etag": f'"{world.new_id("")}"'}
    return calendar.events[event["id"]]


def _list(calendar, query, page_size):
    found = calendar.shown if calendar.role != "freeBusyReader" else []
    if "timeMin" in query:
        assert query["singleEvents"] == "true", "without it, a series comes as its first event and a rule"
        after, before = (datetime.fromisoformat(query[name]) for name in ("timeMin", "timeMax"))
        found = [event for event in found if _moment(event["end"]) > after and _moment(event["start"]) < before]
    first = int(query.get("pageToken", 0))
    last = first + min(int(query.get("maxResults", 250)), page_size)
    more = {"nextPageToken": str(last)} if last < len(found) else {}
    return {"accessRole": calendar.role, "items": found[first:last]} | more


def _moment(time):
    return datetime.fromisoformat(time.get("dateTime") or f"{time['date']}T00:00Z").astimezone(UTC)
