"""What each event from a platform's webhook causes."""

from collections.abc import Iterable
from contextlib import suppress
from datetime import timedelta

from regulars.adapters.store import layout
from regulars.adapters.store.conversations import Change
from regulars.app import deliveries, held
from regulars.app.app import App
from regulars.app.identity import link, sender_of
from regulars.app.log import logger
from regulars.app.outbox import notify_once
from regulars.app.receive import add_job, receive
from regulars.app.waking import change_and_wake
from regulars.domain.base import digest
from regulars.domain.conversation import Job
from regulars.domain.errors import NotFound
from regulars.domain.events import Event, RawEvent
from regulars.domain.messages import MAX_TEXT, Message

MAX_ATTACHMENTS = 10
_MAX_RAW = 50_000


def take_events(app: App, events: Iterable[Event]) -> None:
    """On a failure the platform delivers the whole POST again, and what was stored is then a duplicate."""
    for event in events:
        customer, outcome = _take(app, event)
        now = app.now()
        partition = customer or f"EVENTS#{now.date()}"
        raw = "" if outcome == "duplicate" else event.raw[:_MAX_RAW]  # An unsent text must not come back with it.
        kept = RawEvent(channel=event.channel, about=_id_of(event), outcome=outcome, raw=raw, at=now)
        keep = timedelta(days=app.settings.raw_event_days)
        app.store.table.write([app.store.conversations.rows(partition).event(kept, keep)])
        logger.info("Event", extra={"customer": customer, "channel": event.channel, "outcome": outcome})


def _take(app: App, event: Event) -> tuple[str, str]:
    """Gives the key of the customer that it concerns, and what became of it."""
    conversations, sender = app.store.conversations, f"{event.channel}:{event.address}"
    if event.kind == "alert":
        notify_once(app, digest(event.raw), f"Regulars: a notice from {event.channel}", event.reason)
        return "", "alert"
    if event.kind == "status" or (event.kind == "echo" and event.marker):
        return deliveries.apply(app, event)
    if event.kind == "dropped" or not event.address:
        stored = conversations.find(sender) if event.address else None
        return stored.key if stored else layout.key_of(sender) if event.address else "", event.reason or "no sender"
    if event.kind == "renumbered":
        with suppress(NotFound):
            return link(app, conversations.get(f"{event.channel}:{event.previous_address}"), sender).key, "renumbered"
        return layout.key_of(sender), "renumbered a stranger"

    stored = sender_of(app, event)
    message = _message(app, event)
    if event.kind == "echo":
        echo = message.but(direction="out", trigger="owner", status="sent", approved=event.by_owner, given_id=event.id)
        job = Job(id=message.id, kind="echo", echo=echo.but(attachments=()), at=echo.stored_at, due=echo.stored_at)
        change_and_wake(app, stored, lambda change: change.conversation.add(job))
        return stored.key, "echo"
    if event.kind == "unsend" or (event.kind == "edit" and app.store.people.message(stored.key, message.id)):
        is_unsent = event.kind == "unsend"
        return stored.key, change_and_wake(app, stored, lambda change: _revise(app, change, message, is_unsent))
    return stored.key, receive(app, stored, message, name=event.name, told=event.consent or None)


def _id_of(event: Event) -> str:
    return digest(event.channel, event.id or event.raw)


def _message(app: App, event: Event) -> Message:
    now = app.now()
    return Message(
        id=_id_of(event),
        direction="in",
        channel=event.channel,
        address=event.phone or event.address,
        thread=event.channel,
        text=event.text[:MAX_TEXT],
        notes=tuple(note[:300] for note in event.notes[:MAX_ATTACHMENTS]),
        attachments=event.attachments[:MAX_ATTACHMENTS],
        source=event.source[:200],
        status="received",
        at=min(event.at or now, now),
        stored_at=now,
    )


def _revise(app: App, change: Change, revision: Message, is_unsent: bool) -> str:
    """An edit or an unsend. A reply that has not left is written anew, or not at all."""
    conversation = change.conversation
    old = app.store.people.message(change.rows.customer, revision.id)
    if old and (old.status == "unsent" or not (is_unsent or _is_newer(revision, old))):
        return "duplicate"
    if is_unsent:  # Where the unsend overtook its message, this row makes that a duplicate.
        new = (old or revision).but(text="", notes=(), attachments=(), seen=(), status="unsent")
    else:
        new = (old or revision).but(text=revision.text, edited_at=revision.at)
    change.put(change.rows.message(new))
    if old and conversation.preview == old.text[:80]:
        conversation.preview = new.text[:80]
    if old and old.text and is_unsent:
        conversation.needs = [need.but(text=need.text.replace(old.text[:500], "")) for need in conversation.needs]
    draft = conversation.held.get(new.thread)
    if draft and any(job.id == new.id for job in draft.jobs):
        held.drop(app, change, new.thread, "the customer changed their message")
        conversation.bring_back(list(draft.jobs), change.now, version=draft.version + 1)
    waiting = [job for job in conversation.inbox if job.id == new.id and job.kind == "message"]
    if is_unsent:
        conversation.consume(waiting)
    elif waiting:
        conversation.update(waiting, edits=waiting[0].edits + 1)
        add_job(app, change, new)
    again = digest("reread", new.id, new.text)
    conversation.add(Job(id=again, kind="reread", about=new.id, at=change.now, due=change.now))
    return "unsent" if is_unsent else "edited"


def _is_newer(revision: Message, old: Message) -> bool:
    return revision.text != old.text and (old.edited_at is None or revision.at >= old.edited_at)
