"""Takes a customer's message in: one conditional write, then a wake."""

import secrets
from datetime import timedelta

from regulars.adapters.store.conversations import AlreadyDone, Change, Stored
from regulars.adapters.store.table import ABSENT
from regulars.app.app import App
from regulars.app.delivery.outbox import publish_message
from regulars.app.waking import change_and_wake, wake
from regulars.domain import consent
from regulars.domain.base import digest
from regulars.domain.conversation import MAX_WAITING, Job, OwnerTask
from regulars.domain.errors import NotFound, TooMuch
from regulars.domain.messages import API, Message, turn_id
from regulars.domain.opt_outs import asks_to_stop_outreach, read_change

FLOOD = "too many messages at once"


def receive_json(app: App, *, user_id: str, text: str, message_id: str = "", thread_id: str = "") -> str:
    """Gives the id of the turn that answers it. The same `message_id` again gives the same turn."""
    now = app.now()
    message = Message(
        id=digest(API, message_id or secrets.token_hex()),
        given_id=message_id,
        direction="in",
        channel=API,
        address=user_id,
        thread=thread_named(thread_id),
        text=text,
        status="received",
        at=now,
        stored_at=now,
    )
    found, erasure = app.store.conversations.find_with_erasure(user_id, [])
    if erasure and erasure.covers(message.id, None):
        raise NotFound("That message was erased with its sender. A new one needs a new message_id.")
    stored = found or app.store.conversations.find_or_start(user_id)
    receive(app, stored, message)
    return turn_id(stored.key, message.id)


def thread_named(thread_id: str) -> str:
    return f"{API}:{digest(thread_id)[:12]}" if thread_id else API


def receive(app: App, stored: Stored, message: Message, *, name: str = "", told: consent.Change | None = None) -> str:
    """Gives what became of it: `stored`, `duplicate`, or why it is dropped.

    `told` is a change of consent that the platform has reported, and so has confirmed, itself.
    """
    message = _register_consent(app, stored, message, told)

    def store(change: Change) -> str:
        conversation, settings = change.conversation, app.settings
        kept = message
        is_flood = conversation.count_message(change.now) > settings.messages_per_minute
        if is_flood or len(conversation.inbox) >= MAX_WAITING:
            if message.channel == API and message.trigger != "consent":
                raise TooMuch(
                    f"A customer can send {settings.messages_per_minute} messages a minute. Try again shortly."
                )
            kept = message.replace(status="dropped", reason=FLOOD)
        elif message.at + consent.WINDOW < change.now:
            kept = message.replace(status="dropped", reason="older than 24 hours")
        conversation.name = conversation.name or name[:100]
        conversation.show(kept)
        if kept.status == "dropped":
            conversation.settle(None, "unanswered")
            conversation.add_task(OwnerTask(kind="unanswered", id=kept.id, at=change.now, text=kept.reason))
            if len(conversation.inbox) < 2 * MAX_WAITING:  # No reply, but an allergy in it must still register.
                conversation.add(Job(id=kept.id, kind="reread", about=kept.id, at=change.now, due=change.now))
        else:
            kept = kept.replace(turn_id=turn_id(change.rows.customer, kept.id))
            conversation.heard[kept.channel] = max(kept.at, conversation.heard.get(kept.channel, kept.at))
            conversation.index_from(kept)
            add_job(app, change, kept)
            publish_message(app, change, kept)
        change.put(change.rows.message(kept, ABSENT))
        return kept.reason or "stored"

    try:
        return change_and_wake(app, stored, store)
    except TooMuch:
        if app.store.people.message(stored.key, message.id) is None:
            raise
    except AlreadyDone:
        wake(app, stored)  # The first delivery may have died before its wake.
    return "duplicate"


def add_job(app: App, change: Change, message: Message) -> None:
    now, settings = change.now, app.settings
    job = Job(id=message.id, kind="message", thread=message.thread, at=now, due=now, alone=message.trigger == "consent")
    if job.in_bursts:
        quiet, longest = timedelta(seconds=settings.batch_seconds), timedelta(seconds=settings.batch_longest_seconds)
        change.conversation.add_to_burst(job, quiet=quiet, longest=longest)
    else:
        change.conversation.add(job)


def _register_consent(app: App, stored: Stored, message: Message, told: consent.Change | None) -> Message:
    """A STOP holds from the moment it arrives, before anything that is queued can leave."""
    change = told or read_change(message.words, message.channel)
    is_sms_yes = message.channel == "sms" and message.words.strip().lower() == "yes"
    stops_outreach = not change and asks_to_stop_outreach(message.words)
    if not (change or is_sms_yes or stops_outreach) or app.store.people.message(stored.key, message.id):
        return message
    here = consent.contact(message.channel, message.address)
    # On WhatsApp one sender has two names: a number, and an id.
    same = [name for name in stored.conversation.ids if message.channel == "whatsapp" and name.startswith("whatsapp:")]
    if stops_outreach:  # There is more in it, so it is answered like any other, and that reply confirms this.
        app.store.consents.record([here, *same], "no_marketing", message.at)
        return message.replace(consent="no_marketing")
    if change in (None, "start"):
        before = app.store.consents.of([here])[here]
        if not (before.stopped or (change and before.no_marketing)):
            return message
    change = change or "start"
    app.store.consents.record([here, *same], change, message.at)
    is_ours_to_confirm = not told or message.channel != "sms"
    return message.replace(trigger="consent", consent=change if is_ours_to_confirm else "")
