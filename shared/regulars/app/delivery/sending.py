"""Sends one message from the outbox: the same bytes on every try, and never twice."""

from collections.abc import Callable
from datetime import timedelta
from functools import partial

from regulars.adapters.store.conversations import Change
from regulars.adapters.store.table import Item
from regulars.app.customers.restrictions import safety_for
from regulars.app.delivery.outbox import outgoing, publish_message, queue, ways_to_owner
from regulars.app.delivery.statuses import marker, show_failure, with_part
from regulars.app.ops import outages
from regulars.app.turn.run_context import Finish, Shift, backoff
from regulars.domain.allergens import read_statements
from regulars.domain.base import digest
from regulars.domain.business import Business
from regulars.domain.candidates import Safety
from regulars.domain.consent import STOPPED, Consent, contact, contacts_of
from regulars.domain.conversation import Job, Need, Sending
from regulars.domain.diets import DIETS
from regulars.domain.errors import OutcomeUnknown, Refused, Unavailable
from regulars.domain.leaving import ALL_PAUSED, WINDOW_CLOSED, Cancel, Fail, Wait, obstacle
from regulars.domain.messages import Message, Status, turn_parts
from regulars.domain.shop import Shop
from regulars.ports import Channel, Parcel

MOST_TRIES = 12  # About half an hour.
DOUBT = timedelta(minutes=2)  # How long an echo or a status may take to settle an unknown outcome.


def send(shift: Shift, sending: Sending) -> Finish:
    app = shift.app
    message, row = app.store.people.message_and_row(shift.key, sending.id, shift.tenure.just_written)
    if message is None or message.status != "queued":
        return _finish(shift, message, sending.id)  # A runner died after recording the outcome.
    if sending.started == len(message.part_ids):
        return _end(shift, message, "unknown", "the runner stopped while it was being sent")
    channel = app.channels.get(message.channel)
    if channel is None:
        return _end(shift, message, "failed", f"{message.channel} is not set up")
    parts = [message.text] if message.template else channel.split(message.text)
    if len(message.part_ids) >= len(parts):
        return _end(shift, message, "sent")
    if sending.attempts > MOST_TRIES:  # Attempts are counted first, so this catches what kills a runner.
        return _end(shift, message, "failed", "the runner stopped each time that it tried this")

    shop, consent = _shop_and_consent(shift, message)
    if message.is_interaction and (stop := _check(shift, message, shop, consent)):
        return stop
    if (trouble := shop.resting(message.channel, app.now())) and not sending.insist:
        return _end(shift, message, "failed", trouble.reason, tell=False)
    try:
        return _hand_over(shift, message, row, channel, parts, shop)
    except OutcomeUnknown as error:
        return _end(shift, message, "unknown", error.reason)
    except Unavailable as error:
        return retry(shift, sending, error.reason, error.retry_after)
    except Refused as error:
        if error.cause == "opted_out":
            app.store.consents.record([contact(message.channel, message.address)], "stop", app.now())
            return _end(shift, message, "cancelled", STOPPED)
        if error.cause == "account":
            outages.report(app, message.channel, error, effect="Its messages wait in the console to be sent again.")
        reason = WINDOW_CLOSED if error.cause == "window_closed" else error.reason
        return _end(shift, message, "failed", reason, tell=error.cause != "account")


def retry(shift: Shift, sending: Sending, reason: str, after: float | None, *, nothing_left: bool = True) -> Finish:
    """Where it is not certain that nothing left, the mark stays, and the next try finds the outcome unknown."""
    is_last = nothing_left and sending.attempts >= MOST_TRIES
    if is_last and (message := shift.app.store.people.message(shift.key, sending.id)):
        return _end(shift, message, "failed", reason)

    def later(change: Change) -> None:
        change.conversation.update_sending(sending.id, due=change.now + backoff(sending.attempts, after))
        if nothing_left:
            change.conversation.update_sending(sending.id, started=None)

    return later


