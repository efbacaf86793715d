"""Takes a turn: gathers what the graph is given, runs it, and hands its proposal to the commit."""

from contextlib import suppress
from datetime import timedelta
from functools import partial

from regulars.adapters.store.conversations import Change
from regulars.agent.context import MODEL, USER_API, Context
from regulars.app import birthdays, spend, troubles
from regulars.app.commit import RETURNING, Commit
from regulars.app.history import keep_history
from regulars.app.shift import Finish, Shift
from regulars.domain.base import digest
from regulars.domain.birthdays import Greeting
from regulars.domain.business import NOT_IN_TRIAL
from regulars.domain.consent import STOPPED, Consent, contact
from regulars.domain.conversation import MAX_BURST, Decision, Job
from regulars.domain.errors import Refused, ServiceError
from regulars.domain.leaving import ALL_PAUSED, PAUSED
from regulars.domain.messages import RECENT, Message
from regulars.domain.shop import Shop

MOST_ATTEMPTS = 4
_PATIENT_ATTEMPTS = 2  # After these, a service that is still down is done without.
_EFFECTS = {
    MODEL: "Customers get plain replies or an apology, and their messages wait in the console.",
    USER_API: "No products are suggested, since allergies may be in it.",
}


def answer(shift: Shift, jobs: list[Job]) -> Finish:
    """A draft that is still held is superseded, and its messages are answered together with the new ones."""
    held = shift.conversation.held.get(jobs[0].thread)
    earlier = list(held.jobs)[-MAX_BURST:] if held and not jobs[0].alone else []
    return _take_turn(shift, jobs, [*earlier, *jobs])


def greet(shift: Shift, jobs: list[Job]) -> Finish:
    job, now = jobs[0], shift.app.now()
    if shift.app.store.shop.state().paused and job.not_after and now < job.not_after:
        return lambda change: change.conversation.update(jobs, due=now + timedelta(minutes=5), attempts=0)
    if reason := birthdays.why_skip(shift, job):

        def skip(change: Change) -> None:
            change.conversation.consume(jobs)
            change.put(change.rows.greeting(Greeting(year=int(job.about), status="skipped", reason=reason)))

        return skip
    return _take_turn(shift, jobs, jobs)


def resume(shift: Shift, jobs: list[Job]) -> Finish:
    decision = jobs[0].decision
    thread = decision and shift.conversation.thread_holding(decision)
    if not thread:
        return lambda change: change.conversation.consume(jobs)
    return _take_turn(shift, jobs, list(shift.conversation.held[thread].jobs), decision)


def _take_turn(shift: Shift, claimed: list[Job], answered: list[Job], decision: Decision | None = None) -> Finish:
    app, store = shift.app, shift.app.store
    recent = store.people.latest(shift.key, RECENT)
    ids = [job.id for job in answered if job.kind == "message"]
    unread = [message_id for message_id in shift.conversation.unread() if message_id not in ids]
    found = {message.id: message for message in recent}
    found |= store.people.messages(shift.key, [name for name in (*ids, *unread) if name not in found])
    messages = sorted((found[i] for i in ids if i in found and found[i].status == "received"), key=lambda m: m.at)
    if ids and not messages:  # Unsent, or past retention.
        return lambda change: change.conversation.consume(claimed)
    shop, consent, spent = store.shop.standing([contact(m.channel, m.address) for m in messages[-1:]], shift.today)
    business = store.shop.business(shop)
    if messages and not decision and _meet(shift, messages):
        recent = store.people.latest(shift.key, RECENT)
    context = Context(
        services=app,
        tenure=shift.tenure,
        shop=shop,
        business=business,
        now=app.now(),
        meter=shift.meter,
        thread=answered[0].thread,
        reply_id=digest("reply", answered[-1].id),
        messages=messages,
        recent=recent,
        waiting=[found[message_id] for message_id in unread if message_id in found],
        last_try=claimed[0].attempts > _PATIENT_ATTEMPTS,
    )
    if messages and not decision:
        context.silence = _silence(shift, context, shop, consent)
        context.listens = context.silence in ("", PAUSED, RETURNING) and not consent.stopped
    resting = {name: Refused(name, t.reason) for name in _EFFECTS if (t := shop.resting(name, context.now))}
    if context.listens and (cap := spend.cap_reached(shift, spent)):
        resting[MODEL] = cap
    context.down |= resting
    context.troubles += map(str, resting.values())

    outcome = app.agent.run(context, decision)
    for service, effect in _EFFECTS.items():
        if service in context.down and service not in resting:
            troubles.report(app, service, context.down[service], effect=effect)
        elif service not in context.down and (shift.meter.calls if service == MODEL else not context.silence):
            troubles.clear(app, shop, service)
    return Commit(shift, context, outcome, claimed, answered, decision).prepared()


def _silence(shift: Shift, context: Context, shop: Shop, consent: Consent) -> str:
    conversation, business = shift.conversation, context.business
    if not context.is_owner and not business.serves(conversation.ids):
        return NOT_IN_TRIAL
    if shop.paused:
        return ALL_PAUSED
    if context.messages[-1].trigger == "consent":
        return ""
    if conversation.is_paused(context.now):
        return PAUSED
    if consent.stopped:
        return STOPPED
    is_for_owner = business.conversations.returning == "owner" and not context.is_owner
    return RETURNING if is_for_owner and _is_returning(context) else ""


def _is_returning(context: Context) -> bool:
    """Someone we have dealt with before, who starts a new conversation."""
    earlier = [m for m in context.recent if m.at < context.messages[0].at and m.was_said and m.trigger != "birthday"]
    gap = timedelta(hours=context.business.conversations.returning_after_hours)
    if not any(message.direction == "out" for message in earlier):
        return False
    return earlier[-1].trigger == "import" or earlier[-1].at + gap < context.now


def _meet(shift: Shift, messages: list[Message]) -> bool:
    """On first contact, ask the platform for their name and earlier messages. True if there were any."""
    app, (channel, address) = shift.app, (messages[0].channel, messages[0].address)
    if channel not in ("messenger", "instagram") or channel in shift.conversation.met:
        return False
    name, past = app.meta.name_of(channel, address), []
    with suppress(ServiceError):  # It never stops a reply.
        past = [m for m in app.meta.history(channel, address) if m.at < messages[0].at - timedelta(seconds=1)]
    kept = keep_history(app, shift.key, past, channel=channel, meter=shift.meter) if past else 0
    shift.tenure.write(partial(_met, channel, name, bool(kept)))
    return bool(kept)


def _met(channel: str, name: str, has_history: bool, change: Change) -> None:
    conversation = change.conversation
    conversation.met.append(channel)
    conversation.name = conversation.name or name[:100]
    if has_history:
        conversation.open_index()
