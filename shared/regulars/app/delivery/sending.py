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
from regulars.app.turn.run_context import Finish, RunContext, backoff
from regulars.domain.allergens import read_statements
from regulars.domain.base import digest
from regulars.domain.business import Business
from regulars.domain.business_state import BusinessState
from regulars.domain.candidates import Safety
from regulars.domain.consent import STOPPED, Consent, contact, contacts_of
from regulars.domain.conversation import Job, OwnerTask, Sending
from regulars.domain.diets import DIETS
from regulars.domain.errors import OutcomeUnknown, Refused, Unavailable
from regulars.domain.messages import Message, Status, turn_parts
from regulars.domain.send_policy import ALL_PAUSED, WINDOW_CLOSED, Cancel, Fail, Wait, block_reason
from regulars.ports import Channel, MessagePart

MOST_TRIES = 12  # About half an hour.
DOUBT = timedelta(minutes=2)  # How long an echo or a status may take to settle an unknown outcome.


def send(run: RunContext, sending: Sending) -> Finish:
    app = run.app
    message, row = app.store.people.message_and_row(run.key, sending.id, run.lease.just_written)
    if message is None or message.status != "queued":
        return _finish(run, message, sending.id)  # A runner died after recording the outcome.
    if sending.started == len(message.part_ids):
        return _end(run, message, "unknown", "the runner stopped while it was being sent")
    channel = app.channels.get(message.channel)
    if channel is None:
        return _end(run, message, "failed", f"{message.channel} is not set up")
    parts = [message.text] if message.template else channel.split(message.text)
    if len(message.part_ids) >= len(parts):
        return _end(run, message, "sent")
    if sending.attempts > MOST_TRIES:  # Attempts are counted first, so this catches what kills a runner.
        return _end(run, message, "failed", "the runner stopped each time that it tried this")

    shop, consent = _shop_and_consent(run, message)
    if message.is_interaction and (stop := _check(run, message, shop, consent)):
        return stop
    if (outage := shop.open_circuit(message.channel, app.now())) and not sending.insist:
        return _end(run, message, "failed", outage.reason, tell=False)
    try:
        return _hand_over(run, message, row, channel, parts, shop)
    except OutcomeUnknown as error:
        return _end(run, message, "unknown", error.reason)
    except Unavailable as error:
        return retry(run, sending, error.reason, error.retry_after)
    except Refused as error:
        if error.cause == "opted_out":
            app.store.consents.record([contact(message.channel, message.address)], "stop", app.now())
            return _end(run, message, "cancelled", STOPPED)
        if error.cause == "account":
            outages.report(app, message.channel, error, effect="Its messages wait in the console to be sent again.")
        reason = WINDOW_CLOSED if error.cause == "window_closed" else error.reason
        return _end(run, message, "failed", reason, tell=error.cause != "account")


def retry(run: RunContext, sending: Sending, reason: str, after: float | None, *, nothing_left: bool = True) -> Finish:
    """Where it is not certain that nothing left, the mark stays, and the next try finds the outcome unknown."""
    is_last = nothing_left and sending.attempts >= MOST_TRIES
    if is_last and (message := run.app.store.people.message(run.key, sending.id)):
        return _end(run, message, "failed", reason)

    def later(change: Change) -> None:
        change.conversation.update_sending(sending.id, due=change.now + backoff(sending.attempts, after))
        if nothing_left:
            change.conversation.update_sending(sending.id, started=None)

    return later


def _hand_over(
    run: RunContext, message: Message, row: Item | None, channel: Channel, parts: list[str], shop: BusinessState
) -> Finish:
    people = run.app.store.people
    for part in range(len(message.part_ids), len(parts)):
        # With no idempotency key, the intent is on record first: a crash then means "unknown", not "again".
        if not channel.idempotent and not run.lease.write(partial(_start, run, message, part)):
            return lambda change: None
        own = message.model_dump(include={"subject", "html", "reply_to", "unsubscribe_url", "template"})
        message_part = MessagePart(
            key=marker(message.turn_id[:24] or run.key, message.id, part),
            to=message.address,
            text=parts[part],
            template_language=message.template_language,
            template_values=message.template_values,
            **own,
        )
        platform_id = channel.send(message_part)

        def left(stored: Message, part: int = part, platform_id: str = platform_id) -> Message:
            if stored.status == "failed":  # The platform's word that it failed overtook its answer.
                return stored
            status = "sent" if part == len(parts) - 1 else stored.status
            if status == "sent" and not stored.is_interaction:  # No copy of a customer's words outlives their unsend.
                stored = stored.replace(text="", subject="")
            return with_part(stored, part, platform_id).replace(status=status, reason="")

        if (updated := people.change_message(run.key, message.id, left, row)) is None or updated.status == "failed":
            return _finish(run, None, message.id)
        message, row = updated, None
    outages.clear(run.app, shop, message.channel)
    return _finish(run, message, message.id)


def _start(run: RunContext, message: Message, part: int, change: Change) -> bool:
    """False if the owner has come in since the checks. The runner then looks again."""
    conversation = change.conversation
    is_owner_typing = not part and any(job.kind == "echo" and not job.attempts for job in conversation.inbox)
    if message.is_interaction and (is_owner_typing or conversation.pause != run.conversation.pause):
        return False
    conversation.update_sending(message.id, started=part)
    return True


