"""From a platform's signed request to events. This runs in the webhook's cold start, so it imports no HTTP client."""

from collections.abc import Iterable, Mapping
from datetime import datetime

from regulars.adapters.webhooks import messenger, resend, signatures, twilio, whatsapp
from regulars.adapters.webhooks.payload import Payload, storable
from regulars.adapters.webhooks.signatures import SignedRequest
from regulars.domain.customers import MAX_ID_LENGTH
from regulars.domain.errors import BadInput, BadSignature, NotFound
from regulars.domain.events import Event
from regulars.settings import Settings

__all__ = ["SignedRequest", "handshake", "read_webhook"]

_META_OBJECTS = {"messenger": "page", "instagram": "instagram", "whatsapp": "whatsapp_business_account"}


def handshake(query: Mapping[str, str], settings: Settings) -> str:
    """The challenge to answer Meta's GET with, as plain text. Raises BadSignature."""
    token = settings.meta_verify_token
    if not (
        token and query.get("hub.mode") == "subscribe" and signatures.same(query.get("hub.verify_token", ""), token)
    ):
        raise BadSignature("hub.verify_token is not META_VERIFY_TOKEN, or hub.mode is not subscribe.")
    return storable(query.get("hub.challenge", ""))


def read_webhook(platform: str, request: SignedRequest, settings: Settings, now: datetime) -> list[Event]:
    """At least one event, each with a time, oldest first. Raises BadSignature or BadInput."""
    events: Iterable[Event]
    if platform == "sms":
        events = [twilio.read(request, settings)]
    elif platform == "resend":
        signatures.verify_resend(request, settings.resend_webhook_secret, now)
        events = [resend.read(_json(request))]
    elif platform in _META_OBJECTS:
        events = _from_meta(platform, request, settings)
    else:
        raise NotFound("There is no webhook for that platform.")
    timed = (_usable(event).replace(at=event.at or now) for event in events)
    return sorted(timed, key=lambda event: event.at or now)


def _from_meta(platform: str, request: SignedRequest, settings: Settings) -> list[Event]:
    secret = (settings.instagram_app_secret if platform == "instagram" else "") or settings.meta_app_secret
    signatures.verify_meta(request, secret)
    body = _json(request)
    if body["object"].text != _META_OBJECTS[platform]:
        reason = f"not a {platform} payload; check the callback URL"
        return [Event(kind="dropped", channel=platform, reason=reason, raw=body.raw)]
    events = whatsapp.read(body, settings) if platform == "whatsapp" else messenger.read(platform, body, settings)
    return list(events) or [Event(kind="dropped", channel=platform, reason="empty", raw=body.raw)]


def _json(request: SignedRequest) -> Payload:
    try:
        return Payload.parse(request.body)
    except ValueError:
        raise BadInput("The body is not JSON.") from None


def _usable(event: Event) -> Event:
    if len(event.address) > MAX_ID_LENGTH:
        return _dropped(event.replace(address=""), "the address is too long")
    if event.kind in ("dropped", "alert"):
        return event
    if not (event.address and event.id):
        return _dropped(event, "no address or no message id")
    if event.kind in ("message", "edit") and not (event.text.strip() or event.notes or event.attachments):
        return _dropped(event, "empty")
    return event


def _dropped(event: Event, reason: str) -> Event:
    kept = event.model_dump(include={"channel", "address", "phone", "id", "at", "raw"})
    return Event(kind="dropped", reason=reason, **kept)
