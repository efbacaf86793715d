"""What each event from a platform's webhook causes."""

from collections.abc import Iterable
from datetime import timedelta

from regulars.adapters.store.conversations import AlreadyDone, Change, Stored
from regulars.adapters.store.table import ABSENT
from regulars.app.app import App
from regulars.app.customers.identity import link, sender_of
from regulars.app.delivery import statuses
from regulars.app.delivery.outbox import notify_once
from regulars.app.inbound.receive import add_job, receive
from regulars.app.log import logger
from regulars.app.owner import held_replies
from regulars.app.waking import change_and_wake, wake
from regulars.domain.base import digest
from regulars.domain.consent import contact
from regulars.domain.conversation import MAX_WAITING, Job
from regulars.domain.erasure import Erasure
from regulars.domain.events import Event, RawEvent
from regulars.domain.messages import MAX_TEXT, Message
from regulars.domain.opt_outs import asks_to_stop_outreach, read_change

MAX_ATTACHMENTS = 10
_MAX_RAW = 50_000
_ERASED = "about someone who was erased"


def take_events(app: App, events: Iterable[Event]) -> None:
    """On a failure the platform delivers the whole POST again, and what was stored is then a duplicate."""
    for event in events:
        customer, outcome = _take(app, event)
        now = app.now()
        partition = customer or f"EVENTS#{now.date()}"
        # Only a customer's rows can be exported and erased, so no payload is kept anywhere else.
        # Nor is a duplicate's, since an unsent text must not come back with it.
        raw = event.raw[:_MAX_RAW] if customer and outcome != "duplicate" else ""
        kept = RawEvent(
            channel=event.channel, about=_id_of(event) if customer else "", outcome=outcome, raw=raw, at=now
        )
        keep = timedelta(days=app.settings.raw_event_days)
        app.store.table.write([app.store.conversations.rows(partition).event(kept, keep)])
        logger.info("Event", extra={"customer": customer, "channel": event.channel, "outcome": outcome})


def _take(app: App, event: Event) -> tuple[str, str]:
    """Gives the key of the customer that it concerns, if there is one, and what became of it."""
    if event.kind == "alert":
        notify_once(app, digest(event.raw), f"Regulars: a notice from {event.channel}", event.reason)
        return "", "alert"
    if event.kind == "status" or (event.kind == "echo" and event.marker):
        return statuses.apply(app, event)
    if not event.address:
        return "", event.reason or "no sender"
    if event.kind == "renumbered":
        known = app.store.conversations.find(f"{event.channel}:{event.previous_address}")
        if known is None:
            return "", "renumbered a stranger"
        return link(app, known, f"{event.channel}:{event.address}").key, "renumbered"

    event = event.replace(kind=event.overheard or event.kind)
    by_number = [f"sms:{event.phone}"] if event.phone else []
    found, erasure = app.store.conversations.find_with_erasure(f"{event.channel}:{event.address}", by_number)
    if erasure and _is_late(event, erasure, found):
        return "", _ERASED
    if event.kind == "dropped":
        return found.key if found and not found.conversation.erasing else "", event.reason or "no sender"
    return _take_words(app, event, sender_of(app, event, found))


def _is_late(event: Event, erasure: Erasure, found: Stored | None) -> bool:
    """Only a new message of their own makes an erased person a customer again."""
    if erasure.covers(_id_of(event), event.at):
        return True
    # A reaction or a receipt does not say which message it is about.
    return erasure.at is not None and (event.kind == "dropped" or (found is None and event.kind != "message"))


def _take_words(app: App, event: Event, stored: Stored) -> tuple[str, str]:
    message = _message(app, event)
    if event.kind == "echo":
        echo = message.replace(
            direction="out", trigger="owner", status="sent", approved=event.by_owner, given_id=event.id
        )
        job = Job(id=message.id, kind="echo", echo=echo.replace(attachments=()), at=echo.stored_at, due=echo.stored_at)
        change_and_wake(app, stored, lambda change: change.conversation.add(job))
        return stored.key, "echo"
    if event.kind == "unsend" or (event.kind == "edit" and app.store.people.message(stored.key, message.id)):
        is_unsent = event.kind == "unsend"
        return stored.key, change_and_wake(app, stored, lambda change: _revise(app, change, message, is_unsent))
    if event.overheard:
        return stored.key, _overhear(app, stored, message.replace(status="dropped", reason=event.reason))
    return stored.key, receive(app, stored, message, name=event.name, told=event.consent or None)


def _overhear(app: App, stored: Stored, message: Message) -> str:
    """Another app answers it. An allergy or a STOP in it counts here all the same."""
    wish = read_change(message.text, message.channel)
    if wish is None and asks_to_stop_outreach(message.text):
        wish = "no_marketing"
    if wish and wish != "start" and not app.store.people.message(stored.key, message.id):
        app.store.consents.record([contact(message.channel, message.address)], wish, message.at)

    def keep(change: Change) -> None:
        change.put(change.rows.message(message, ABSENT))
        change.conversation.show(message)
        if len(change.conversation.inbox) < 2 * MAX_WAITING:
            change.conversation.add(Job(id=message.id, kind="reread", about=message.id, at=change.now, due=change.now))

    try:
        change_and_wake(app, stored, keep)
    except AlreadyDone:
        wake(app, stored)  # The first delivery may have died before its wake.
        return "duplicate"
    return message.reason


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
        new = (old or revision).replace(text="", notes=(), attachments=(), seen=(), status="unsent")
    else:
        new = (old or revision).replace(text=revision.text, edited_at=revision.at)
    change.put(change.rows.message(new))
    if old and conversation.preview == old.text[:80]:
        conversation.preview = new.text[:80]
    if old and old.text and is_unsent:
        conversation.needs = [need.replace(text=need.text.replace(old.text[:500], "")) for need in conversation.needs]
    draft = conversation.held.get(new.thread)
    if draft and any(job.id == new.id for job in draft.jobs):
        held_replies.drop(app, change, new.thread, "the customer changed their message")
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