def _shop_and_consent(run: RunContext, message: Message) -> tuple[BusinessState, Consent]:
    store, here = run.app.store, contact(message.channel, message.address)
    shop, consent, _ = store.shop.standing([here])
    if message.trigger != "birthday":
        return shop, consent
    profiles = store.people.known(run.key).profiles
    others = store.consents.of(contacts_of(run.conversation.ids, profiles)).values()
    withdrew = any(other.no_marketing for other in others) or not any(
        p.email_consent or p.phone_consent for p in profiles
    )
    stopped = any(other.stopped for other in others)
    return shop, consent.replace(stopped=consent.stopped or stopped, no_marketing=consent.no_marketing or withdrew)


def _check(run: RunContext, message: Message, shop: BusinessState, consent: Consent) -> Finish | None:
    business = run.app.store.shop.business(shop)
    match block_reason(message, run.conversation, shop, business, consent, run.app.now()):
        case Wait(until):
            return lambda change: change.conversation.update_sending(message.id, due=until, attempts=0)
        case Cancel(reason):
            return _end(run, message, "cancelled", reason)
        case Fail(reason):
            return _end(run, message, "failed", reason)
    if message.recommendations and not message.part_ids and not _still_true(run, message, shop, business):
        return _write_again(run, message)
    return None


def _still_true(run: RunContext, message: Message, shop: BusinessState, business: Business) -> bool:
    """Whether each product is still on sale at its price, and allowed by any allergy or diet that has come in since."""
    store, standing = run.app.store, safety_for(run.app, run.lease.stored, business)
    unread = store.people.messages(run.key, run.conversation.unread())
    said = [read_statements(waiting.words) for waiting in unread.values()]
    bans = {*standing.bans, *(stated.ban for each in said for stated in each.allergies)} - set(message.avoids)
    diets = {*standing.diets, *(stated.ban for each in said for stated in each.diets)} - set(message.avoids)
    new_diets = tuple(diet for diet in DIETS if diet in diets)
    safety, catalog = Safety(tuple(bans), standing.no_concern, diets=new_diets), store.shop.catalog(shop)
    products = [(catalog.get(item.id), item.price) for item in message.recommendations]
    return all(product and product.price == price and not safety.why_not(product) for product, price in products)


def _write_again(run: RunContext, message: Message) -> Finish:
    turn = run.app.store.people.turn(run.key, turn_parts(message.turn_id)[1])
    if turn is None:
        return _end(run, message, "failed", "a product in it has changed")

    def again(change: Change) -> None:
        at = change.now
        if message.trigger == "birthday":
            year = str(message.not_after and (message.not_after - timedelta(hours=1)).year)
            jobs = [Job(id=turn.job_ids[0], kind="birthday", thread=turn.thread, about=year, at=at, due=at)]
        else:
            jobs = [Job(id=job_id, kind="message", thread=turn.thread, at=at, due=at) for job_id in turn.job_ids]
        change.conversation.stop_sending(message.id)
        change.conversation.bring_back(jobs, at, version=turn.version + 1, not_after=message.not_after)
        change.put(change.rows.message(message.replace(status="cancelled", reason="a product in it has changed")))
        change.put(change.rows.turn(turn.replace(status="pending")))

    return again


def _end(run: RunContext, message: Message, status: Status, reason: str = "", *, tell: bool = True) -> Finish:
    sending = run.conversation.sending(message.id)

    def ended(stored: Message) -> Message:
        has_left = status == "unknown" and sending and sending.started != len(stored.part_ids)  # Its echo was quicker.
        return stored.replace(status=status, reason=reason) if stored.status == "queued" and not has_left else stored

    stored = run.app.store.people.change_message(run.key, message.id, ended)
    if status == "failed":
        run.app.count("FailedSends")
    return _finish(run, stored, message.id, tell=tell)


def _finish(run: RunContext, message: Message | None, message_id: str, *, tell: bool = True) -> Finish:
    """What the conversation makes of a send's recorded outcome."""
    if message and message.status == "sent" and message.is_interaction:
        run.tally("messages_out")
        run.tally("booking_links", "link" in message.marks)
    outcomes: dict[str, Callable[[Change, Message], None]] = {
        "sent": partial(_sent, run),
        "unknown": _doubt,
        "failed": lambda change, failed: _failed(run, change, failed, tell),
    }

    def finish(change: Change) -> None:
        if not change.conversation.sending(message_id) or (message and message.status == "queued"):
            return
        change.conversation.stop_sending(message_id)
        if message and message.status in outcomes:
            outcomes[message.status](change, message)
        elif message and message.status == "cancelled" and message.reason == ALL_PAUSED:
            change.conversation.add_task(
                OwnerTask(kind="unanswered", id=message.turn_id, at=change.now, text=message.reason)
            )

    return finish


def _sent(run: RunContext, change: Change, message: Message) -> None:
    change.conversation.marks |= dict.fromkeys(message.marks, change.now)
    change.conversation.settle(message.id, "unknown_send", "failed_send")
    change.conversation.consume([job for job in change.conversation.inbox if job.about == message.id])
    if message.is_interaction:
        publish_message(run.app, change, message)


def _doubt(change: Change, message: Message) -> None:
    if message.is_interaction:
        job_id = digest("doubt", message.id)
        change.conversation.add(Job(id=job_id, kind="doubt", about=message.id, at=change.now, due=change.now + DOUBT))


def _failed(run: RunContext, change: Change, message: Message, tell: bool) -> None:
    show_failure(run.app, change, message, tell=tell)
    ways = ways_to_owner(run.app.settings)
    if message.trigger == "notice" and message.channel in list(ways)[:-1]:  # Try the next way to reach the owner.
        channel = list(ways)[list(ways).index(message.channel) + 1]
        same = {"trigger": "notice", "text": message.text, "subject": message.subject}
        queue(change, outgoing(change, digest(message.id, channel), channel=channel, address=ways[channel], **same))
