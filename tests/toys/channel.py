"""Pigeon, a made-up chat service with short messages. In the package it is `adapters/channels/pigeon.py`."""

import hmac
from datetime import datetime

from regulars.adapters.channels.entry import ChannelEntry, Connection, Webhook
from regulars.adapters.webhooks.signatures import SignedRequest, same
from regulars.domain.errors import BadSignature
from regulars.domain.events import Event
from regulars.ports import MessagePart
from regulars.settings import Settings

_URL = "https://pigeon.test"
_SECRET = b"breadcrumbs"  # A real channel takes its secret from the settings, and lists it in `needs`.


class Pigeon:
    idempotent = True

    def __init__(self, connection: Connection) -> None:
        from regulars.adapters.http import Service  # It imports httpx, which the webhook does without.

        self._service = Service("pigeon", connection.http)

    def send(self, part: MessagePart) -> str:
        reply = self._service.request("POST", f"{_URL}/notes", json={"key": part.key, "to": part.to, "text": part.text})
        if not reply.ok:
            raise reply.fault()
        return reply.json["id"].text

    def check(self) -> str:
        reply = self._service.request("GET", f"{_URL}/loft")
        if not reply.ok:
            raise reply.fault()
        return f"Flying from {reply.json['name'].text}"


def _read(request: SignedRequest, settings: Settings, now: datetime) -> list[Event]:
    if not same(request.headers.get("x-pigeon-ring", ""), hmac.digest(_SECRET, request.body, "sha256").hex()):
        raise BadSignature("X-Pigeon-Ring does not match.")
    note = request.json()
    sent = {"address": note["from"].text, "phone": note["phone"].text, "id": note["id"].text, "text": note["text"].text}
    return [Event(kind="message", channel="pigeon", raw=note.raw, **sent)]


CHANNEL = ChannelEntry(
    name="pigeon",
    label="Pigeon Post",
    sender=Pigeon,
    webhook=Webhook(path="pigeon", read=_read, acknowledgement=("text/plain", "coo")),
    limit=40,
    is_chat=True,
    has_window=True,
    stop_words=frozenset({"shoo"}),
)