def _hand_over(
    shift: Shift, message: Message, row: Item | None, channel: Channel, parts: list[str], shop: Shop
) -> Finish:
    people = shift.app.store.people
    for part in range(len(message.part_ids), len(parts)):
        # With no idempotency key, the intent is on record first: a crash then means "unknown", not "again".
        if not channel.idempotent and not shift.tenure.write(partial(_start, shift, message, part)):
            return lambda change: None
        own = message.model_dump(include={"subject", "html", "reply_to", "unsubscribe_url", "template"})
        parcel = Parcel(
            key=marker(message.turn_id[:24] or shift.key, message.id, part),
            to=message.address,
            text=parts[part],
            template_language=message.template_language,
            template_values=message.template_values,
            **own,
        )
        platform_id = channel.send(parcel)

        def left(stored: Message, part: int = part, platform_id: str = platform_id) -> Message:
            if stored.status == "failed":  # The platform's word that it failed overtook its answer.
                return stored
            status = "sent" if part == len(parts) - 1 else stored.status
            if status == "sent" and not stored.is_interaction:  # No copy of a customer's words outlives their unsend.
                stored = stored.but(text="", subject="")
            return with_part(stored, part, platform_id).but(status=status, reason="")

        if (updated := people.change_message(shift.key, message.id, left, row)) is None or updated.status == "failed":
            return _finish(shift, None, message.id)
        message, row = updated, None
    outages.clear(shift.app, shop, message.channel)
    return _finish(shift, message, message.id)


def _start(shift: Shift, message: Message, part: int, change: Change) -> bool:
    """False if the owner has come in since the checks. The runner then looks again."""
    conversation = change.conversation
    is_owner_typing = not part and any(job.kind == "echo" and not job.attempts for job in conversation.inbox)
    if message.is_interaction and (is_owner_typing or conversation.pause != shift.conversation.pause):
        return False
    conversation.update_sending(message.id, started=part)
    return True


def _shop_and_consent(shift: Shift, message: Message) -> tuple[Shop, Consent]:
    store, here = shift.app.store, contact(message.channel, message.address)
    shop, consent, _ = store.shop.standing([here])
    if message.trigger != "birthday":
        return shop, consent
    profiles = store.people.known(shift.key).profiles
    others = store.consents.of(contacts_of(shift.conversation.ids, profiles)).values()
    withdrew = any(other.no_marketing for other in others) or not any(
        p.email_consent or p.phone_consent for p in profiles
    )
    stopped = any(other.stopped for other in others)
    return shop, consent.but(stopped=consent.stopped or stopped, no_marketing=consent.no_marketing or withdrew)


def _check(shift: Shift, message: Message, shop: Shop, consent: Consent) -> Finish | None:
    business = shift.app.store.shop.business(shop)
    match obstacle(message, shift.conversation, shop, business, consent, shift.app.now()):
        case Wait(until):
            return lambda change: change.conversation.update_sending(message.id, due=until, attempts=0)
        case Cancel(reason):
            return _end(shift, message, "cancelled", reason)
        case Fail(reason):
            return _end(shift, message, "failed", reason)
    if message.recommendations and not message.part_ids and not _still_true(shift, message, shop, business):
        return _write_again(shift, message)
    return None


def _still_true(shift: Shift, message: Message, shop: Shop, business: Business) -> bool:
    """Whether each product is still on sale at its price, and allowed by any allergy or diet that has come in since."""
    store, standing = shift.app.store, safety_for(shift.app, shift.tenure.stored, business)
    unread = store.people.messages(shift.key, shift.conversation.unread())
    said = [read_statements(waiting.words) for waiting in unread.values()]
    bans = {*standing.bans, *(stated.ban for each in said for stated in each.allergies)} - set(message.avoids)
    diets = {*standing.diets, *(stated.ban for each in said for stated in each.diets)} - set(message.avoids)
    new_diets = tuple(diet for diet in DIETS if diet in diets)
    safety, catalog = Safety(tuple(bans), standing.no_concern, diets=new_diets), store.shop.catalog(shop)
    products = [(catalog.get(item.id), item.price) for item in message.recommendations]
    return all(product and product.price == price and not safety.why_not(product) for product, price in products)


