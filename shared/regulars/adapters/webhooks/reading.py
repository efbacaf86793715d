"""From a platform's signed request to events. This runs in the webhook's cold start, so it imports no HTTP client."""

from datetime import datetime

from regulars.adapters.channels.table import WEBHOOKS, channel_named
from regulars.adapters.webhooks.signatures import SignedRequest
from regulars.domain.customers import MAX_ID_LENGTH
from regulars.domain.errors import NotFound
from regulars.domain.events import Event
from regulars.settings import Settings


def read_webhook(path: str, request: SignedRequest, settings: Settings, now: datetime) -> list[Event]:
    """Events, each with a time, oldest first. Raises BadSignature or BadInput."""
    if path not in WEBHOOKS:
        raise NotFound("There is no webhook for that platform.")
    events = map(_vouched_for, WEBHOOKS[path].read(request, settings, now))
    timed = (_usable(event).replace(at=event.at or now) for event in events)
    return sorted(timed, key=lambda event: event.at or now)


def _vouched_for(event: Event) -> Event:
    """A number links its sender to a customer, so it is kept only from a channel that has proven it."""
    return event if channel_named(event.channel).vouches else event.replace(phone="")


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