def _write_again(shift: Shift, message: Message) -> Finish:
    turn = shift.app.store.people.turn(shift.key, turn_parts(message.turn_id)[1])
    if turn is None:
        return _end(shift, message, "failed", "a product in it has changed")

    def again(change: Change) -> None:
        at = change.now
        if message.trigger == "birthday":
            year = str(message.not_after and (message.not_after - timedelta(hours=1)).year)
            jobs = [Job(id=turn.job_ids[0], kind="birthday", thread=turn.thread, about=year, at=at, due=at)]
        else:
            jobs = [Job(id=job_id, kind="message", thread=turn.thread, at=at, due=at) for job_id in turn.job_ids]
        change.conversation.stop_sending(message.id)
        change.conversation.bring_back(jobs, at, version=turn.version + 1, not_after=message.not_after)
        change.put(change.rows.message(message.but(status="cancelled", reason="a product in it has changed")))
        change.put(change.rows.turn(turn.but(status="pending")))

    return again


def _end(shift: Shift, message: Message, status: Status, reason: str = "", *, tell: bool = True) -> Finish:
    sending = shift.conversation.sending(message.id)

    def ended(stored: Message) -> Message:
        has_left = status == "unknown" and sending and sending.started != len(stored.part_ids)  # Its echo was quicker.
        return stored.but(status=status, reason=reason) if stored.status == "queued" and not has_left else stored

    stored = shift.app.store.people.change_message(shift.key, message.id, ended)
    if status == "failed":
        shift.app.count("FailedSends")
    return _finish(shift, stored, message.id, tell=tell)


def _finish(shift: Shift, message: Message | None, message_id: str, *, tell: bool = True) -> Finish:
    """What the conversation makes of a send's recorded outcome."""
    if message and message.status == "sent" and message.is_interaction:
        shift.tally("messages_out")
        shift.tally("booking_links", "link" in message.marks)
    outcomes: dict[str, Callable[[Change, Message], None]] = {
        "sent": partial(_sent, shift),
        "unknown": _doubt,
        "failed": lambda change, failed: _failed(shift, change, failed, tell),
    }

    def finish(change: Change) -> None:
        if not change.conversation.sending(message_id) or (message and message.status == "queued"):
            return
        change.conversation.stop_sending(message_id)
        if message and message.status in outcomes:
            outcomes[message.status](change, message)
        elif message and message.status == "cancelled" and message.reason == ALL_PAUSED:
            change.conversation.need(Need(kind="unanswered", id=message.turn_id, at=change.now, text=message.reason))

    return finish


def _sent(shift: Shift, change: Change, message: Message) -> None:
    change.conversation.marks |= dict.fromkeys(message.marks, change.now)
    change.conversation.settle(message.id, "unknown_send", "failed_send")
    change.conversation.consume([job for job in change.conversation.inbox if job.about == message.id])
    if message.is_interaction:
        publish_message(shift.app, change, message)


def _doubt(change: Change, message: Message) -> None:
    if message.is_interaction:
        job_id = digest("doubt", message.id)
        change.conversation.add(Job(id=job_id, kind="doubt", about=message.id, at=change.now, due=change.now + DOUBT))


def _failed(shift: Shift, change: Change, message: Message, tell: bool) -> None:
    show_failure(shift.app, change, message, tell=tell)
    ways = ways_to_owner(shift.app.settings)
    if message.trigger == "notice" and message.channel in list(ways)[:-1]:  # Try the next way to reach the owner.
        channel = list(ways)[list(ways).index(message.channel) + 1]
        same = {"trigger": "notice", "text": message.text, "subject": message.subject}
        queue(change, outgoing(change, digest(message.id, channel), channel=channel, address=ways[channel], **same))
